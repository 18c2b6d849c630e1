/* A batch being filled a value at a time, for the formats that have no faster way. */
#ifndef GLC_COMMAND_READ_TRAY_H
#define GLC_COMMAND_READ_TRAY_H

#include "command/read/format.h"

typedef struct tray {
    const reading *job;
    glc_type type;
    size_t capacity; /* in rows */
    size_t rows;     /* finished; values go to the next one */
    void *features;
    double *weights;
} tray;

bool tray_open(tray *t, const reading *job, glc_type type, io_error *error);
void tray_close(tray *t);

/* Both take the value of a column in use, and return NULL or a format_objection(). */
const char *tray_put(tray *t, const column *c, double value);
const char *tray_put_text(tray *t, const column *c, span cell);

/* Hands over the finished rows, and starts again. */
table_batch tray_serve(tray *t);

#endif
