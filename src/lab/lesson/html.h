/* The page: the files of page/, embedded at build time, around a recording. */
#ifndef GLC_LAB_LESSON_HTML_H
#define GLC_LAB_LESSON_HTML_H

#include "command/base/embedded.h"

#include <jansson.h>
#include <stdbool.h>

extern const page_file lesson_page_files[]; /* index.html is the first */

/* False when memory runs out. Free `*html`, on failure too. */
bool html_assemble(const json_t *recording, char **html, size_t *size);

#endif
