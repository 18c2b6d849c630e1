#include "command/plots/draw/text.h"

#include "command/base/unicode.h"

#include <math.h>
#include <stdint.h>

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

size_t text_character_length(const char *text) {
    const unsigned char lead = (unsigned char)*text;
    if (lead < 0x80) return 1;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (strnlen(text, length) < length || !unicode_is_valid((span){text, length})) return 0;
    uint32_t code = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) code = code << 6 | ((unsigned char)text[i] & 0x3FU);
    const bool noncharacter = (code & 0xFFFE) == 0xFFFE || (code >= 0xFDD0 && code <= 0xFDEF);
    return code > 0x10FFFF || noncharacter ? 0 : length;
}

text_line text_clean(const char *text) {
    text_line line = {{0}};
    size_t used = 0;
    while (text && *text) {
        if (used + 4 + sizeof ELLIPSIS > sizeof line.text) {
            memcpy(line.text + used, ELLIPSIS, sizeof ELLIPSIS);
            break;
        }
        const size_t length = text_character_length(text);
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

text_line text_of_count(size_t count) {
    char digits[24];
    const int length = snprintf(digits, sizeof digits, "%zu", count);
    text_line line = {{0}};
    char *end = line.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) *end++ = ',';
        *end++ = digits[i];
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
