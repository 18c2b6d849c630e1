#include "command/plots/draw/canvas.h"

#include "command/plots/draw/svg.h"

#include <cairo-svg.h>
#include <fontconfig/fontconfig.h>
#include <stdlib.h>

bool canvas_out_of_memory(io_error *error) {
    return io_fail(error, "out of memory while drawing the plot");
}

static cairo_status_t append(void *stream, const unsigned char *bytes, unsigned size) {
    return fwrite(bytes, 1, size, stream) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_NO_MEMORY;
}

/* fontconfig links its tables by offsets, which leak checkers cannot follow. */
static void release_font_caches(void) {
    cairo_debug_reset_static_data();
    FcFini();
}

static cairo_surface_t *create_surface(const canvas *page, double width, double height) {
    if (page->format == PICTURE_SVG) {
        cairo_surface_t *svg =
            cairo_svg_surface_create_for_stream(append, page->stream, width, height);
        cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PX);
        return svg;
    }
    cairo_surface_t *bitmap = cairo_image_surface_create(
        CAIRO_FORMAT_RGB24, (int)width * CANVAS_DENSITY, (int)height * CANVAS_DENSITY);
    cairo_surface_set_device_scale(bitmap, CANVAS_DENSITY, CANVAS_DENSITY);
    return bitmap;
}

/* Without hinting, text has the same layout in both formats and on any desktop. */
static void use_plain_outlines(cairo_t *cr) {
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cr, options);
    cairo_font_options_destroy(options);
}

bool canvas_open(canvas *page, picture_format format, double width, double height,
                 io_error *error) {
    static bool release_planned;
    if (!release_planned) release_planned = atexit(release_font_caches) == 0;

    *page = (canvas){.format = format};
    page->stream = open_memstream(&page->drawn.bytes, &page->drawn.size);
    if (!page->stream) return canvas_out_of_memory(error);
    cairo_surface_t *surface = create_surface(page, width, height);
    page->cr = cairo_create(surface);
    cairo_surface_destroy(surface);
    use_plain_outlines(page->cr);
    cairo_set_line_join(page->cr, CAIRO_LINE_JOIN_ROUND);
    cairo_set_source_rgb(page->cr, 1, 1, 1);
    cairo_paint(page->cr);
    return true;
}

static cairo_status_t encode(const canvas *page) {
    if (cairo_status(page->cr) != CAIRO_STATUS_SUCCESS) return cairo_status(page->cr);
    cairo_surface_t *surface = cairo_get_target(page->cr);
    if (page->format == PICTURE_PNG)
        return cairo_surface_write_to_png_stream(surface, append, page->stream);
    cairo_surface_finish(surface);
    return cairo_surface_status(surface);
}

bool canvas_close(canvas *page, const char *title, const char *const *descriptions, picture *out,
                  io_error *error) {
    cairo_status_t status = encode(page);
    cairo_destroy(page->cr);
    if (fclose(page->stream) != 0) status = CAIRO_STATUS_NO_MEMORY;
    if (status == CAIRO_STATUS_SUCCESS && page->format == PICTURE_SVG &&
        !svg_make_embeddable(&page->drawn, title, descriptions))
        status = CAIRO_STATUS_NO_MEMORY;
    if (status != CAIRO_STATUS_SUCCESS) {
        picture_destroy(&page->drawn);
        return io_fail(error, "cannot draw the plot: %s", cairo_status_to_string(status));
    }
    *out = page->drawn;
    return true;
}
