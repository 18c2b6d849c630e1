/* The filter's kernel, written once: a matrix product that keeps each row's two least scores.
 * It follows strip.inc, and also needs multiply_add(), lesser() and greater(). Unlike the rule's
 * kernels it may round as it likes, within the bound of filter.c. */

typedef int32_t places GLC_VECTOR(sizeof(floats));

typedef struct ranking {
    floats least, second;
    places place; /* of the least */
} ranking;

/* Measures the transposed rows from the origin, and writes their lowered norms. */
static void center_strip(const glc_filter *filter, floats *rows, float *norms) {
    floats norm[VECTORS] = {{0}};
    const size_t d = filter->d;
    const float *origin = filter->origin;
    for (size_t j = 0; j < d; j++) {
        const floats shift = broadcast(origin[j]);
        UNROLL for (size_t v = 0; v < VECTORS; v++) {
            const floats x = rows[j * VECTORS + v] -= shift;
            norm[v] = multiply_add(x, x, norm[v]);
        }
    }
    for (size_t v = 0; v < VECTORS; v++) norm[v] *= broadcast(filter->lowering);
    memcpy(norms, norm, sizeof norm);
}

GLC_INLINE void rank(ranking *so_far, floats score, int32_t place) {
    const places less = (places)(score < so_far->least);
    so_far->place = (less & place) | (~less & so_far->place);
    so_far->second = lesser(so_far->second, greater(so_far->least, score));
    so_far->least = lesser(so_far->least, score);
}

/* Twelve sums stay in registers: enough to hide the latency of two multiply-add units. */
GLC_INLINE void score_patch(const glc_filter *filter, const glc_strip *strip, size_t first_place,
                            float *scores, ranking *rankings) {
    const floats *rows = (const floats *)strip->scratch;
    const size_t d = filter->d;
    const float *factors[GLC_PATCH_CENTERS];
    floats sum[GLC_PATCH_CENTERS][VECTORS];
    UNROLL for (size_t c = 0; c < GLC_PATCH_CENTERS; c++) {
        const size_t place = first_place + c;
        const size_t center = place < strip->listed ? (size_t)strip->list[place] : filter->k;
        factors[c] = filter->factors + center * d;
        UNROLL for (size_t v = 0; v < VECTORS; v++) sum[c][v] = broadcast(filter->norms[center]);
    }
    size_t j = 0;
    do {
        UNROLL for (size_t c = 0; c < GLC_PATCH_CENTERS; c++) {
            const floats factor = broadcast(factors[c][j]);
            UNROLL for (size_t v = 0; v < VECTORS; v++) {
                sum[c][v] = multiply_add(rows[j * VECTORS + v], factor, sum[c][v]);
            }
        }
    } while (++j < d);
    UNROLL for (size_t v = 0; v < VECTORS; v++) {
        UNROLL for (size_t c = 0; c < GLC_PATCH_CENTERS; c++) {
            ((floats *)(scores + (first_place + c) * GLC_STRIP_ROWS))[v] = sum[c][v];
            rank(&rankings[v], sum[c][v], (int32_t)(first_place + c));
        }
    }
}

static void score(const glc_filter *filter, glc_strip *strip) {
    for (size_t i = strip->count; i % STRIP; i++) strip->x[i] = strip->x[0];
    for (size_t first = 0; first < strip->count; first += STRIP) {
        transpose_rows(strip->x + first, filter->d, strip->scratch);
        center_strip(filter, (floats *)strip->scratch, strip->norm + first);
        ranking rankings[VECTORS];
        for (size_t v = 0; v < VECTORS; v++)
            rankings[v] = (ranking){.least = broadcast(INFINITY), .second = broadcast(INFINITY)};
        for (size_t place = 0; place < strip->listed; place += GLC_PATCH_CENTERS)
            score_patch(filter, strip, place, strip->scores + first, rankings);
        for (size_t v = 0; v < VECTORS; v++) {
            const ranking found = rankings[v];
            memcpy(strip->least + first + v * LANES, &found.least, sizeof(floats));
            memcpy(strip->second + first + v * LANES, &found.second, sizeof(floats));
            memcpy(strip->place + first + v * LANES, &found.place, sizeof(floats));
        }
    }
}
