/* The library's messages name its fields and constants in backticks. Users of the command see the
 * flags that set them: `max_iter` becomes --max-iter, and `GLC_ENGINE_CPU` --engine cpu. */
#ifndef GLC_COMMAND_ARGUMENTS_FLAG_NAMES_H
#define GLC_COMMAND_ARGUMENTS_FLAG_NAMES_H

#include <glcluster/context.h>

/* Both results are valid until this thread's next call. */
const char *with_flag_names(const char *message);
const char *library_message(const glc_context *ctx);

#endif
