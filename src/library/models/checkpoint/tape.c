#include "library/models/checkpoint/tape.h"

#include <math.h>
#include <string.h>

void glc_tape_require(glc_tape tape, bool sound) {
    if (tape.reader && !sound) tape.reader->damaged = true;
}

void glc_tape_word(glc_tape tape, uint64_t *value) {
    if (tape.reader)
        *value = glc_get_u64(tape.reader);
    else
        glc_put_u64(tape.writer, *value);
}

void glc_tape_size(glc_tape tape, size_t *value, size_t least, size_t most) {
    uint64_t word = *value;
    glc_tape_word(tape, &word);
    const bool sound = word >= least && word <= most;
    glc_tape_require(tape, sound);
    if (tape.reader) *value = sound ? (size_t)word : least;
}

void glc_tape_count(glc_tape tape, uint32_t *value, uint32_t least, uint32_t most) {
    size_t size = *value;
    glc_tape_size(tape, &size, least, most);
    *value = (uint32_t)size;
}

void glc_tape_flag(glc_tape tape, bool *value) {
    size_t size = *value;
    glc_tape_size(tape, &size, 0, 1);
    *value = size == 1;
}

void glc_tape_doubles(glc_tape tape, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (tape.reader)
            values[i] = glc_get_double(tape.reader);
        else
            glc_put_double(tape.writer, values[i]);
        glc_tape_require(tape, !isnan(values[i]));
    }
}

void glc_tape_floats(glc_tape tape, float *values, size_t count) {
    if (tape.writer) glc_put_floats(tape.writer, values, count);
    for (size_t i = 0; tape.reader && i < count; i++) {
        const uint32_t bits = glc_get_u32(tape.reader);
        memcpy(&values[i], &bits, sizeof bits);
        glc_tape_require(tape, isfinite(values[i]));
    }
}

void glc_tape_centers(glc_tape tape, float *values, size_t count) {
    if (tape.reader)
        glc_get_floats(tape.reader, values, count);
    else
        glc_put_floats(tape.writer, values, count);
}
