#include "command/write/image.h"

#include <png.h>
#include <stdlib.h>

enum { ALPHAS = 256, MOST_ENTRIES = PNG_MAX_PALETTE_LENGTH };

typedef struct encoder {
    const painting *painting;
    output *out;
    io_error *error;
    /* The pairs of color and alpha that occur, up to one more than a PNG's palette holds. */
    size_t entry_count;
    png_color entries[MOST_ENTRIES];
    png_byte alphas[MOST_ENTRIES];
    uint16_t *entry_of; /* for each pair, its entry plus one; 0 if it does not occur */
    int color_type;
    bool drops_profile;
    png_bytep row;
} encoder;

/* Transparent pixels borrow the first color, so that they add none. */
static size_t color_at(const painting *p, size_t x, size_t y) {
    const int32_t label = p->labels[y * p->source->width + x];
    return label < 0 ? 0 : (size_t)label;
}

static uint8_t alpha_at(const painting *p, size_t x, size_t y) {
    return image_alpha(p->source, image_pixel(p->source, x, y));
}

static size_t pair_at(const painting *p, size_t x, size_t y) {
    return alpha_at(p, x, y) * p->color_count + color_at(p, x, y);
}

/* Opaque colors come first, so that an opaque picture's indices are its clusters' numbers. */
static void list_entries(encoder *e) {
    const painting *p = e->painting;
    for (size_t y = 0; y < p->source->height; y++)
        for (size_t x = 0; x < p->source->width; x++) e->entry_of[pair_at(p, x, y)] = 1;
    for (size_t alpha = ALPHAS; alpha-- > 0;) {
        for (size_t c = 0; c < p->color_count; c++) {
            uint16_t *entry = &e->entry_of[alpha * p->color_count + c];
            if (!*entry) continue;
            if (e->entry_count++ == MOST_ENTRIES) return;
            *entry = (uint16_t)e->entry_count;
            const uint8_t *rgb = p->colors[c].rgb;
            e->entries[*entry - 1] = (png_color){rgb[0], rgb[1], rgb[2]};
            e->alphas[*entry - 1] = (png_byte)alpha;
        }
    }
}

static bool is_all_gray(const painting *p) {
    for (const palette_color *c = p->colors; c < p->colors + p->color_count; c++)
        if (c->rgb[0] != c->rgb[1] || c->rgb[0] != c->rgb[2]) return false;
    return true;
}

static bool is_profile(const color_chunk *c) {
    return strcmp(c->name, "iCCP") == 0;
}

/* PNG allows a profile of grays only in a picture of grays, which cannot be indexed. */
static void choose_color_type(encoder *e) {
    const image *im = e->painting->source;
    const bool is_gray = im->is_gray && is_all_gray(e->painting);
    bool must_be_gray = false;
    for (size_t i = 0; i < im->chunk_count; i++)
        must_be_gray |= is_gray && is_profile(&im->chunks[i]);
    e->drops_profile = im->is_gray && !is_gray;
    if (e->entry_count <= MOST_ENTRIES && !must_be_gray)
        e->color_type = PNG_COLOR_TYPE_PALETTE;
    else
        e->color_type = (is_gray ? 0 : PNG_COLOR_MASK_COLOR) |
                        (im->channels > IMAGE_ALPHA ? PNG_COLOR_MASK_ALPHA : 0);
}

static void fail(png_structp png, png_const_charp reason) {
    const encoder *e = png_get_error_ptr(png);
    io_fail(e->error, "cannot write %s: %s", output_path(e->out), reason);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void put_bytes(png_structp png, png_bytep bytes, size_t count) {
    const encoder *e = png_get_io_ptr(png);
    if (!output_write(e->out, bytes, count, e->error)) png_longjmp(png, 1);
}

static void skip_flush(png_structp png) {
    (void)png;
}

static void write_header(const encoder *e, png_structp png, png_infop info) {
    const image *im = e->painting->source;
    const bool is_indexed = e->color_type == PNG_COLOR_TYPE_PALETTE;
    int bits = 8;
    while (is_indexed && bits > 1 && e->entry_count <= (size_t)1 << bits / 2) bits /= 2;
    png_set_IHDR(png, info, (png_uint_32)im->width, (png_uint_32)im->height, bits, e->color_type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (is_indexed) png_set_PLTE(png, info, e->entries, (int)e->entry_count);
    if (is_indexed && e->alphas[e->entry_count - 1] < UINT8_MAX)
        png_set_tRNS(png, info, e->alphas, (int)e->entry_count, NULL);
    png_write_info_before_PLTE(png, info);
    for (const color_chunk *c = im->chunks; c < im->chunks + im->chunk_count; c++)
        if (!e->drops_profile || !is_profile(c))
            png_write_chunk(png, (png_const_bytep)c->name, c->data, c->size);
    png_write_info(png, info);
    png_set_packing(png);
}

static void fill_row(const encoder *e, size_t y) {
    const painting *p = e->painting;
    const size_t colors = e->color_type & PNG_COLOR_MASK_COLOR ? 3 : 1;
    png_bytep to = e->row;
    for (size_t x = 0; x < p->source->width; x++) {
        if (e->color_type == PNG_COLOR_TYPE_PALETTE) {
            *to++ = (png_byte)(e->entry_of[pair_at(p, x, y)] - 1);
            continue;
        }
        for (size_t c = 0; c < colors; c++) *to++ = p->colors[color_at(p, x, y)].rgb[c];
        if (e->color_type & PNG_COLOR_MASK_ALPHA) *to++ = alpha_at(p, x, y);
    }
}

static bool encode(encoder *e, png_structp png, png_infop info) {
    list_entries(e);
    choose_color_type(e);
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_write_fn(png, e, put_bytes, skip_flush);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE); /* best for few colors */
    write_header(e, png, info);
    for (size_t y = 0; y < e->painting->source->height; y++) {
        fill_row(e, y);
        png_write_row(png, e->row);
    }
    png_write_end(png, NULL);
    return true;
}

bool image_write(output *out, const painting *p, io_error *error) {
    encoder e = {.painting = p,
                 .out = out,
                 .error = error,
                 .entry_of = calloc(ALPHAS * p->color_count, sizeof *e.entry_of),
                 .row = calloc(p->source->width, IMAGE_ALPHA + 1)};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &e, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    const bool ok =
        info && e.entry_of && e.row
            ? output_open(out, error) && encode(&e, png, info) && output_close(out, error)
            : io_fail(error, "out of memory");
    png_destroy_write_struct(&png, &info);
    free(e.entry_of);
    free(e.row);
    return ok;
}
