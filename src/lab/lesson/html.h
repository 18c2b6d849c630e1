/* The page: the files of page/, embedded at build time, around a recording. */
#ifndef GLC_LAB_LESSON_HTML_H
#define GLC_LAB_LESSON_HTML_H

#include <jansson.h>
#include <stdbool.h>

typedef struct page_file {
    const char *name; /* NULL ends the table */
    const unsigned char *text;
} page_file;

extern const page_file lesson_page_files[]; /* index.html is the first */

/* False when memory runs out. Free `*html`, on failure too. */
bool html_assemble(const json_t *recording, char **html, size_t *size);

#endif
