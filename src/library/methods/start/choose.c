/* From the caller's glc_init to start centers. */
#include "library/core/distance/metric.h"
#include "library/core/group.h"
#include "library/data/data.h"
#include "library/data/matrix.h"
#include "library/methods/start/start.h"

#include <stdlib.h>

glc_status glc_start_check(const glc_data *data, glc_init init, const glc_matrix *given,
                           uint32_t k) {
    if (init != GLC_INIT_GIVEN) {
        if (!given) return GLC_OK;
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "start is set, so init must be GLC_INIT_GIVEN");
    }
    GLC_TRY(glc_matrix_check(data->ctx, given, "the start"));
    if (given->n == k && given->d == data->rows.d) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                    "the start has %zu rows of %zu columns, expected k = %u rows of %zu", given->n,
                    given->d, k, data->rows.d);
}

static glc_status frame_given_start(const glc_data *data, const glc_matrix *given,
                                    glc_start *start) {
    const size_t d = data->rows.d;
    double *row = glc_alloc(data->ctx, d, sizeof *row);
    glc_status status = row ? GLC_OK : GLC_ERR_MEMORY;
    for (size_t c = 0; c < start->wanted && status == GLC_OK; c++) {
        glc_matrix_read_row(given, c, row);
        const glc_source_row source = {row, c + 1, "the start, ", GLC_MISSING_ERROR};
        bool kept = false;
        status =
            glc_frame_apply_row(data->ctx, &data->frame, &source, start->centers + c * d, &kept);
        if (status == GLC_OK && !kept)
            status = glc_fail(
                data->ctx, GLC_ERR_DATA, "the start, row %zu: it is %s%s, and %s needs a direction",
                c + 1, glc_metric_blank_row(data->rows.metric),
                data->frame.scaled ? " after scaling" : "", glc_metric_name(data->rows.metric));
    }
    start->count = start->wanted;
    free(row);
    if (status != GLC_OK) return status;
    return glc_group_check_same(data->ctx, start->centers, start->count * d * sizeof(float),
                                "the start centers");
}

glc_status glc_start_choose(const glc_data *data, glc_init init, const glc_matrix *given,
                            glc_random *random, glc_start *start) {
    switch (init) {
    case GLC_INIT_KMEANSPP: return glc_start_kmeanspp(data->points, random, start);
    case GLC_INIT_RANDOM: return glc_start_random(data->points, random, start);
    case GLC_INIT_FIRST: return glc_start_first(data->points, start);
    case GLC_INIT_GIVEN: break;
    }
    return frame_given_start(data, given, start);
}
