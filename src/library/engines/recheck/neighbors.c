/* Rechecks of searches among rows: the nearest of another group, and all within a limit. */
#include "library/engines/neighbors.h"
#include "library/engines/recheck/recheck.h"

#include <stdlib.h>

static const glc_field_ops *field_ops(const glc_field *field) {
    return field->points->engine->unchecked->neighbors->field;
}

static glc_status create_field(const glc_field *plan, glc_field **out) {
    return field_ops(plan)->create(plan, out);
}

static void destroy_field(glc_field *field) {
    if (field) field_ops(field)->destroy(field);
}

static void rewrite(glc_field *field, size_t place) {
    field_ops(field)->rewrite(field, place);
}

/* NaN for a place that may not be the asker's partner. */
static float key_at(const glc_field *field, const glc_askers *askers, size_t a, size_t place) {
    const glc_rows *rows = field->points->rows;
    const glc_tag asker = askers->tags[a];
    if (place >= rows->n) return NAN;
    const glc_tag other = field->tags[place];
    if (other.group == asker.group || other.group == GLC_NOBODY) return NAN;
    const float dist2 = glc_row_distance(rows, place, askers->x + a * rows->d);
    return field->weighs ? dist2 * glc_reciprocal(asker.lightness + other.lightness) : dist2;
}

static float key_in(uint64_t bid) {
    const uint32_t bits = (uint32_t)(bid >> 32);
    float key = 0;
    memcpy(&key, &bits, sizeof key);
    return key;
}

static bool is_beaten(const glc_recheck *r, const glc_field *field, const glc_askers *askers,
                      size_t a) {
    for (size_t place = 0; place < r->rows->n; place++) {
        const float key = key_at(field, askers, a, place);
        if (!isnan(key) && !glc_recheck_at_most(r, key_in(askers->bids[a]), key)) return true;
    }
    return false;
}

/* Every bid must be true, and a sample of them the best. */
static glc_status ask(glc_field *field, const glc_askers *askers) {
    const glc_rows *rows = field->points->rows;
    glc_recheck r = glc_recheck_begin(field->points->ctx, rows, GLC_ANSWER_NEIGHBORS);
    GLC_TRY(field_ops(field)->ask(field, askers));
    const double steps = (double)rows->n * glc_distance_steps(rows);
    if (!glc_recheck_due(&r, (double)askers->count * steps, 0)) return GLC_OK;
    size_t wrong = 0;
    for (size_t a = 0; a < askers->count; a++) {
        const uint64_t bid = askers->bids[a];
        wrong += bid != UINT64_MAX &&
                 !glc_recheck_same(&r, key_in(bid), key_at(field, askers, a, (uint32_t)bid));
    }
    const glc_sample sample = glc_recheck_sample(&r, askers->count, 1, steps);
    GLC_TRY(glc_recheck_judge(&r, wrong, askers->count, "neighbors"));
#pragma omp parallel for num_threads(sample.threads) reduction(+ : wrong)
    for (size_t s = 0; s < sample.count; s++)
        wrong += is_beaten(&r, field, askers, glc_sample_at(&sample, s));
    return glc_recheck_judge(&r, wrong, sample.count, "neighbors");
}

const glc_field_ops glc_rechecked_raster_field_ops = {create_field, destroy_field, NULL, ask};
const glc_field_ops glc_rechecked_compute_field_ops = {create_field, destroy_field, rewrite, ask};
