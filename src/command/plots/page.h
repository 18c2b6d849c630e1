/* An HTML page that needs no other file. */
#ifndef GLC_COMMAND_PLOTS_PAGE_H
#define GLC_COMMAND_PLOTS_PAGE_H

#include "command/plots/chart.h"

/* It must stay at one address until it is finished. */
typedef struct page {
    FILE *stream; /* fills the next two */
    char *bytes;
    size_t size;
} page;

/* The title is also the first heading. After success, destroy the page. */
bool page_open(page *p, const char *title, io_error *error);

/* The same with a style sheet of your own. No page may run a script or load anything. */
bool page_open_styled(page *p, const char *title, const char *style, io_error *error);

/* Completes `bytes` and `size`, and reports any failure of writing. */
bool page_finish(page *p, io_error *error);
void page_destroy(page *p);

/* Writes the program's own markup, with each {} in it replaced by the next text. A text may hold
 * any bytes, and stays text. The classes are those of the style sheet in page.c. */
#define PAGE_PUT(p, ...) page_fill(p, (const char *const[]){__VA_ARGS__, NULL})
void page_fill(page *p, const char *const *markup_and_texts);

/* An entry of a "dl"; none if `text` is NULL or empty. */
void page_term(page *p, const char *term, const char *text);

/* Nothing for a chart without panels. */
bool page_chart(page *p, const chart *c, io_error *error);

#endif
