/* Runners-up from distance sweeps. */
#include "library/engines/runner_up.h"

#include "library/engines/shared/host.h"

#include <math.h>
#include <stdlib.h>

typedef struct standings {
    const int32_t *winners;
    int32_t *seconds;
    float *least;
    size_t first_center; /* of the sweep */
} standings;

/* Without branches, so that it runs on vectors. */
static void compete(void *user, const glc_block *block) {
    const standings *s = user;
    const int32_t center = (int32_t)(s->first_center + block->center);
    const float *restrict dist2 = block->dist2;
    const int32_t *restrict winners = s->winners + block->first;
    int32_t *restrict seconds = s->seconds + block->first;
    float *restrict least = s->least + block->first;
    const size_t count = block->count;
    for (size_t i = 0; i < count; i++) {
        const float apart = dist2[i] + (winners[i] == center ? INFINITY : 0.0F);
        const float before = least[i];
        seconds[i] ^= (seconds[i] ^ center) & -(int32_t)(apart < before);
        least[i] = apart < before ? apart : before;
    }
}

glc_status glc_host_runners_up(glc_points *points, const glc_contest *contest, int32_t *seconds) {
    enum { STEP = 12 }; /* whole patches for every kernel */
    const glc_rows *rows = points->rows;
    standings s = {contest->winners, .least = glc_alloc(points->ctx, rows->n, sizeof(float))};
    if (!s.least) return GLC_ERR_MEMORY;
    s.seconds = seconds;
    for (size_t i = 0; i < rows->n; i++) s.least[i] = INFINITY;
    glc_status status = GLC_OK;
    for (; s.first_center < contest->k && status == GLC_OK; s.first_center += STEP) {
        glc_sweep sweep = {.centers = contest->centers + s.first_center * rows->d,
                           .k = glc_min(STEP, contest->k - s.first_center),
                           .visit = compete,
                           .user = &s};
        status = ((glc_host_points *)points)->distances(points, &sweep);
    }
    free(s.least);
    return status;
}
