/* A run's outputs, which appear whole and together or not at all.
 *
 * Plan each before the long work, so that a bad path fails at once. Later open, write and close
 * each, and commit the set. Until then a file's bytes wait under a temporary name. Standard output,
 * pipes and devices cannot be replaced, so they are written directly. */
#ifndef GLC_COMMAND_WRITE_OUTPUT_H
#define GLC_COMMAND_WRITE_OUTPUT_H

#include "command/base/error.h"

#include <stddef.h>

typedef struct output output;

/* All zero is an empty set. */
typedef struct output_set {
    output *first;
} output_set;

/* Checks that `path` can be written, and is no other output of the set. "-" is standard output.
 * `option` is the flag that gave it, for messages. `*out` belongs to the set. */
bool output_plan(output_set *set, const char *option, const char *path, output **out,
                 io_error *error);

/* Fails if a planned output would overwrite `input`. "-" is standard input, and NULL is none. */
bool output_check_input(const output_set *set, const char *input, io_error *error);

/* The flag of the output that takes standard output, or NULL. */
const char *output_set_stdout_user(const output_set *set);

const char *output_path(const output *out);

/* What the output's name ends in, such as ".npy", unless output_treat_as() has said otherwise. */
bool output_has_extension(const output *out, const char *extension);
void output_treat_as(output *out, const char *extension);

bool output_open(output *out, io_error *error);
bool output_write(output *out, const void *bytes, size_t size, io_error *error);

/* Whether `out` is a plain file, whose first bytes output_rewrite() can replace before it closes.
 */
bool output_can_rewrite(const output *out);
bool output_rewrite(output *out, const void *bytes, size_t size, io_error *error);

bool output_close(output *out, io_error *error);

/* Opens, writes and closes. */
bool output_write_whole(output *out, const void *bytes, size_t size, io_error *error);

/* Gives one closed file its name now, apart from its set. It can then be written again. */
bool output_commit(output *out, io_error *error);

/* Flushes standard output, failing if anything printed there was lost, and then gives the closed
 * files their names. */
bool output_set_commit(output_set *set, io_error *error);

/* Frees the set, and removes whatever was not committed. */
void output_set_destroy(output_set *set);

#endif
