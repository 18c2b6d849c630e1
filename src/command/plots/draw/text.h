/* One line of anyone's text on a canvas. NULL is the empty text. */
#ifndef GLC_COMMAND_PLOTS_DRAW_TEXT_H
#define GLC_COMMAND_PLOTS_DRAW_TEXT_H

#include "command/base/numbers.h"
#include "command/plots/draw/shapes.h"

#include <stdio.h>

#define TEXT_MINUS "\u2212"

typedef struct text_line {
    char text[512];
} text_line;

typedef enum text_role { TEXT_TITLE, TEXT_HEADING, TEXT_LABEL, TEXT_SMALL, TEXT_BADGE } text_role;

typedef enum text_align { TEXT_LEFT = 0, TEXT_CENTER = 1, TEXT_RIGHT = 2 } text_align;

/* Valid UTF-8 that XML and cairo accept: control characters become spaces, and bad bytes U+FFFD. */
text_line text_clean(const char *text);

/* Cleaned, and cut short with an ellipsis if it is wider than `width`. */
text_line text_fit(cairo_t *cr, text_role role, const char *text, double width);

double text_width(cairo_t *cr, text_role role, const char *text);

/* `at.y` is the middle of a capital letter. */
void text_draw(cairo_t *cr, text_role role, const char *text, point at, text_align align);

/* Centered on `at`, and reading upwards. */
void text_draw_upright(cairo_t *cr, text_role role, const char *text, point at);

/* Writes text of any length and any bytes so that HTML and XML show it as text. */
void text_write_escaped(FILE *to, const char *text);

#endif
