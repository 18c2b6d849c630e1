/* Option structs begin with their size, so that a program built against a shorter one still works.
 */
#ifndef GLC_CORE_OPTIONS_H
#define GLC_CORE_OPTIONS_H

#include "library/core/context.h"

/* The body of an init function: writes the first `size` bytes of `defaults`, and `size` itself. */
void glc_options_init(void *options, size_t size, const void *defaults, size_t known_size);

/* Lays the caller's options, which may be NULL, over the defaults in `options`. */
glc_status glc_options_read(glc_context *ctx, void *options, size_t known_size, const void *given);

/* A struct that the library fills for the caller begins with its size too. Check it before the
 * work; afterwards write as many of the fields behind the size as both sides know. */
glc_status glc_output_check(glc_context *ctx, const void *output);
void glc_output_write(void *output, const void *values, size_t known_size);

/* Fails unless an enum option is between 0 and `last`. */
glc_status glc_options_check_enum(glc_context *ctx, const char *name, unsigned value,
                                  unsigned last);

#endif
