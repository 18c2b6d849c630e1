/* Plain k-means++ draws each center in proportion to weight x D, with D a row's dist2 to the
 * nearest center so far, and so needs a pass for each. Here a row is drawn by the D of the last
 * pass, and accepted with the probability (D now) / (D then). That is the same distribution, and
 * the next pass is due only when many rows in succession are refused. */
#include "library/methods/stream/quick_start.h"

#include "library/core/distance/rule.h"
#include "library/engines/distances.h"

#include <stdlib.h>

enum { MOST_REFUSALS = 64, MOST_UNMEASURED = 256 };

typedef struct seeding {
    glc_points *points;
    const glc_mass *masses;
    glc_start *start;
    size_t measured; /* the centers that `least` knows of */
    float *least;    /* D, and then room for the engine's answer */
    double *totals;  /* the running sum of weight x D */
} seeding;

static void add_up(const seeding *s) {
    const glc_rows *rows = s->points->rows;
    double total = 0;
    for (size_t i = 0; i < rows->n; i++) s->totals[i] = total += s->masses[i].weight * s->least[i];
}

static size_t draw_row(const seeding *s, glc_random *random) {
    size_t low = 0;
    size_t high = s->points->rows->n - 1;
    const double target = glc_random_unit(random) * s->totals[high];
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (s->totals[middle] > target)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static glc_status measure_new_centers(seeding *s) {
    const size_t n = s->points->rows->n;
    float *fresh = s->least + n;
    GLC_TRY(glc_least_distances(s->points, s->start->centers + s->measured * s->points->rows->d,
                                s->start->count - s->measured, fresh));
    for (size_t i = 0; i < n; i++)
        s->least[i] = s->measured == 0 || fresh[i] < s->least[i] ? fresh[i] : s->least[i];
    s->measured = s->start->count;
    add_up(s);
    return GLC_OK;
}

static bool is_accepted(const seeding *s, size_t row, glc_random *random) {
    const glc_rows *rows = s->points->rows;
    const double bar = glc_random_unit(random) * s->least[row];
    for (size_t c = s->measured; c < s->start->count; c++)
        if (glc_dist2(glc_row(rows, row), s->start->centers + c * rows->d, rows->d) <= bar)
            return false;
    return true;
}

static void draw_until_refused(const seeding *s, glc_random *random) {
    const glc_rows *rows = s->points->rows;
    const size_t most = glc_min(s->start->wanted, s->measured + MOST_UNMEASURED);
    for (int refusals = 0; refusals < MOST_REFUSALS && s->start->count < most; refusals++) {
        const size_t row = draw_row(s, random);
        if (!is_accepted(s, row, random)) continue;
        glc_start_add(s->start, glc_row(rows, row), rows->d);
        refusals = -1;
    }
}

static glc_status draw_centers(seeding *s, glc_random *random) {
    const glc_rows *rows = s->points->rows;
    for (size_t i = 0; i < rows->n; i++) s->least[i] = 1; /* the first is drawn by weight alone */
    add_up(s);
    s->start->count = 0;
    glc_start_add(s->start, glc_row(rows, draw_row(s, random)), rows->d);
    while (s->start->count < s->start->wanted) {
        GLC_TRY(measure_new_centers(s));
        if (s->totals[rows->n - 1] == 0) break; /* no distinct row is left */
        draw_until_refused(s, random);
        GLC_TRY(glc_report(s->points->ctx, "seeding", s->start->count, s->start->wanted));
    }
    return GLC_OK;
}

glc_status glc_start_quick(glc_points *points, const glc_mass *masses, glc_random *random,
                           glc_start *start) {
    const size_t n = points->rows->n;
    seeding s = {points,
                 masses,
                 start,
                 0,
                 glc_alloc(points->ctx, n, 2 * sizeof *s.least),
                 glc_alloc(points->ctx, n, sizeof *s.totals)};
    const glc_status status = s.least && s.totals ? draw_centers(&s, random) : GLC_ERR_MEMORY;
    free(s.least);
    free(s.totals);
    return status;
}
