#include "command/commands/stream/answer.h"

#include "command/base/console.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static glc_status ask(stream_run *r, bool for_summaries, glc_result **out) {
    glc_stream_query query;
    glc_stream_query_init(&query, sizeof query);
    query.horizon = r->settings->horizon;
    query.summaries = for_summaries;
    query.quick = r->wants_quick;
    const double start = console_clock();
    const glc_status status = glc_stream_clusters(r->stream, &query, out);
    r->fit_seconds += console_clock() - start;
    return status;
}

static void settle_for_quick(stream_run *r) {
    r->was_interrupted = r->wants_quick = true;
    r->cancel_after = INFINITY;
    console_warningf("the interrupt cut the last fit short, so its results are rough%s",
                     r->checkpoint ? "; the checkpoint is exact" : "");
}

/* After an answer with fewer clusters, the others' places are kept for their return. */
static glc_status keep_numbers(stream_run *r, glc_result *c) {
    const glc_matrix earlier = {r->numbered, r->numbered_count, c->d, 0, GLC_FLOAT64};
    const glc_status status = earlier.n > 0 ? glc_stream_renumber(r->stream, &earlier, c) : GLC_OK;
    if (status != GLC_OK) return status;
    if (c->k > r->numbered_count) {
        double *grown = realloc(r->numbered, c->k * c->d * sizeof *grown);
        if (!grown) return GLC_ERR_MEMORY;
        r->numbered = grown;
        r->numbered_count = c->k;
    }
    memcpy(r->numbered, c->centers, c->k * c->d * sizeof *r->numbered);
    r->has_unsaved_numbers = true;
    return GLC_OK;
}

glc_status answer_update(stream_run *r) {
    r->input.rows = r->info->rows;
    r->input.dropped = r->info->dropped;
    if (r->clusters && r->answered_rows == r->info->rows) return GLC_OK;
    glc_result *clusters = NULL;
    glc_status status = ask(r, false, &clusters);
    const uint64_t hash = glc_result_hash(clusters);
    if (status == GLC_OK) status = keep_numbers(r, clusters);
    glc_result_destroy(status == GLC_OK ? r->clusters : clusters);
    if (status != GLC_OK) return status;
    r->clusters = clusters;
    r->hash = hash;
    r->answered_rows = r->info->rows;
    return GLC_OK;
}

glc_status answer_insist(stream_run *r) {
    const glc_status status = answer_update(r);
    if (status != GLC_ERR_CANCELED) return status;
    settle_for_quick(r);
    return answer_update(r);
}

glc_status answer_summaries(stream_run *r, glc_result **out) {
    const glc_status status = ask(r, true, out);
    if (status != GLC_ERR_CANCELED) return status;
    settle_for_quick(r);
    return ask(r, true, out);
}
