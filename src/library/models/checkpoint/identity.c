#include "library/models/checkpoint/identity.h"

#include "library/core/distance/metric.h"
#include "library/core/group.h"
#include "library/core/math/bits.h"
#include "library/core/math/random.h"
#include "library/core/split.h"
#include "library/os/threads.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void glc_identity_add(glc_identity *identity, const char *format, ...) {
    char line[96];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const size_t used = strlen(identity->text);
    (void)snprintf(identity->text + used, sizeof identity->text - used, "%s\n", line);
}

/* The fewest digits that tell it from its neighbors, with a point whatever the caller's locale. */
void glc_identity_add_real(glc_identity *identity, const char *flag, double value) {
    char text[32];
    (void)snprintf(text, sizeof text, "%.15g", value);
    if (strtod(text, NULL) != value) (void)snprintf(text, sizeof text, "%.17g", value);
    char *comma = strchr(text, ',');
    if (comma) *comma = '.';
    glc_identity_add(identity, "%s %s", flag, text);
}

uint64_t glc_hash_double(uint64_t hash, double value) {
    return glc_mix((hash + GLC_GOLDEN) ^ glc_bits_of_double(value));
}

static uint64_t hash_matrix(const glc_matrix *m) {
    const size_t stride = m->stride ? m->stride : m->d;
    uint64_t hash = 0;
    for (size_t i = 0; i < m->n; i++)
        for (size_t at = i * stride; at < i * stride + m->d; at++)
            hash = glc_hash_double(hash, m->type == GLC_FLOAT32 ? ((const float *)m->values)[at]
                                                                : ((const double *)m->values)[at]);
    return hash;
}

glc_identity glc_identity_of_fit(const glc_data *data, const char *method,
                                 const glc_kmeans_options *options) {
    static const char *const inits[] = {"kmeans++", "random", "first"};
    static const char *const scales[] = {"none", "zscore", "minmax", "robust"};
    static const char *const missings[] = {"error", "drop",
                                           "mean", [GLC_MISSING_MEDIAN] = "median"};
    glc_identity identity = {""};
    glc_identity_add(&identity, "the method %s", method);
    glc_identity_add(&identity, "-k %u", options->k);
    if (options->init == GLC_INIT_GIVEN)
        glc_identity_add(&identity, "--init centers of fingerprint %016" PRIx64,
                         hash_matrix(options->start));
    else
        glc_identity_add(&identity, "--init %s", inits[options->init]);
    glc_identity_add(&identity, "--restarts %u", options->restarts);
    glc_identity_add(&identity, "--max-iter %u", options->max_iter);
    glc_identity_add_real(&identity, "--tol", options->tol);
    glc_identity_add(&identity, "--seed %" PRIu64, options->seed);
    glc_identity_add(&identity, "--metric %s", glc_metric_name(data->rows.metric));
    glc_identity_add(&identity, "--scale %s", scales[data->scale]);
    glc_identity_add(&identity, "--missing %s", missings[data->missing]);
    glc_identity_add(&identity, "--profile %s",
                     data->ctx->options.profile == GLC_PROFILE_2007 ? "2007" : "modern");
    return identity;
}

/* A sum, so that its terms need not wait for each other. Zeros add nothing, so sparse and dense
 * rows agree. */
static uint64_t hash_row(const glc_rows *rows, size_t i, uint64_t number) {
    const uint64_t key = glc_hash_double(number, glc_weight(rows, i));
    const glc_entries entries = glc_row_entries(rows, i);
    uint64_t sum = key;
    glc_store_pace(entries.count * sizeof *entries.values);
    for (size_t e = 0; e < entries.count; e++) {
        const uint64_t entry =
            (uint64_t)glc_entry_column(&entries, e) << 32 | glc_bits_of_float(entries.values[e]);
        sum += entries.values[e] != 0 ? glc_mix(key ^ entry) : 0;
    }
    return sum;
}

typedef struct numbered_rows {
    const glc_rows *rows;
    uint64_t first_number;
} numbered_rows;

static uint64_t sum_hashes(void *user, size_t first, size_t end) {
    const numbered_rows *r = user;
    uint64_t sum = 0;
    for (size_t i = first; i < end; i++) sum += hash_row(r->rows, i, r->first_number + i);
    return sum;
}

static uint64_t hash_rows(const glc_data *data, uint64_t first_number) {
    const glc_rows *rows = &data->rows;
    return glc_parallel_sum(glc_threads_for(data->ctx, rows->n * rows->d), rows->n, GLC_ANY_CHUNK,
                            sum_hashes, &(numbered_rows){rows, first_number});
}

static uint64_t hash_frame(const glc_frame *frame) {
    uint64_t hash = glc_hash_double(0, frame->inverse_weight_unit);
    for (const glc_frame_column *c = frame->columns; c < frame->columns + frame->d; c++) {
        const double values[] = {c->shift, c->inverse_unit, c->origin, c->gain};
        for (size_t i = 0; i < GLC_COUNT(values); i++) hash = glc_hash_double(hash, values[i]);
    }
    return hash;
}

glc_status glc_identity_of_data(const glc_data *data, glc_identity *identity) {
    glc_split split;
    GLC_TRY(glc_split_find(data->ctx, data->rows.n, &split));
    uint64_t fingerprint = hash_rows(data, split.first);
    GLC_TRY(glc_group_sum(data->ctx, &fingerprint, 1));
    *identity = (glc_identity){""};
    glc_identity_add(identity, "%" PRIu64 " rows of %zu columns", split.total, data->rows.d);
    glc_identity_add(identity, "rows and weights of fingerprint %016" PRIx64,
                     fingerprint + hash_frame(&data->frame));
    return GLC_OK;
}

typedef struct shown_line {
    char text[100];
} shown_line;

/* The format stores a field as "--max-iter 300", which a message calls "`max_iter` 300". */
static shown_line show_line(const char *line) {
    shown_line shown;
    snprintf(shown.text, sizeof shown.text, "%.*s", (int)glc_min(strcspn(line, "\n"), 96), line);
    if (strncmp(line, "--", 2) != 0) return shown;
    char *c = shown.text;
    for (*c++ = '`'; c[1] && c[1] != ' '; c++) *c = (char)(c[1] == '-' ? '_' : c[1]);
    *c = '`';
    return shown;
}

glc_status glc_identity_compare(glc_context *ctx, const char *saved, const glc_identity *own,
                                glc_status status, const char *advice) {
    size_t line = 0;
    for (size_t at = 0; saved[at] == own->text[at]; at++) {
        if (!saved[at]) return GLC_OK;
        if (saved[at] == '\n') line = at + 1;
    }
    return glc_fail(ctx, status,
                    "this fit checkpoint was saved with %s, and this run has %s; %s, or choose "
                    "another `checkpoint`",
                    show_line(saved + line).text, show_line(own->text + line).text, advice);
}
