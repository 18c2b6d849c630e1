// mixture.glsl: a Gaussian mixture's E step and sums, as six matrix passes after Kumar et al. 2009.
// Each pass is a function from an index to that element of an array of vec4s. The including shader
// says how arrays are read, and writes the element. src/library/engines/mixer.h has the symbols.
// A set of Gaussians is their log peaks [component], and then planes of [component][group]: the
// means, and each column of W, or its diagonal.

uniform int u_elements, u_rows, u_k;
uniform int u_groups;  // vec4s in a row
uniform int u_sums;    // vec4s in a component's sums
uniform int u_set;     // where the Gaussians begin
uniform bool u_hard, u_weighted;

const float WHITE_LIMIT = 1099511627776.0;  // 2^40
const float LEAST_SHARE = 1.4551915e-11;    // 2^-36

#if PASS == 0  // white [row][component][group]: z = W (x - mean)
vec4 element(int i) {
    int plane = u_k * u_groups;
    int row = i / plane, place = i - row * plane, group = place % u_groups;
    int mean = u_set + u_k + place;
#if FULL
    vec4 z = vec4(0.0);
    for (int g = 0; g <= group; g++) {
        precise vec4 offset = POINT(row, g) - GAUSSIANS(mean - group + g);
        int column = mean + (1 + 4 * g) * plane;
        z += mat4(GAUSSIANS(column), GAUSSIANS(column + plane), GAUSSIANS(column + 2 * plane),
                  GAUSSIANS(column + 3 * plane)) * offset;
    }
#else
    precise vec4 z = (POINT(row, group) - GAUSSIANS(mean)) * GAUSSIANS(mean + plane);
#endif
    return clamp(z, -WHITE_LIMIT, WHITE_LIMIT);
}

#elif PASS == 1  // densities [row][component]: the log of proportion x density
vec4 element(int i) {
    vec4 sum = vec4(0.0);
    for (int g = 0; g < u_groups; g++) {
        vec4 z = WHITE(i * u_groups + g);
        sum += z * z;
    }
    float dist2 = min((sum.x + sum.y) + (sum.z + sum.w), WHITE_LIMIT * WHITE_LIMIT);
    return vec4(GAUSSIANS(i % u_k).x - 0.5 * dist2);
}

#elif PASS == 2  // verdicts [row]: the greatest log density, the sum of all relative to it, its owner
vec4 element(int row) {
    float most = DENSITIES(row * u_k).x;
    int label = 0;
    for (int c = 1; c < u_k; c++) {
        float density = DENSITIES(row * u_k + c).x;
        label = density > most ? c : label;
        most = max(most, density);
    }
    float total = 0.0;
    for (int c = 0; c < u_k; c++) total += exp(max(DENSITIES(row * u_k + c).x - most, -64.0));
    return vec4(most, total, float(label), 0.0);
}

#elif PASS == 3  // shares [row][component]: the weight in the sums, that x log-likelihood, the share
vec4 element(int i) {
    int row = i / u_k;
    vec4 verdict = VERDICTS(row);
    float below = DENSITIES(i).x - verdict.x;
    float share = below > -64.0 ? exp(below) / verdict.y : 0.0;
    float weight = share > LEAST_SHARE ? share : 0.0;
    if (u_hard) weight = float(int(verdict.z) == i - row * u_k);
    if (u_weighted) weight *= WEIGHTS(row >> 2)[row & 3];
    return vec4(weight, weight * (verdict.x + log(verdict.y)), share, 0.0);
}

#elif PASS == 4  // moments [span][component][sum]: four of a component's sums, over SPAN rows
vec4 element(int i) {
    int place = i % u_sums - 1, c = i / u_sums % u_k, first = i / (u_sums * u_k) * SPAN;
    int end = min(first + SPAN, u_rows) * u_k;
    vec4 sum = vec4(0.0);
    if (place < 0) {
        for (int pair = first * u_k + c; pair < end; pair += u_k) sum.xy += SHARES(pair).xy;
        return sum;
    }
    int group = place % u_groups, line = place / u_groups - 1;  // -1: the first moments
#if FULL
    if (line >= 0 && 4 * group > line) return sum;  // above the diagonal
    int other = max(line, 0) >> 2;
    vec4 pick = vec4(equal(ivec4(line & 3), ivec4(0, 1, 2, 3)));
#endif
    for (int pair = first * u_k + c; pair < end; pair += u_k) {
        float weight = SHARES(pair).x;
        if (weight == 0.0) continue;
        vec4 z = WHITE(pair * u_groups + group);
#if FULL
        vec4 factor = vec4(dot(WHITE(pair * u_groups + other), pick));
#else
        vec4 factor = z;
#endif
        sum += weight * z * (line < 0 ? vec4(1.0) : factor);
    }
    return sum;
}

#else  // totals [fold][component][sum]: the moments of FOLD spans, by Kahan's summation
vec4 element(int i) {
    int plane = u_k * u_sums, first = i / plane * FOLD;
    int end = min(first + FOLD, (u_rows + SPAN - 1) / SPAN) * plane;
    precise vec4 sum = vec4(0.0), excess = vec4(0.0);
    for (int at = first * plane + i % plane; at < end; at += plane) {
        precise vec4 term = MOMENTS(at) - excess, next = sum + term;
        excess = (next - sum) - term;
        sum = next;
    }
    return sum;
}
#endif
