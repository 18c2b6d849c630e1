/* How a table's values were written. That changes what they mean, so a model keeps it in its note:
 * a line "decimal=C", a line "thousands=C", the lines of table_coding(), and "na=" with all that
 * follows. Each may be absent. */
#ifndef GLC_COMMAND_DATASET_NOTATION_H
#define GLC_COMMAND_DATASET_NOTATION_H

#include "command/read/table.h"

typedef struct notation {
    number_marks marks;
    span coding;
    const char *na; /* --na, or NULL */
} notation;

/* `*note` is yours to free, and NULL if there is nothing to keep. */
bool notation_to_note(notation written, char **note, io_error *error);

/* `note` may be NULL, or another program's. The result points into it. */
notation notation_from_note(const char *note);

#endif
