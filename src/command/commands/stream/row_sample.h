/* A sample of a stream's rows, of a fixed size, from which the summary and the page describe the
 * final clusters. Their sizes stay the stream's own. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_ROW_SAMPLE_H
#define GLC_COMMAND_COMMANDS_STREAM_ROW_SAMPLE_H

#include "command/commands/stream/run.h"
#include "command/profile/details.h"

typedef struct sample_slot {
    uint64_t ordinal; /* among the rows that were offered, from 0 */
    uint64_t row, line;
    char *texts; /* a cell of each text column, each with a NUL behind it */
} sample_slot;

struct row_sample {
    size_t d, capacity, count;
    uint64_t seed, offered;
    uint64_t stride; /* of the ring; 0 for a reservoir */
    glc_missing missing;
    bool is_partial; /* the stream had rows before this run */
    double *values;
    sample_slot *slots;
    size_t texts[DETAIL_COLUMNS],
        text_count; /* for the page: the text columns that were left out */
    span *cells;    /* of one row */
    /* From row_sample_describe(), unless there are no rows. */
    glc_matrix rows;
    int32_t *labels;
    uint64_t *places; /* 0 to count - 1, which the profile takes for the rows' lines */
    glc_result result;
    dataset input; /* the run's, borrowed */
    profile profile;
};

/* Leaves `r->sample` NULL if nothing would show it, and the others then do nothing. Call it before
 * the rows are asked for. */
bool row_sample_begin(stream_run *r, io_error *error);

/* Offers it `n` rows of `p` from `first`, the latest of `r->taken`. */
bool row_sample_take(stream_run *r, const chunk *p, size_t first, size_t n, io_error *error);

/* Labels the rows by the final `clusters`, which must outlive the sample, and profiles those. */
bool row_sample_describe(stream_run *r, const glc_result *clusters, io_error *error);

/* NULL if there is none. */
const profile *row_sample_profile(const stream_run *r);

void row_sample_free(stream_run *r);

#endif
