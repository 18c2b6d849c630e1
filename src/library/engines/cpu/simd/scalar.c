/* The plain kernels: the rule, as written. They run anywhere, and the others must equal them. */
#include "library/core/distance/rule.h"
#include "library/engines/shared/kernels.h"

static float distance(const glc_tile *tile, size_t row, size_t center) {
    return glc_distance(tile->metric, tile->x + row * tile->stride,
                        tile->centers + center * tile->d, tile->d);
}

static void nearest(const glc_tile *tile, int32_t *labels) {
    for (size_t i = 0; i < tile->count; i++) {
        float least = INFINITY;
        for (size_t c = 0; c < tile->k; c++) {
            const float dist2 = distance(tile, i, c);
            if (dist2 < least) {
                least = dist2;
                labels[i] = (int32_t)c;
            }
        }
    }
}

static void distances(const glc_tile *tile, float *dist2, size_t pitch) {
    for (size_t i = 0; i < tile->count; i++)
        for (size_t c = 0; c < tile->k; c++) dist2[c * pitch + i] = distance(tile, i, c);
}

static void score_row(const glc_filter *filter, glc_strip *strip, size_t i) {
    float *x = strip->scratch;
    float norm = 0;
    for (size_t j = 0; j < filter->d; j++) {
        x[j] = strip->x[i][j] - filter->origin[j];
        norm += x[j] * x[j];
    }
    strip->norm[i] = norm * filter->lowering;
    strip->least[i] = strip->second[i] = INFINITY;
    for (size_t place = 0; place < strip->listed; place++) {
        const size_t center = (size_t)strip->list[place];
        float sum = filter->norms[center];
        for (size_t j = 0; j < filter->d; j++)
            sum += x[j] * filter->factors[center * filter->d + j];
        strip->scores[place * GLC_STRIP_ROWS + i] = sum;
        if (sum < strip->least[i]) {
            strip->second[i] = strip->least[i];
            strip->least[i] = sum;
            strip->place[i] = (int32_t)place;
        } else if (sum < strip->second[i]) {
            strip->second[i] = sum;
        }
    }
}

static void score(const glc_filter *filter, glc_strip *strip) {
    for (size_t i = 0; i < strip->count; i++) score_row(filter, strip, i);
}

static glc_quantized quantize(const float *x, const float *origin, size_t d, uint8_t *bytes) {
    float widest = 0x1p-50F;
    for (size_t j = 0; j < d; j++) widest = fmaxf(widest, fabsf(x[j] - origin[j]));
    const float scale = widest / 127;
    double norm = 0;
    double residual = 0;
    for (size_t j = 0; j < d; j++) {
        const float y = x[j] - origin[j];
        const double whole = rintf(y / scale);
        bytes[j] = (uint8_t)(whole + 128);
        norm += whole * scale * whole * scale;
        residual += (y - whole * scale) * (y - whole * scale);
    }
    return (glc_quantized){scale, (float)norm, (float)residual};
}

static float byte_score(const glc_byte_tile *tile, size_t row, size_t place) {
    const size_t lane = place % GLC_PANEL_CENTERS;
    const int8_t *center = (const int8_t *)(tile->panels + (place - lane) * tile->words + lane);
    int32_t dot = tile->offsets[place];
    for (size_t j = 0; j < 4 * tile->words; j++)
        dot += tile->x[row][j] * center[j / 4 * 4 * GLC_PANEL_CENTERS + j % 4];
    return (float)dot * (tile->scales[row] * tile->factors[place]) + tile->norms[place];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): other kernels fill the list up */
static void score_bytes(const glc_byte_tile *tile, size_t first, uint16_t *list, size_t listed,
                        float *least) {
    for (size_t i = 0; i < listed; i++) {
        least[i] = INFINITY;
        for (size_t place = first; place < first + tile->size; place++) {
            const float found = byte_score(tile, list[i], place);
            tile->scores[list[i] * tile->pitch + place] = found;
            least[i] = fminf(least[i], found);
        }
    }
}

static uint32_t pick_less(const float *scores, float threshold, float *rest) {
    uint32_t bits = 0;
    *rest = INFINITY;
    for (size_t i = 0; i < GLC_PANEL_CENTERS; i++)
        if (scores[i] < threshold)
            bits |= (uint32_t)1 << i;
        else
            *rest = fminf(*rest, scores[i]);
    return bits;
}

static size_t list_less(const float *a, const float *b, size_t count, uint16_t *indices) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (a[i] < b[i]) indices[found++] = (uint16_t)i;
    return found;
}

const glc_kernels glc_kernels_scalar = {"scalar",  1,         nearest,           distances,
                                        score,     quantize,  score_bytes,       pick_less,
                                        glc_dist2, list_less, glc_digits_add_row};
