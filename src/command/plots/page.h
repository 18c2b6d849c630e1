/* An HTML page that needs no other file. Tags and styles are the program's own words. Any text may
 * hold any bytes, and stays text. */
#ifndef GLC_COMMAND_PLOTS_PAGE_H
#define GLC_COMMAND_PLOTS_PAGE_H

#include "command/plots/draw/canvas.h"

#include <stdio.h>

#define PAGE_MAX_DEPTH 16

/* It must stay at one address until it is finished. */
typedef struct page {
    FILE *stream; /* fills the next two */
    char *bytes;
    size_t size;
    const char *open_tags[PAGE_MAX_DEPTH];
    size_t depth;
} page;

typedef enum page_tone { PAGE_NEUTRAL = 0, PAGE_GOOD, PAGE_MIXED, PAGE_BAD } page_tone;

/* The title is also the first heading. After success, destroy the page. */
bool page_open(page *p, const char *title, io_error *error);

/* Completes `bytes` and `size`, and reports any failure of writing. */
bool page_finish(page *p, io_error *error);
void page_destroy(page *p);

/* `style` is NULL or a class of the style sheet in page.c. */
void page_begin(page *p, const char *tag, const char *style);
void page_text(page *p, const char *text);
void page_end(page *p);
void page_element(page *p, const char *tag, const char *style, const char *text); /* all three */

/* A heading that page_link() can point to. */
void page_section(page *p, const char *anchor, const char *title);
void page_link(page *p, const char *anchor, const char *text);

/* A table's row of "th" or "td" cells, up to NULL. */
void page_row(page *p, const char *tag, const char *const *cells);

/* An entry of a "dl"; none if `text` is NULL or empty. */
void page_term(page *p, const char *term, const char *text);

void page_badge(page *p, page_tone tone, const char *text);
void page_picture(page *p, const picture *svg);

#endif
