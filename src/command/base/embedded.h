/* The files of a page, which the build embeds through glc_embed_page(). */
#ifndef GLC_COMMAND_BASE_EMBEDDED_H
#define GLC_COMMAND_BASE_EMBEDDED_H

typedef struct page_file {
    const char *name; /* NULL ends a table */
    const unsigned char *text;
} page_file;

#endif
