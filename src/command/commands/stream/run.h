/* What the parts of the stream command share. */
#ifndef GLC_COMMAND_COMMANDS_STREAM_RUN_H
#define GLC_COMMAND_COMMANDS_STREAM_RUN_H

#include "command/commands/stream/row_queue.h"
#include "command/dataset/dataset.h"
#include "command/write/output.h"

#include <glcluster/stream.h>

typedef struct labeler labeler;
typedef struct row_sample row_sample;

typedef struct stream_run {
    const settings *settings;
    output_set *outputs;
    output *centers, *summaries, *model, *checkpoint; /* NULL when not asked for */
    output *report;                                   /* NULL without --report */
    row_sample *sample;                               /* for that page */
    dataset input;
    glc_context *ctx;
    glc_stream *stream;
    const glc_stream_info *info;
    bookmark taken;         /* of this input, which under --continue is not the stream's first */
    uint64_t saved_rows;    /* the stream's, in the checkpoint */
    double next_save;       /* on the console's clock */
    glc_result *clusters;   /* the latest answer, or NULL */
    uint64_t answered_rows; /* the stream's, at that time */
    uint64_t hash;          /* of that answer before it was renumbered, so of the rows alone */
    double *numbered;       /* the center that each cluster number last stood for */
    size_t numbered_count;
    bool has_unsaved_numbers;
    labeler *labeler;
    bool wants_cells; /* chunks are to carry the rows' text */
    uint64_t bad_rows_met;
    bool was_interrupted;
    bool wants_quick;    /* asks for quick answers */
    double cancel_after; /* an interrupt cancels the library's work from then on */
    double read_seconds, setup_seconds, fit_seconds; /* reading counts while the engine waits */
} stream_run;

#endif
