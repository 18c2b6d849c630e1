/* The kernels for quantized rows, written once. They follow score.inc, and also need BYTE_ROWS,
 * BYTE_RANGE, BYTE_TARGET, least_lane() and add_byte_products(), which adds to each lane the four
 * products of an unsigned and a signed byte.
 *
 * Here a vector holds four coordinates of LANES different centers, and a row's are broadcast. So
 * any rows can meet a group, and none is transposed. */

typedef float loose_floats GLC_UNALIGNED_VECTOR(sizeof(floats), 4);
typedef int32_t words GLC_UNALIGNED_VECTOR(sizeof(floats), 4);
typedef uint8_t narrow_bytes GLC_UNALIGNED_VECTOR(LANES, 1);

GLC_INLINE floats load(const float *x) {
    return (floats) * (const loose_floats *)x;
}

GLC_INLINE float add_lanes(floats v) {
    glc_float4 parts[LANES / 4];
    memcpy(parts, &v, sizeof v);
    for (size_t i = 1; i < LANES / 4; i++) parts[0] += parts[i];
    return (parts[0][0] + parts[0][2]) + (parts[0][1] + parts[0][3]);
}

/* The last vector of a row overlaps the one before. This is 1 in its new lanes, and 0 elsewhere. */
GLC_INLINE floats new_lanes(size_t left) {
    static const float ramp[32] = {[16] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    return load(ramp + 16 - LANES + left);
}

static glc_quantized quantize(const float *x, const float *origin, size_t d, uint8_t *bytes) {
    floats widest = broadcast(0x1p-50F);
    for (size_t j = 0; j < d; j += LANES) {
        const size_t at = glc_min(j, d - LANES);
        const floats y = load(x + at) - load(origin + at);
        widest = greater(widest, greater(y, -y));
    }
    const float scale = -least_lane(-widest) / BYTE_RANGE;
    const floats inverse = broadcast(1 / scale);
    const floats rounder = broadcast(0x1.8p23F + 128); /* leaves the byte in a sum's low bits */
    places squares = {0};
    floats residual = {0};
    for (size_t j = 0; j < d; j += LANES) {
        const size_t at = glc_min(j, d - LANES);
        const floats counted = new_lanes(glc_min(LANES, d - j));
        const floats y = load(x + at) - load(origin + at);
        const floats shifted = multiply_add(y, inverse, rounder);
        *(narrow_bytes *)(bytes + at) = GLC_CONVERT_VECTOR((words)shifted, narrow_bytes);
        const floats whole = shifted - rounder;
        const floats lost = y - whole * broadcast(scale);
        squares += GLC_CONVERT_VECTOR((loose_floats)(whole * whole * counted), places);
        residual = multiply_add(lost * counted, lost, residual);
    }
    int32_t sum = 0;
    for (size_t lane = 0; lane < LANES; lane++) sum += squares[lane];
    return (glc_quantized){scale, (float)((double)scale * scale * sum), add_lanes(residual)};
}

/* Scores BYTE_ROWS rows against two vectors of centers, and lowers each row's `least`. */
BYTE_TARGET GLC_INLINE void score_byte_patch(const glc_byte_tile *tile, const uint16_t *list,
                                             size_t place, floats *least) {
    const size_t count = tile->words;
    const size_t lane = place % GLC_PANEL_CENTERS;
    const int32_t *panel = tile->panels + (place - lane) * count + lane;
    const uint8_t *x[BYTE_ROWS];
    places sum[BYTE_ROWS][VECTORS];
    UNROLL for (size_t r = 0; r < BYTE_ROWS; r++) {
        x[r] = tile->x[list[r]];
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            sum[r][v] = (places)((const words *)(tile->offsets + place))[v];
        }
    }
    size_t j = 0;
    do {
        const words *centers = (const words *)(panel + j * GLC_PANEL_CENTERS);
        UNROLL for (size_t r = 0; r < BYTE_ROWS; r++) {
            int32_t four;
            memcpy(&four, x[r] + 4 * j, sizeof four);
            UNROLL for (size_t v = 0; v < VECTORS; v++) {
                sum[r][v] = (places)add_byte_products((ints)sum[r][v], (ints)((words){0} + four),
                                                      (ints)centers[v]);
            }
        }
    } while (++j < count);
    floats factors[VECTORS];
    floats norms[VECTORS];
    UNROLL for (size_t v = 0; v < VECTORS; v++) {
        factors[v] = load(tile->factors + place + v * LANES);
        norms[v] = load(tile->norms + place + v * LANES);
    }
    float *const scores = tile->scores + place;
    const float *const scales = tile->scales;
    const size_t pitch = tile->pitch;
    UNROLL for (size_t r = 0; r < BYTE_ROWS; r++) {
        const size_t row = list[r];
        const floats scale = broadcast(scales[row]);
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            const floats dot = (floats)GLC_CONVERT_VECTOR((words)sum[r][v], loose_floats);
            const floats found = multiply_add(dot, scale * factors[v], norms[v]);
            ((floats *)(scores + row * pitch))[v] = found;
            least[r] = lesser(least[r], found);
        }
    }
}

BYTE_TARGET static void score_bytes(const glc_byte_tile *tile, size_t first_place, uint16_t *list,
                                    size_t listed, float *least) {
    for (size_t i = 0; listed && i < BYTE_ROWS; i++) list[listed + i] = list[0];
    for (size_t first = 0; first < listed; first += BYTE_ROWS) {
        floats found[BYTE_ROWS];
        UNROLL for (size_t r = 0; r < BYTE_ROWS; r++) found[r] = broadcast(INFINITY);
        for (size_t place = first_place; place < first_place + tile->size; place += STRIP)
            score_byte_patch(tile, list + first, place, found);
        UNROLL for (size_t r = 0; r < BYTE_ROWS; r++) least[first + r] = least_lane(found[r]);
    }
}

static uint32_t pick_less(const float *scores, float threshold, float *rest) {
    const floats bar = broadcast(threshold);
    floats others = broadcast(INFINITY);
    uint64_t bits = 0;
    UNROLL for (size_t i = 0; i < GLC_PANEL_CENTERS; i += LANES) {
        const floats offered = load(scores + i);
        const words less = (words)(offered < bar);
        bits |= less_bits(scores + i, (const float *)&bar) << i;
        others = lesser(others, (floats)((less & (words)others) | (~less & (words)offered)));
    }
    *rest = least_lane(others);
    return (uint32_t)bits;
}

static float estimate(const float *x, const float *center, size_t d) {
    floats sums[2] = {{0}};
    size_t j = 0;
    for (; j + STRIP <= d; j += STRIP) {
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            const floats e = load(x + j + v * LANES) - load(center + j + v * LANES);
            sums[v] = multiply_add(e, e, sums[v]);
        }
    }
    for (; j < d; j += LANES) {
        const size_t at = glc_min(j, d - LANES);
        const floats e = load(x + at) - load(center + at);
        sums[0] = multiply_add(e * new_lanes(glc_min(LANES, d - j)), e, sums[0]);
    }
    return add_lanes(sums[0] + sums[1]);
}
