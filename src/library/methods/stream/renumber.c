/* Giving clusters the numbers of earlier ones, by pairing the closest centers first.
 *
 * An assignment of least total cost would not do: when one cluster fades and another appears far
 * away, it may pass every number between them on to a neighbor. Two centers that are each other's
 * nearest are a pair of the greedy matching, so following a chain of nearest neighbors finds all
 * pairs in O(k^2 d) time and O(k) memory. */
#include "library/data/matrix.h"
#include "library/methods/result.h"
#include "library/methods/stream/stream.h"

#include <stdlib.h>
#include <string.h>

#define NONE SIZE_MAX

/* The old centers come first, and the new ones after them. */
typedef struct matching {
    size_t d, old_count, count;
    double *centers; /* in working units */
    size_t *partners, *chain;
} matching;

static void place_centers(const glc_frame *frame, const glc_matrix *centers, size_t n, double *to) {
    for (size_t i = 0; i < n; i++, to += frame->d) {
        glc_matrix_read_row(centers, i, to);
        for (size_t j = 0; j < frame->d; j++)
            to[j] = glc_frame_in(&frame->columns[j], to[j]) *
                    (frame->scaled ? frame->columns[j].gain : 1);
    }
}

static double dist2(const matching *m, size_t a, size_t b) {
    double sum = 0;
    for (size_t j = 0; j < m->d; j++) {
        const double difference = m->centers[a * m->d + j] - m->centers[b * m->d + j];
        sum += difference * difference;
    }
    return sum;
}

/* On the other side, among those without a partner. A tie goes to `best`, which may be NONE. */
static size_t nearest_single(const matching *m, size_t from, size_t best) {
    const bool is_old = from < m->old_count;
    double least = best == NONE ? INFINITY : dist2(m, from, best);
    for (size_t i = is_old ? m->old_count : 0; i < (is_old ? m->count : m->old_count); i++) {
        if (m->partners[i] != NONE) continue;
        const double found = dist2(m, from, i);
        if (best != NONE && !(found < least)) continue;
        best = i;
        least = found;
    }
    return best;
}

static void match(const matching *m) {
    for (size_t i = 0; i < m->count; i++) m->partners[i] = NONE;
    for (size_t start = 0; start < m->old_count; start++) {
        m->chain[0] = start;
        for (size_t length = m->partners[start] == NONE; length > 0;) {
            const size_t last = m->chain[length - 1];
            const size_t before = length > 1 ? m->chain[length - 2] : NONE;
            const size_t next = nearest_single(m, last, before);
            if (next == before) {
                m->partners[last] = before;
                m->partners[before] = last;
                length -= 2;
            } else {
                m->chain[length++] = next;
            }
        }
    }
    for (size_t i = m->old_count, unused = m->old_count; i < m->count; i++)
        if (m->partners[i] == NONE) m->partners[i] = unused++;
}

/* Moves item i to place numbers[i]. */
static void reorder(void *items, size_t size, const size_t *numbers, size_t k, void *spare) {
    memcpy(spare, items, k * size);
    for (size_t i = 0; i < k; i++)
        memcpy((char *)items + numbers[i] * size, (const char *)spare + i * size, size);
}

static void apply(const matching *m, glc_full_result *result) {
    const size_t k = result->view.k;
    const size_t *numbers = m->partners + m->old_count;
    double *radii = (double *)((glc_stream_details *)result->details + 1);
    reorder(result->model.working_centers, m->d * sizeof(float), numbers, k, m->centers);
    reorder(result->model.centers, m->d * sizeof(double), numbers, k, m->centers);
    reorder(result->sizes, sizeof *result->sizes, numbers, k, m->centers);
    reorder(radii, sizeof *radii, numbers, k, m->centers);
}

static glc_status check_arguments(const glc_stream *stream, const glc_matrix *earlier,
                                  const glc_result *clusters) {
    GLC_TRY(glc_stream_check_rows(stream, earlier));
    if (clusters && clusters->algorithm == GLC_ALGORITHM_STREAM && clusters->d == earlier->d)
        return GLC_OK;
    return glc_fail(stream->setting.ctx, GLC_ERR_ARGUMENT,
                    "clusters must be an answer of this stream");
}

glc_status glc_stream_renumber(const glc_stream *stream, const glc_matrix *earlier,
                               glc_result *clusters) {
    GLC_TRY(check_arguments(stream, earlier, clusters));
    glc_context *ctx = stream->setting.ctx;
    glc_full_result *result = (glc_full_result *)clusters;
    const size_t k = clusters->k;
    matching m = {.d = clusters->d, .old_count = glc_min(earlier->n, k)};
    m.count = m.old_count + k;
    m.centers = glc_alloc(ctx, m.count, m.d * sizeof *m.centers);
    m.partners = glc_alloc(ctx, 2 * m.count, sizeof *m.partners);
    const bool has_room = m.centers && m.partners;
    if (has_room) {
        const glc_frame *frame = &result->model.frame;
        m.chain = m.partners + m.count;
        place_centers(frame, earlier, m.old_count, m.centers);
        place_centers(frame, &(glc_matrix){clusters->centers, k, m.d, 0, GLC_FLOAT64}, k,
                      m.centers + m.old_count * m.d);
        match(&m);
        apply(&m, result);
    }
    free(m.centers);
    free(m.partners);
    return has_room ? GLC_OK : GLC_ERR_MEMORY;
}
