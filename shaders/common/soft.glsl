// soft.glsl: soft sums as matrix passes, after Anderson, Luke and Keller 2008 for fuzzy c-means and
// Kumar et al. 2009 for Gaussian mixtures. src/library/engines/soft.h has the formulas.
// They depart from Anderson's in two ways: products are summed as they are made, together with the
// denominators, and the host adds up the partial sums and divides, in double. raster runs the
// passes as quads and compute as dispatches, over batches of rows, and only the totals come back.
// Each pass is a function from an index to that element of an array. The including shader says how
// arrays are read, and writes the element.
// A set of components is their log peaks [component], and then planes of [component][group]: the
// means, and each column of W, or its diagonal.
// GROUPS is the vec4s in a row. FORM is that of W, or in pass 4 of the second moments.

#define DIAGONAL 1
#define FULL 2

uniform int u_elements, u_rows, u_k;
uniform int u_sums;   // vec4s in a component's sums
uniform int u_set;    // where the components begin
uniform vec3 u_fuzzy; // 1 / (m - 1), m, and the weights' scale
uniform bool u_hard, u_memberships, u_weighted;

const float WHITE_LIMIT = 1099511627776.0;    // 2^40, so that no square overflows
const float LEAST_MEMBERSHIP = 1.4551915e-11; // 2^-36; leaving less out spares most of the sums

vec4 offset_from(int c, int row, int group) {
    precise vec4 offset = fence(POINT(row, group) - COMPONENTS(u_set + u_k + c * GROUPS + group));
    return offset;
}

// Four coordinates of z = W (x - mean).
vec4 whiten(int c, int row, int group) {
    int plane = u_k * GROUPS, w = u_set + u_k + plane + c * GROUPS + group;
#if FORM == FULL
    vec4 z = vec4(0.0);
    for (int g = 0; g <= group; g++, w += 4 * plane)
        z += mat4(COMPONENTS(w), COMPONENTS(w + plane), COMPONENTS(w + 2 * plane),
                  COMPONENTS(w + 3 * plane)) * offset_from(c, row, g);
    return z;
#elif FORM == DIAGONAL
    return offset_from(c, row, group) * COMPONENTS(w);
#else
    return offset_from(c, row, group);
#endif
}

// A cost is dist2, or minus the log of proportion x density. relative() is a membership over the
// row's greatest. Gaussians need each z twice, so they keep it, and their costs follow its order.
#if FUZZY
#define COST_OF(row, c) COSTS((c) * u_rows + (row))
#define MEASURED(c, row, group) whiten(c, row, group)
#define SUMMED(c, row, group) offset_from(c, row, group)

// A row on a center has 1 there, and 0 elsewhere.
float ratio_power(float least, float dist2, float exponent) {
    if (dist2 == least) return 1.0;
    float ratio = min(least / dist2, 1.0);
    return ratio > 0.0 ? min(pow(ratio, exponent), 1.0) : 0.0;
}
float relative(float least, float cost) { return ratio_power(least, cost, u_fuzzy.x); }
#else
#define COST_OF(row, c) COSTS((row) * u_k + (c))
#define MEASURED(c, row, group) WHITENED(((row) * u_k + (c)) * GROUPS + (group))
#define SUMMED(c, row, group) MEASURED(c, row, group)

float relative(float least, float cost) { return cost - least < 64.0 ? exp(least - cost) : 0.0; }
#endif

#if PASS == 0 // whitened [row][component][group], for Gaussians alone
vec4 element(int i) {
    int pair = i / GROUPS, row = pair / u_k;
    return clamp(whiten(pair - row * u_k, row, i - pair * GROUPS), -WHITE_LIMIT, WHITE_LIMIT);
}

#elif PASS == 1 // costs, in the order of COST_OF
float squared_distance(int cluster, int row) {
    vec4 sum = vec4(0.0);
    for (int g = 0; g < GROUPS; g++) {
        vec4 z = MEASURED(cluster, row, g);
        sum += z * z;
    }
    return (sum.x + sum.y) + (sum.z + sum.w);
}

float element(int i) {
#if FUZZY
    int c = i / u_rows;
    return squared_distance(c, i - c * u_rows);
#else
    int row = i / u_k, c = i - row * u_k;
    return 0.5 * min(squared_distance(c, row), WHITE_LIMIT * WHITE_LIMIT) - COMPONENTS(c).x;
#endif
}

// normalizers [row]: the least cost, the sum of relative(), the label, and total^-m or the
// log-likelihood. Finding them once spares each membership a loop over the components.
#elif PASS == 2
vec4 element(int row) {
    float least = COST_OF(row, 0), total = 0.0;
    int label = 0;
    for (int c = 1; c < u_k; c++) {
        float cost = COST_OF(row, c);
        label = cost < least ? c : label;
        least = min(least, cost);
    }
    for (int c = 0; c < u_k; c++) total += relative(least, COST_OF(row, c));
    return vec4(least, total, float(label), FUZZY == 1 ? pow(total, -u_fuzzy.y) : log(total) - least);
}

#elif PASS == 3 // shares [row][component], or else the plain memberships
float element(int i) {
    int row = i / u_k, c = i - row * u_k;
    vec4 normalizer = NORMALIZERS(row);
    float cost = COST_OF(row, c);
    if (u_memberships) return relative(normalizer.x, cost) / normalizer.y;
#if FUZZY
    float weight = u_fuzzy.z, share = normalizer.w * ratio_power(normalizer.x, cost, u_fuzzy.x + 1.0);
#else
    float weight = 1.0, share = relative(normalizer.x, cost) / normalizer.y;
    share = u_hard ? float(int(normalizer.z) == c) : share > LEAST_MEMBERSHIP ? share : 0.0;
#endif
    if (u_weighted) weight *= WEIGHT(row);
    return weight * share;
}

#elif PASS == 4 // moments [span][component][sum]: four of a component's sums, over SPAN rows
vec4 element(int i) {
    int place = i % u_sums - 1, c = i / u_sums % u_k, first = i / (u_sums * u_k) * SPAN;
    int end = min(first + SPAN, u_rows);
    vec4 sum = vec4(0.0);
    if (place < 0) {
        for (int row = first; row < end; row++)
            sum.xy += SHARES(row * u_k + c) * vec2(1.0, FUZZY == 1 ? 0.0 : NORMALIZERS(row).w);
        return sum;
    }
    int group = place % GROUPS, line = place / GROUPS - 1; // -1: the first moments
#if FORM == FULL
    if (line >= 0 && 4 * group > line) return sum; // above the diagonal
    int other = max(line, 0) >> 2;
    vec4 pick = vec4(equal(ivec4(line & 3), ivec4(0, 1, 2, 3)));
#endif
    for (int row = first; row < end; row++) {
        float share = SHARES(row * u_k + c);
#if !FUZZY
        if (share == 0.0) continue;
#endif
        vec4 z = SUMMED(c, row, group);
#if FORM == FULL
        sum += share * z * (line < 0 ? 1.0 : dot(SUMMED(c, row, other), pick));
#elif FORM == DIAGONAL
        sum += share * z * (line < 0 ? vec4(1.0) : z);
#else
        sum += share * z;
#endif
    }
    return sum;
}

#else // totals [fold][component][sum]: the moments of FOLD spans, by Kahan's summation
vec4 element(int i) {
    int plane = u_k * u_sums, first = i / plane * FOLD;
    int end = min(first + FOLD, (u_rows + SPAN - 1) / SPAN) * plane;
    precise vec4 sum = vec4(0.0), excess = vec4(0.0);
    for (int at = first * plane + i % plane; at < end; at += plane) {
        precise vec4 term = fence(MOMENTS(at) - excess), next = fence(sum + term);
        excess = fence(fence(next - sum) - term);
        sum = next;
    }
    return sum;
}
#endif
