#include "command/text/topics.h"

#include <stdlib.h>

/* The same text is often filed twice. `distinct` shows it once, by passing over an equal score. */
static void consider(ranking *r, size_t index, double score, bool distinct) {
    size_t place = r->count;
    while (place > 0 && r->at[place - 1].score < score) place--;
    if (place == r->room || (distinct && place > 0 && r->at[place - 1].score == score)) return;
    if (r->count < r->room) r->count++;
    memmove(r->at + place + 1, r->at + place, (r->count - 1 - place) * sizeof *r->at);
    r->at[place] = (struct ranked){.index = index, .score = score};
}

static int compare_columns(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool holds(const glc_sparse_matrix *x, size_t row, size_t column) {
    return bsearch(&(uint32_t){(uint32_t)column}, x->columns + x->starts[row],
                   x->starts[row + 1] - x->starts[row], sizeof *x->columns, compare_columns);
}

static bool count_holders(topic *topics, const glc_sparse_matrix *x, const glc_result *result) {
    size_t *holders = calloc(x->d + 1, sizeof *holders);
    if (!holders) return false;
    size_t labelled = 0;
    for (size_t i = 0; i < x->n; i++) {
        if (result->labels[i] < 0) continue;
        labelled++;
        for (size_t at = x->starts[i]; at < x->starts[i + 1]; at++) holders[x->columns[at]]++;
        const ranking *terms = &topics[result->labels[i]].terms;
        for (size_t t = 0; t < terms->count; t++)
            terms->at[t].share += holds(x, i, terms->at[t].index);
    }
    for (size_t c = 0; c < result->k; c++)
        for (size_t t = 0; t < topics[c].terms.count; t++) {
            struct ranked *one = &topics[c].terms.at[t];
            if (result->sizes[c] > 0) one->share /= (double)result->sizes[c];
            one->overall = (double)holders[one->index] / (double)labelled;
        }
    free(holders);
    return true;
}

/* The farthest were ranked by minus their cosines. */
static void finish_farthest(topic *t) {
    ranking *far = &t->farthest;
    for (size_t i = 0; i < far->count; i++) far->at[i].score = -far->at[i].score;
    while (far->count > 0 &&
           far->at[far->count - 1].score >= t->typical.at[t->typical.count - 1].score)
        far->count--;
}

topic *topics_describe(const glc_sparse_matrix *x, const glc_result *result, size_t terms,
                       size_t typical) {
    const size_t k = result->k;
    const size_t each = terms + 2 * typical;
    topic *topics = calloc(k, sizeof *topics + each * sizeof(struct ranked));
    if (!topics) return NULL;
    for (size_t c = 0; c < k; c++) {
        struct ranked *room = (struct ranked *)(topics + k) + c * each;
        topics[c] = (topic){
            {room, 0, terms}, {room + terms, 0, typical}, {room + terms + typical, 0, typical}};
        const double *center = result->centers + c * x->d;
        for (size_t j = 0; j < x->d; j++)
            if (center[j] > 0) consider(&topics[c].terms, j, center[j], false);
    }
    for (size_t i = 0; i < x->n; i++) {
        if (result->labels[i] < 0) continue;
        const size_t c = (size_t)result->labels[i];
        const double cosine = vectors_cosine(x, i, result->centers + c * x->d);
        consider(&topics[c].typical, i, cosine, true);
        consider(&topics[c].farthest, i, -cosine, true);
    }
    for (size_t c = 0; c < k; c++) finish_farthest(&topics[c]);
    if (count_holders(topics, x, result)) return topics;
    free(topics);
    return NULL;
}
