/* The scores of one labeling: computed, and listed once for every way of showing them. */
#ifndef GLC_COMMAND_JOB_SCORES_H
#define GLC_COMMAND_JOB_SCORES_H

#include "command/dataset/dataset.h"

#include <glcluster/score.h>

typedef struct score_entry {
    const char *key;     /* in JSON */
    const char *heading; /* of a column */
    const char *name;
    const char *reading; /* a few words on what is good */
    int better;          /* +1 higher, -1 lower, 0 when it favors more clusters whatever the data */
    double value;        /* NaN when undefined */
    double handicap;     /* counts against it when k is chosen */
} score_entry;

/* All zero is none. A part that was computed has its `size`. */
typedef struct scores {
    score_entry own; /* a method's criterion, if it has a key */
    glc_scores internal;
    glc_agreement agreement;
} scores;

/* Judges a label for each row of a loaded data set by the rows alone. */
bool scores_measure(scores *out, const dataset *input, const int32_t *labels, const settings *s,
                    glc_context *ctx, io_error *error);

/* Compares labels with `truth`, if there is one. */
bool scores_compare(scores *out, const labeling *truth, const int32_t *labels, glc_context *ctx,
                    io_error *error);

enum { SCORE_ENTRIES = 9, AGREEMENT_ENTRIES = 3 }; /* the latter come last */

/* Lists the scores that were computed, and returns their count. */
size_t scores_list(const scores *s, score_entry entries[static SCORE_ENTRIES]);

#endif
