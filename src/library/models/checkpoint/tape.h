/* One description of a state, for both directions: each call writes its values to a checkpoint, or
 * reads and checks them. A value that fails its check marks the reader as damaged. */
#ifndef GLC_MODELS_CHECKPOINT_TAPE_H
#define GLC_MODELS_CHECKPOINT_TAPE_H

#include "library/core/archive.h"

/* One of the two is NULL. */
typedef struct glc_tape {
    glc_writer *writer;
    glc_reader *reader;
} glc_tape;

/* These stay between `least` and `most` whatever is read, so they may size what follows. */
void glc_tape_size(glc_tape tape, size_t *value, size_t least, size_t most);
void glc_tape_count(glc_tape tape, uint32_t *value, uint32_t least, uint32_t most);

void glc_tape_flag(glc_tape tape, bool *value);
void glc_tape_word(glc_tape tape, uint64_t *value);

/* Not NaN. */
void glc_tape_doubles(glc_tape tape, double *values, size_t count);

/* Finite. */
void glc_tape_floats(glc_tape tape, float *values, size_t count);

/* Working floats. */
void glc_tape_centers(glc_tape tape, float *values, size_t count);

/* A further check on what was read. */
void glc_tape_require(glc_tape tape, bool sound);

#endif
