#include "lab/lesson/sample.h"

#include "library/core/math/random.h"

#include <stdlib.h>
#include <string.h>

/* Selection sampling: Knuth's Algorithm S. */
glc_status sample_draw(const glc_data *whole, size_t n, uint64_t seed, sample *out) {
    const glc_rows *rows = &whole->rows;
    out->values = glc_alloc(whole->ctx, n * rows->d, sizeof *out->values);
    if (!out->values) return GLC_ERR_MEMORY;
    double weights[SAMPLE_MAX_ROWS];
    glc_random random = glc_random_stream(seed, GLC_RANDOM_SAMPLE, 0);
    for (size_t i = 0, taken = 0, dropped = 0; taken < n; i++) {
        if (glc_random_below(&random, rows->n - i) >= n - taken) continue;
        while (dropped < whole->dropped_count && whole->dropped[dropped] <= i + dropped) dropped++;
        memcpy(out->values + taken * rows->d, glc_row(rows, i), rows->d * sizeof *out->values);
        weights[taken] = glc_weight(rows, i);
        out->numbers[taken++] = i + dropped + 1;
    }
    const glc_matrix chosen = {out->values, n, rows->d, 0, GLC_FLOAT32};
    return glc_data_from_working_rows(whole->ctx, &chosen, rows->weights ? weights : NULL,
                                      &out->data);
}

void sample_free(sample *s) {
    glc_data_destroy(s->data);
    free(s->values);
}
