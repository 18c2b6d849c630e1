#include "command/plots/draw/text.h"

#include "command/base/span.h"

#include <math.h>
#include <string.h>
#include <utf8proc.h>

#define ELLIPSIS "\u2026"
#define REPLACEMENT "\uFFFD"
#define CAPITAL_HEIGHT 0.73 /* of DejaVu Sans, as a share of its size */

static const struct {
    double size;
    cairo_font_weight_t weight;
    double gray;
} fonts[] = {
    [TEXT_TITLE] = {15, CAIRO_FONT_WEIGHT_BOLD, 0.1},
    [TEXT_HEADING] = {12, CAIRO_FONT_WEIGHT_BOLD, 0.1},
    [TEXT_LABEL] = {12.5, CAIRO_FONT_WEIGHT_NORMAL, 0.1},
    [TEXT_SMALL] = {11, CAIRO_FONT_WEIGHT_NORMAL, 0.25},
    [TEXT_BADGE] = {9.5, CAIRO_FONT_WEIGHT_BOLD, 0.1},
};

/* The bytes in the character that `text` starts with, or 0 if XML or cairo would refuse it. */
static size_t character_length(const char *text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
    const bool noncharacter = (code & 0xFFFE) == 0xFFFE || (code >= 0xFDD0 && code <= 0xFDEF);
    return length < 0 || noncharacter ? 0 : (size_t)length;
}

void text_write_escaped(FILE *to, const char *text) {
    static const char special[] = "<>&\"";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;"};
    while (*text) {
        const size_t length = character_length(text);
        const char *found = strchr(special, *text);
        if (found)
            fputs(entities[found - special], to);
        else if (length == 0 || ((unsigned char)*text < ' ' && *text != '\n') || *text == 0x7F)
            fputs(REPLACEMENT, to);
        else
            fwrite(text, 1, length, to);
        text += length ? length : 1;
    }
}

text_line text_clean(const char *text) {
    text_line line = {{0}};
    size_t used = 0;
    while (text && *text) {
        if (used + 4 + sizeof ELLIPSIS > sizeof line.text) {
            memcpy(line.text + used, ELLIPSIS, sizeof ELLIPSIS);
            break;
        }
        const size_t length = character_length(text);
        span shown = {text, length};
        if (length == 0) shown = span_of(REPLACEMENT);
        if ((unsigned char)*text < ' ' || *text == 0x7F) shown = span_of(" ");
        memcpy(line.text + used, shown.text, shown.length);
        used += shown.length;
        text += length ? length : 1;
    }
    return line;
}

double text_width(cairo_t *cr, text_role role, const char *text) {
    cairo_select_font_face(cr, "DejaVu Sans", CAIRO_FONT_SLANT_NORMAL, fonts[role].weight);
    cairo_set_font_size(cr, fonts[role].size);
    const text_line line = text_clean(text);
    cairo_text_extents_t extents;
    cairo_text_extents(cr, line.text, &extents);
    return extents.x_advance;
}

text_line text_fit(cairo_t *cr, text_role role, const char *text, double width) {
    const text_line whole = text_clean(text);
    text_line line = whole;
    size_t kept = strlen(whole.text);
    while (kept > 0 && text_width(cr, role, line.text) > width) {
        do kept--;
        while (kept > 0 && ((unsigned char)whole.text[kept] & 0xC0) == 0x80);
        snprintf(line.text, sizeof line.text, "%.*s" ELLIPSIS, (int)kept, whole.text);
    }
    return line;
}

void text_draw(cairo_t *cr, text_role role, const char *text, point at, text_align align) {
    const text_line line = text_clean(text);
    const double width = text_width(cr, role, line.text);
    cairo_set_source_rgb(cr, fonts[role].gray, fonts[role].gray, fonts[role].gray);
    cairo_move_to(cr, at.x - width * align / 2, at.y + fonts[role].size * CAPITAL_HEIGHT / 2);
    cairo_show_text(cr, line.text);
    cairo_new_path(cr);
}

void text_draw_upright(cairo_t *cr, text_role role, const char *text, point at) {
    cairo_save(cr);
    cairo_translate(cr, at.x, at.y);
    cairo_rotate(cr, -M_PI / 2);
    text_draw(cr, role, text, (point){0, 0}, TEXT_CENTER);
    cairo_restore(cr);
}
