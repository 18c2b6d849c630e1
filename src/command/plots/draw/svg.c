/* cairo names the glyphs of every drawing glyph0-1, glyph0-2 and so on, so a second drawing on a
 * page would be spelled with the first one's letters. Each id gets a hash of its drawing in front.
 * cairo writes text as outlines, so whatever looks like an id is one. */
#include "command/plots/draw/svg.h"

#include "command/plots/draw/text.h"

#include <inttypes.h>
#include <string.h>

/* FNV-1a. */
static uint64_t hash_of(const char *text) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001B3U;
    return hash;
}

static void write_escaped(FILE *out, const char *text) {
    const text_line line = text_clean(text);
    for (const char *c = line.text; *c; c++) {
        switch (*c) {
        case '<': fputs("&lt;", out); break;
        case '>': fputs("&gt;", out); break;
        case '&': fputs("&amp;", out); break;
        default: fputc(*c, out);
        }
    }
}

static void write_captions(FILE *out, const char *title, const char *const *descriptions) {
    if (title) {
        fputs("\n<title>", out);
        write_escaped(out, title);
        fputs("</title>", out);
    }
    fputs("\n<desc>", out);
    for (size_t i = 0; descriptions[i]; i++) {
        if (i > 0) fputs("; ", out);
        write_escaped(out, descriptions[i]);
    }
    fputs("</desc>", out);
}

/* The length of the syntax at `text` that leads up to an id, or 0. */
static size_t lead_to_id(const char *text) {
    static const char *const leads[] = {" id=\"", "href=\"#", "url(#"};
    for (size_t i = 0; i < sizeof leads / sizeof *leads; i++)
        if (*text == *leads[i] && strncmp(text, leads[i], strlen(leads[i])) == 0)
            return strlen(leads[i]);
    return 0;
}

static void write_with_own_ids(FILE *out, const char *body) {
    const uint64_t hash = hash_of(body) >> 24;
    const char *unwritten = body;
    for (const char *c = body; *c; c++) {
        const size_t lead = lead_to_id(c);
        if (lead == 0) continue;
        fwrite(unwritten, 1, (size_t)(c + lead - unwritten), out);
        fprintf(out, "p%010" PRIx64, hash);
        unwritten = c + lead;
    }
    fputs(unwritten, out);
}

bool svg_make_embeddable(picture *svg, const char *title, const char *const *descriptions) {
    picture copy = {0};
    FILE *out = open_memstream(&copy.bytes, &copy.size);
    if (!out) return false;
    const char *root = strstr(svg->bytes, "<svg");
    const char *root_end = strchr(root, '>');
    fwrite(root, 1, (size_t)(root_end - root), out);
    fputs(" role=\"img\">", out);
    write_captions(out, title, descriptions);
    write_with_own_ids(out, root_end + 1);
    const bool written = !ferror(out);
    const bool closed = fclose(out) == 0;
    picture_destroy(svg);
    *svg = copy;
    return written && closed;
}
