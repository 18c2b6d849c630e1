/* What the plots show, judged by their pixels and their SVG. */
#include "check.h"
#include "command/job/plot.h"
#include "command/plots/chart.h"
#include "command/plots/draw/canvas.h"
#include "command/plots/scatter/cluster_plot.h"

#include <math.h>

enum { BLUE = 0x0072B2, ORANGE = 0xE69F00, VERMILION = 0xD55E00 };

static cairo_status_t read_bytes(void *stream, unsigned char *bytes, unsigned size) {
    return fread(bytes, 1, size, stream) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_READ_ERROR;
}

/* The pixels of exactly this color within 4 of a place, all in CSS pixels. */
static int count_near(const picture *png, uint32_t color, double x, double y) {
    FILE *stream = fmemopen(png->bytes, png->size, "rb");
    CHECK(stream);
    cairo_surface_t *bitmap = cairo_image_surface_create_from_png_stream(read_bytes, stream);
    fclose(stream);
    CHECK(cairo_surface_status(bitmap) == CAIRO_STATUS_SUCCESS);
    const uint32_t *pixels = (const void *)cairo_image_surface_get_data(bitmap);
    const int stride = cairo_image_surface_get_stride(bitmap) / 4;
    int count = 0;
    for (int v = (int)(2 * y) - 8; v <= (int)(2 * y) + 8; v++)
        for (int u = (int)(2 * x) - 8; u <= (int)(2 * x) + 8; u++)
            count += (pixels[v * stride + u] & 0xFFFFFF) == color;
    cairo_surface_destroy(bitmap);
    return count;
}

/* Where a share of the values' range lies, given a margin of 5% at each end. */
static double along(double start, double length, double share) {
    return start + length * (share + 0.05) / 1.1;
}

static int count_in_chart(const picture *png, uint32_t color, double x, double y) {
    return count_near(png, color, along(78, 540, x), along(32, 336, 1 - y));
}

static void test_chart(void) {
    const double x[] = {1, 10, 100, 1000, 10000};
    const double y[] = {0, 4, NAN, 4, 8};
    const double high[] = {NAN, 7, NAN, NAN, NAN};
    const chart_series series = {.name = "a", .n = 5, .x = x, .y = y, .low = y, .high = high};
    const chart_panel panel = {.x.logarithmic = true, .series = &series, .series_count = 1};
    picture png = {.format = PICTURE_PNG};
    io_error error;
    CHECK(chart_draw(&(chart){.panels = &panel, .panel_count = 1}, &png, &error));
    CHECK(count_in_chart(&png, BLUE, 0.75, 0.5) > 80);   /* a marker */
    CHECK(count_in_chart(&png, BLUE, 0.125, 0.25) > 10); /* the line */
    CHECK(count_in_chart(&png, BLUE, 0.25, 0.8) > 10);   /* the error bar */
    CHECK(count_in_chart(&png, BLUE, 0.5, 0.5) == 0);    /* the gap */
    picture_destroy(&png);
}

static void test_sweep(void) {

    const double values[] = {0.5, 0.9, 0.1};
    sweep_step steps[3];
    for (size_t i = 0; i < 3; i++)
        steps[i] = (sweep_step){
            .k = 2 + i, .scores.own = {"key", .name = "Score", .better = -1, .value = values[i]}};
    const sweep plot = {.steps = steps, .count = 3};
    picture image = {.format = PICTURE_PNG};
    io_error error;
    CHECK(sweep_draw(NULL, &plot, &image, &error));
    CHECK(count_in_chart(&image, VERMILION, 1.014, 0) > 10);
    CHECK(count_in_chart(&image, VERMILION, 0.514, 1) == 0);
    picture_destroy(&image);

    image.format = PICTURE_SVG;
    CHECK(sweep_draw(NULL, &plot, &image, &error));
    for (size_t i = 0; i < 3; i++)
        steps[i].scores.own =
            (score_entry){"key", .name = "</desc><b>&\xFF", .better = 1, .value = values[i]};
    picture other = {0};
    CHECK(sweep_draw(NULL, &plot, &other, &error));
    CHECK_CONTAINS(other.bytes, "<desc>&lt;/desc&gt;&lt;b&gt;&amp;\uFFFD; highest at k = 3</desc>");
    CHECK(strncmp(other.bytes, "<svg ", 5) == 0 && !strstr(other.bytes, "\"#glyph"));
    char prefix[12];
    snprintf(prefix, sizeof prefix, "%.11s", strstr(image.bytes, " id=\"") + 5);
    CHECK(!strstr(other.bytes, prefix));
    picture_destroy(&image);
    picture_destroy(&other);
}

/* A cluster of 20 rows lies on the diagonal, under one of 200,000 that covers the same places. */
static void test_small_cluster_stays_visible(void) {
    enum { N = 200020, PLACES = 20 };
    static float x[N][2];
    static int32_t labels[N];
    for (int i = 0; i < N; i++) {
        x[i][0] = (float)(i % PLACES);
        x[i][1] = i / PLACES % 2 ? 0 : x[i][0];
        labels[i] = i < PLACES;
    }
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = GLC_ENGINE_CPU;
    glc_context *ctx = NULL;
    CHECK(glc_context_create(&options, &ctx) == GLC_OK);
    cluster_plot plot = {.n = N, .d = 2, .k = 2, .labels = labels};
    const glc_matrix matrix = {.values = x, .n = N, .d = 2};
    CHECK(glc_data_from_matrix(ctx, &matrix, NULL, NULL, &plot.data) == GLC_OK);
    picture png = {.format = PICTURE_PNG};
    io_error error;
    CHECK(cluster_plot_draw(&plot, &png, &error));
    CHECK(count_near(&png, ORANGE, along(78, 600, 1), along(38, 480, 0)) > 20);
    CHECK(count_near(&png, BLUE, along(78, 600, 1), along(38, 480, 0)) == 0);
    CHECK(count_near(&png, ORANGE, along(78, 600, 1), along(38, 480, 1)) == 0);
    CHECK(count_near(&png, 0xFFFFFF, along(78, 600, 1), along(38, 480, 1)) < 17 * 17 - 8);
    picture_destroy(&png);

    labels[4] = 2;
    CHECK(!cluster_plot_draw(&plot, &png, &error));
    CHECK_CONTAINS(error.message, "row 5: its label is 2");
    glc_data_destroy(plot.data);
    glc_context_destroy(ctx);
}

int main(void) {
    test_chart();
    test_sweep();
    test_small_cluster_stays_visible();
    return 0;
}
