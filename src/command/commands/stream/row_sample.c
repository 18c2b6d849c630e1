/* Of all the rows, the sample is a reservoir (Vitter's algorithm R). Of the latest W rows, it is a
 * ring with one row at random from each run of W / size. Either depends on the seed and the rows
 * alone, and not on how they were cut into chunks. */
#include "command/commands/stream/row_sample.h"

#include "command/base/scramble.h"
#include "command/profile/mix.h"
#include "command/runtime/library.h"

#include <math.h>

enum { MOST_ROWS = 10000, FEWEST_ROWS = 16, MOST_VALUES = 1 << 21, TELLING_ROWS = 30 };

/* How many of the latest rows the clusters are of, at most; 0 for all. */
static uint64_t reach_of(const settings *s) {
    return s->method == GLC_STREAM_METHOD_WINDOW ? s->window : s->horizon;
}

bool row_sample_begin(stream_run *r, io_error *error) {
    const settings *s = r->settings;
    if (!r->report && (s->quiet || s->json || r->info->rows > 0)) return true;
    row_sample *x = r->sample = calloc(1, sizeof *x);
    if (!x) return io_fail(error, "out of memory");
    x->d = r->input.d;
    x->capacity = MOST_VALUES / x->d < MOST_ROWS ? MOST_VALUES / x->d : MOST_ROWS;
    if (x->capacity < FEWEST_ROWS) x->capacity = FEWEST_ROWS;
    x->seed = (uint64_t)(scramble(s->seed) * 0x1p63);
    x->stride = reach_of(s) ? 1 + (reach_of(s) - 1) / x->capacity : 0;
    x->missing = (glc_missing)s->missing;
    x->is_partial = r->info->rows > 0;
    const size_t width = table_column_count(r->input.source);
    for (size_t j = 0; r->report && j < width && x->text_count < DETAIL_COLUMNS; j++)
        if (!r->input.used[j] && table_column_is_text(r->input.source, j))
            x->texts[x->text_count++] = j;
    r->wants_cells |= x->text_count > 0;
    x->values = malloc(x->capacity * x->d * sizeof *x->values);
    x->slots = calloc(x->capacity, sizeof *x->slots);
    x->cells = calloc(width + 1, sizeof *x->cells);
    return (x->values && x->slots && x->cells) || io_fail(error, "out of memory");
}

static bool is_clustered(const row_sample *x, const chunk *p, size_t i) {
    if (p->weights && !(p->weights[i] > 0)) return false;
    if (x->missing == GLC_MISSING_ERROR) return true;
    if (x->missing != GLC_MISSING_DROP) return !dataset_row_is_empty(&p->rows, i);
    for (size_t j = 0; j < x->d; j++)
        if (isnan(matrix_value(&p->rows, i, j))) return false;
    return true;
}

/* The slot of row `i`, or one beyond the sample. */
static uint64_t slot_of(const row_sample *x, uint64_t i) {
    if (x->stride == 0)
        return i < x->capacity ? i : (uint64_t)(scramble(x->seed + i) * (double)(i + 1));
    const uint64_t run = i / x->stride;
    const uint64_t chosen = (uint64_t)(scramble(x->seed + run) * (double)x->stride);
    return i % x->stride == chosen ? run % x->capacity : x->capacity;
}

static bool keep_texts(const row_sample *x, const chunk *p, size_t i, sample_slot *into) {
    char joined[DETAIL_COLUMNS * (MIX_CELL_BYTES + 1)];
    size_t used = 0;
    cell_store_get(&p->text, i, x->cells);
    for (size_t t = 0; t < x->text_count; t++) {
        const span cell = span_trim(x->cells[x->texts[t]]);
        for (size_t at = 0; at < cell.length && at < MIX_CELL_BYTES && cell.text[at]; at++)
            joined[used++] = cell.text[at];
        joined[used++] = '\0';
    }
    into->texts = span_copy((span){joined, used});
    return into->texts != NULL;
}

bool row_sample_take(stream_run *r, const chunk *p, size_t first, size_t n, io_error *error) {
    row_sample *x = r->sample;
    for (size_t i = first; x && i < first + n; i++) {
        if (!is_clustered(x, p, i)) continue;
        const uint64_t at = slot_of(x, x->offered++);
        if (at >= x->capacity) continue;
        if (at == x->count) x->count++;
        free(x->slots[at].texts);
        x->slots[at] = (sample_slot){x->offered - 1, r->taken.rows - (first + n - 1 - i),
                                     p->tags[i].line, NULL};
        for (size_t j = 0; j < x->d; j++) x->values[at * x->d + j] = matrix_value(&p->rows, i, j);
        if (x->text_count > 0 && !keep_texts(x, p, i, &x->slots[at]))
            return io_fail(error, "out of memory");
    }
    return true;
}

/* Leaves the rows among the latest `reach`. */
static void drop_old_rows(row_sample *x, uint64_t reach) {
    size_t kept = 0;
    for (size_t i = 0; i < x->count; i++) {
        if (x->offered - x->slots[i].ordinal > reach) {
            free(x->slots[i].texts);
            continue;
        }
        memmove(x->values + kept * x->d, x->values + i * x->d, x->d * sizeof *x->values);
        x->slots[kept++] = x->slots[i];
    }
    x->count = kept;
}

static bool label_rows(const stream_run *r, const glc_result *clusters, io_error *error) {
    row_sample *x = r->sample;
    x->rows = (glc_matrix){x->values, x->count, x->d, 0, GLC_FLOAT64};
    x->labels = calloc(x->count, sizeof *x->labels);
    x->places = calloc(x->count, sizeof *x->places);
    if (!x->labels || !x->places) return io_fail(error, "out of memory");
    for (size_t i = 0; i < x->count; i++) x->places[i] = i;
    x->result = *clusters;
    x->result.n = x->count;
    x->result.dropped = 0;
    x->result.labels = x->labels;
    return library_check(
        r->ctx, glc_predict(r->ctx, clusters->model, &x->rows, NULL, x->labels, NULL), NULL, error);
}

/* The profile has counted the sample's rows, and is to speak of the stream's. A cluster that the
 * sample has all but missed is told by its center, which is the mean of all its rows. */
static void scale_to_stream(profile *p, const glc_result *clusters) {
    const double rate = p->weights[p->k] / (double)p->rows;
    for (size_t c = 0; c <= p->k; c++) {
        const uint64_t size = c < p->k ? p->sizes[c] : p->rows;
        const double sampled = p->weights[c];
        const bool is_missed =
            c < p->k && size > 0 && (sampled == 0 || (sampled < TELLING_ROWS && rate < 1));
        for (size_t at = c * p->d; at < (c + 1) * p->d; at++) {
            if (is_missed) {
                p->means[at] = clusters->centers[at];
                p->observed_weight[at] = rate * (double)size;
                p->observed[at] = size;
            } else if (sampled > 0) {
                p->observed[at] = (uint64_t)round((double)size * (double)p->observed[at] / sampled);
            }
        }
    }
}

bool row_sample_describe(stream_run *r, const glc_result *clusters, io_error *error) {
    row_sample *x = r->sample;
    if (!x || (r->wants_quick && !r->report)) return true;
    if (x->stride) drop_old_rows(x, clusters->n);
    if (x->count == 0) return true;
    r->cancel_after = INFINITY; /* an interrupt asks for this answer */
    x->input = r->input;
    if (!label_rows(r, clusters, error) ||
        !profile_compute_sample(&x->profile, &x->input, r->settings, &x->result, &x->rows,
                                x->places, error))
        return false;
    scale_to_stream(&x->profile, clusters);
    return true;
}

const profile *row_sample_profile(const stream_run *r) {
    return r->sample && r->sample->profile.input ? &r->sample->profile : NULL;
}

void row_sample_free(stream_run *r) {
    row_sample *x = r->sample;
    if (!x) return;
    for (size_t i = 0; i < x->count; i++) free(x->slots[i].texts);
    free(x->slots);
    free(x->values);
    free(x->cells);
    free(x->labels);
    free(x->places);
    profile_free(&x->profile);
    free(x);
}
