/* What ARFF and LIBSVM share: a row is a line, which the format cuts into a cell for each column.
 */
#ifndef GLC_COMMAND_READ_FORMATS_LINES_H
#define GLC_COMMAND_READ_FORMATS_LINES_H

#include "command/read/pass/reading.h"

/* The first member of the format's reader, so that the functions below can serve in its `format`.
 */
typedef struct line_reader line_reader;
struct line_reader {
    reading *job;
    char comment; /* starts a line that is no row */
    /* Fills `cells`, which then last until the next cut. */
    bool (*cut)(line_reader *r, record line, io_error *error);
    records text;
    span *cells;
    size_t row_in_cells;
};

/* The next line that is neither blank nor a comment, trimmed. At the end, `line` has no text. */
bool lines_next(line_reader *r, record *line, io_error *error);

/* Likewise, within the first bytes of a file. Its last line may be cut short. */
cursor lines_preview(span start);
bool lines_next_in(cursor *window, char comment, record *line);

bool lines_start(reading *job, io_error *error);
bool lines_read(reading *job, io_error *error);
bool lines_cell(reading *job, size_t row, size_t index, span *text, io_error *error);
void lines_close(reading *job);

#endif
