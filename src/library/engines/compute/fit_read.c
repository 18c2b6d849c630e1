/* A fit's sums, centers and labels, from the GPU's pages into the host's layout. */
#include "library/engines/compute/fit.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_compute_read_exact_sums(glc_fit *base, glc_sum_form form, uint32_t *table) {
    const glc_compute_fit *fit = (glc_compute_fit *)base;
    const glc_sum_form own = fit->plan.sums;
    const size_t width = base->points->rows->d + 1;
    const bool same = own.low == form.low && own.words == form.words;
    uint32_t *words = same ? NULL : glc_alloc(base->points->ctx, 1, fit->pages[0].sums.bytes);
    glc_status status = same || words ? GLC_OK : GLC_ERR_MEMORY;
    for (const glc_center_page *p = fit->pages;
         p < fit->pages + fit->page_count && status == GLC_OK; p++) {
        uint32_t *to = table + p->first * width * form.words;
        status = glc_download(fit->compute->gl, &p->sums, same ? to : words);
        for (size_t i = 0; !same && i < p->count * width; i++) {
            const glc_exact sum = glc_sum_value(own, words + i * own.words);
            glc_sum_store(form, &sum, to + i * form.words);
        }
    }
    free(words);
    return status;
}

glc_status glc_compute_read_sums(glc_fit *base, double *sums) {
    const glc_sum_form form = ((glc_compute_fit *)base)->plan.sums;
    glc_context *ctx = base->points->ctx;
    const size_t width = base->points->rows->d + 1;
    uint32_t *table = glc_alloc(ctx, base->k * width * form.words, sizeof *table);
    if (!table) return GLC_ERR_MEMORY;
    const glc_status status = glc_compute_read_exact_sums(base, form, table);
#pragma omp parallel for num_threads(glc_threads_for(ctx, 64 * base->k * width))
    for (size_t c = 0; c < base->k; c++)
        glc_sums_round(form, width, table + c * width * form.words, sums + c * width);
    free(table);
    return status;
}

glc_status glc_compute_read_centers(glc_fit *base, float *centers) {
    const glc_compute_fit *fit = (glc_compute_fit *)base;
    const size_t d = base->points->rows->d;
    if (d % 4 == 0 && fit->page_count == 1)
        return glc_download(fit->compute->gl, &fit->pages->centers, centers);
    float *padded = glc_alloc(base->points->ctx, 1, fit->pages[0].centers.bytes);
    glc_status status = padded ? GLC_OK : GLC_ERR_MEMORY;
    for (const glc_center_page *p = fit->pages;
         p < fit->pages + fit->page_count && status == GLC_OK; p++) {
        status = glc_download_part(fit->compute->gl, &p->centers, 0, p->centers.bytes, padded);
        for (size_t c = 0; c < p->count; c++)
            memcpy(centers + (p->first + c) * d, padded + c * 4 * fit->compute->groups,
                   d * sizeof *padded);
    }
    free(padded);
    return status;
}

glc_status glc_compute_read_labels(glc_fit *base, int32_t *labels) {
    const glc_compute_fit *fit = (glc_compute_fit *)base;
    return glc_compute_read_row_words(fit->compute, fit->lists.labels, labels);
}
