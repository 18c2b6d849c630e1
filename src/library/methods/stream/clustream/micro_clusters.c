#include "library/methods/stream/clustream/micro_clusters.h"

#include "library/core/distance/rule.h"
#include "library/core/math/random.h"

#include <stdlib.h>
#include <string.h>

enum { BOUNDARY_RADII = 2, RECENT_ROWS = 100 }; /* the paper's t and m */

typedef struct arrivals {
    double mean, ssq, last;
} arrivals;

typedef struct glc_micro_record {
    arrivals times;
    /* The rest only saves work. */
    bool center_known, neighbor_known;
    size_t neighbor;
    float neighbor_dist2;
} record;

static glc_feature *feature(const glc_micro_clusters *m, size_t slot) {
    return glc_feature_at(m->features, m->d, slot);
}

glc_status glc_micro_init(glc_context *ctx, glc_micro_clusters *m, size_t d, size_t slots) {
    *m = (glc_micro_clusters){.d = d,
                              .slots = slots,
                              .features = glc_alloc(ctx, slots, glc_feature_bytes(d)),
                              .centers = glc_alloc(ctx, slots * d, sizeof *m->centers),
                              .records = glc_alloc(ctx, slots, sizeof *m->records)};
    return m->features && m->centers && m->records ? GLC_OK : GLC_ERR_MEMORY;
}

void glc_micro_free(glc_micro_clusters *m) {
    free(m->features);
    free(m->centers);
    free(m->records);
}

static const float *center(glc_micro_clusters *m, size_t slot) {
    float *rounded = m->centers + slot * m->d;
    if (m->records[slot].center_known) return rounded;
    const double *mean = feature(m, slot)->mean;
    for (size_t j = 0; j < m->d; j++) rounded[j] = glc_working_float(mean[j]);
    m->records[slot].center_known = true;
    return rounded;
}

const float *glc_micro_centers(glc_micro_clusters *m) {
    for (size_t slot = 0; slot < m->count; slot++) center(m, slot);
    return m->centers;
}

float glc_micro_dist2(glc_micro_clusters *m, size_t slot, const float *x) {
    return glc_dist2(x, center(m, slot), m->d);
}

/* The nearest other micro-cluster, the lowest on ties; there is one. */
static float find_neighbor(glc_micro_clusters *m, size_t slot, size_t *neighbor) {
    const float *own = center(m, slot);
    float least = INFINITY;
    for (size_t other = 0; other < m->count; other++) {
        const float dist2 = other == slot ? INFINITY : glc_micro_dist2(m, other, own);
        if (dist2 >= least) continue;
        least = dist2;
        *neighbor = other;
    }
    return least;
}

bool glc_micro_covers(glc_micro_clusters *m, size_t slot, float dist2) {
    if (dist2 == 0) return true;
    const glc_mass *mass = &feature(m, slot)->mass;
    if (mass->ssq > 0) return dist2 * mass->weight <= BOUNDARY_RADII * BOUNDARY_RADII * mass->ssq;
    /* While slots are free, the first rows each get one, in place of the paper's initial k-means.
     */
    size_t neighbor = 0;
    return m->count == m->slots && dist2 <= find_neighbor(m, slot, &neighbor);
}

static void join_arrivals(record *r, double rows, arrivals other, double other_rows) {
    const double share = other_rows / (rows + other_rows);
    const double step = other.mean - r->times.mean;
    r->times = (arrivals){r->times.mean + share * step,
                          r->times.ssq + other.ssq + step * step * rows * share,
                          other.last > r->times.last ? other.last : r->times.last};
    r->center_known = r->neighbor_known = false;
}

void glc_micro_add_row(glc_micro_clusters *m, size_t slot, const float *x, double weight,
                       uint64_t time) {
    join_arrivals(&m->records[slot], (double)feature(m, slot)->mass.rows,
                  (arrivals){(double)time, 0, (double)time}, 1);
    glc_feature_add_row(feature(m, slot), x, m->d, weight);
    m->count = glc_max(m->count, slot + 1);
}

/* The paper's relevance stamp: the mean arrival of the last rows, as if arrivals were normal. That
 * overshoots for long-lived clusters, so it is capped at the last real arrival. */
static double relevance(const glc_micro_clusters *m, size_t slot) {
    const arrivals *times = &m->records[slot].times;
    const double rows = (double)feature(m, slot)->mass.rows;
    if (rows < 2 * RECENT_ROWS) return times->mean;
    /* The normal quantile by Abramowitz and Stegun 26.2.22. */
    const double t = sqrt(-2 * glc_portable_log(RECENT_ROWS / (2 * rows)));
    const double quantile = t - (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t));
    return fmin(times->mean + quantile * sqrt(times->ssq / rows), times->last);
}

static bool find_stalest(const glc_micro_clusters *m, double deadline, size_t *stalest) {
    double least = INFINITY;
    for (size_t slot = 0; slot < m->count; slot++) {
        /* The paper goes by the stamp alone, and so deletes rows that are still within the horizon.
         */
        if (m->records[slot].times.last > deadline) continue;
        const double stamp = relevance(m, slot);
        if (stamp >= least) continue;
        least = stamp;
        *stalest = slot;
    }
    return least < INFINITY;
}

/* Neighbors are sought again only for the micro-clusters that moved, and those that had one of
 * them. Of any pair, the one that sought last saw the other where it is now, so the closest is
 * never missed. Ties go to the lowest slots, whatever was known before. */
static void find_closest_pair(glc_micro_clusters *m, size_t *low, size_t *high) {
    for (record *r = m->records; r < m->records + m->count; r++)
        if (!m->records[r->neighbor].neighbor_known || !r->neighbor_known) r->neighbor_dist2 = -1;
    float least = INFINITY;
    for (size_t slot = 0; slot < m->count; slot++) {
        record *r = &m->records[slot];
        if (r->neighbor_dist2 < 0) r->neighbor_dist2 = find_neighbor(m, slot, &r->neighbor);
        r->neighbor_known = true;
        const size_t a = glc_min(slot, r->neighbor);
        const size_t b = glc_max(slot, r->neighbor);
        const bool lower_slots = a < *low || (a == *low && b < *high);
        if (r->neighbor_dist2 > least || (r->neighbor_dist2 == least && !lower_slots)) continue;
        least = r->neighbor_dist2;
        *low = a;
        *high = b;
    }
}

size_t glc_micro_make_room(glc_micro_clusters *m, double deadline, int32_t *heir) {
    size_t vacated = 0;
    *heir = -1;
    if (!find_stalest(m, deadline, &vacated)) {
        size_t kept = 0;
        find_closest_pair(m, &kept, &vacated);
        join_arrivals(&m->records[kept], (double)feature(m, kept)->mass.rows,
                      m->records[vacated].times, (double)feature(m, vacated)->mass.rows);
        glc_feature_add(feature(m, kept), feature(m, vacated), m->d);
        *heir = (int32_t)kept;
    }
    memset(feature(m, vacated), 0, glc_feature_bytes(m->d));
    m->records[vacated] = (record){.center_known = false};
    return vacated;
}

void glc_micro_put(glc_writer *writer, const glc_micro_clusters *m) {
    glc_put_u64(writer, m->count);
    for (size_t slot = 0; slot < m->count; slot++) {
        glc_feature_put(writer, feature(m, slot), m->d);
        glc_put_double(writer, m->records[slot].times.mean);
        glc_put_double(writer, m->records[slot].times.ssq);
        glc_put_double(writer, m->records[slot].times.last);
    }
}

glc_status glc_micro_get(glc_reader *reader, glc_micro_clusters *m) {
    const uint64_t count = glc_get_u64(reader);
    GLC_TRY(glc_reader_require(reader, count <= m->slots));
    for (; m->count < count; m->count++) {
        arrivals *times = &m->records[m->count].times;
        glc_feature_get(reader, feature(m, m->count), m->d);
        times->mean = glc_get_double(reader);
        times->ssq = glc_get_double(reader);
        times->last = glc_get_double(reader);
        GLC_TRY(glc_reader_require(reader, feature(m, m->count)->mass.rows > 0 &&
                                               isfinite(times->mean + times->last) &&
                                               times->ssq >= 0));
    }
    return GLC_OK;
}
