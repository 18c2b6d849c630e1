#include "command/text/topics.h"

#include <stdlib.h>

/* The same text is often filed twice. `distinct` shows it once, by passing over an equal score. */
static void consider(ranking *r, size_t index, double score, bool distinct) {
    size_t place = r->count;
    while (place > 0 && r->at[place - 1].score < score) place--;
    if (place == r->room || (distinct && place > 0 && r->at[place - 1].score == score)) return;
    if (r->count < r->room) r->count++;
    memmove(r->at + place + 1, r->at + place, (r->count - 1 - place) * sizeof *r->at);
    r->at[place] = (struct ranked){index, score};
}

topic *topics_describe(const glc_sparse_matrix *x, const glc_result *result, size_t terms,
                       size_t typical) {
    const size_t k = result->k;
    topic *topics = calloc(k, sizeof *topics + (terms + typical) * sizeof(struct ranked));
    if (!topics) return NULL;
    for (size_t c = 0; c < k; c++) {
        struct ranked *room = (struct ranked *)(topics + k) + c * (terms + typical);
        topics[c] = (topic){{room, 0, terms}, {room + terms, 0, typical}};
        const double *center = result->centers + c * x->d;
        for (size_t j = 0; j < x->d; j++)
            if (center[j] > 0) consider(&topics[c].terms, j, center[j], false);
    }
    for (size_t i = 0; i < x->n; i++) {
        if (result->labels[i] < 0) continue;
        const size_t c = (size_t)result->labels[i];
        consider(&topics[c].typical, i, vectors_cosine(x, i, result->centers + c * x->d), true);
    }
    return topics;
}
