/* The arithmetic behind the plots: ticks, cleaned text and principal components. */
#include "check.h"
#include "command/plots/draw/axis.h"
#include "command/plots/draw/text.h"
#include "command/plots/scatter/components.h"

static void check_ticks(chart_axis options, double low, double high, const char *expected) {
    axis a;
    axis_plan(&a, &options, (interval){low, high}, 300, false);
    char found[1024] = "";
    size_t used = 0;
    for (size_t i = 0; i < a.tick_count; i++) {
        const double fraction = axis_fraction(&a, a.ticks[i].value);
        CHECK(fraction >= -1e-9 && fraction <= 1 + 1e-9);
        if (*a.ticks[i].label)
            used += (size_t)snprintf(found + used, sizeof found - used, "%s ", a.ticks[i].label);
    }
    snprintf(found + used, sizeof found - used, "|%s", a.suffix);
    check_at(strcmp(found, expected) == 0, __FILE__, __LINE__, expected, found);
}

static void test_ticks(void) {
    const chart_axis linear = {0};
    const chart_axis logarithmic = {.logarithmic = true};
    check_ticks(linear, 0, 1, "0.0 0.2 0.4 0.6 0.8 1.0 |");
    check_ticks(linear, -6, 6, "−6 −4 −2 0 2 4 6 |");
    check_ticks(linear, 1700000000, 1700000100, "0 20 40 60 80 100 | − 1700000000");
    check_ticks(linear, 0, 5e-25, "0 1 2 3 4 5 | (×10⁻²⁵)");
    check_ticks(linear, 7, 7, "6.4 6.6 6.8 7.0 7.2 7.4 7.6 |");
    check_ticks((chart_axis){.integers = true}, 2, 3, "2 3 |");
    check_ticks(logarithmic, 1, 1000, "1 2 5 10 20 50 100 200 500 1000 |");
    check_ticks(logarithmic, 1e-6, 0.1, "10⁻⁶ 10⁻⁵ 10⁻⁴ 10⁻³ 10⁻² 10⁻¹ |");
}

static void test_cleaning(void) {
    const text_line line = text_clean("é\n\xFF\xEF\xBF\xBF\xE2\x82");
    CHECK(strcmp(line.text, "é \uFFFD\uFFFD\uFFFD\uFFFD\uFFFD\uFFFD") == 0);
    const phrase count = grouped(1234567);
    CHECK(strcmp(count.text, "1,234,567") == 0);
}

/* Rows at 50 +- 3 (0.6, 0.8, 0) +- 2 (0.8, -0.6, 0) +- (0, 0, 1), in all eight combinations. */
static void test_components(glc_context *ctx, size_t n, size_t d, double unit, double tolerance) {
    double *x = calloc(n * d, sizeof *x);
    CHECK(x);
    for (size_t i = 0; i < n; i++) {
        const double a = i & 1 ? 3 : -3;
        const double b = i & 2 ? 2 : -2;
        x[i * d] = unit * (50 + 0.6 * a + 0.8 * b);
        x[i * d + 1] = unit * (50 + 0.8 * a - 0.6 * b);
        x[i * d + d - 1] = unit * (i & 4 ? 51 : 49);
    }
    glc_data *data = NULL;
    const glc_matrix matrix = {.values = x, .n = n, .d = d, .type = GLC_FLOAT64};
    CHECK(glc_data_from_matrix(ctx, &matrix, NULL, NULL, &data) == GLC_OK);
    components pc;
    io_error error;
    CHECK(components_find(data, n, d, &pc, &error));
    CHECK(fabs(pc.spread / unit - sqrt(14)) < 1e-4);
    const point last = components_project(&pc, x + (n - 1) * d);
    CHECK(fabs(last.x / unit - 3) < tolerance && fabs(last.y / unit - 2) < tolerance);
    components_destroy(&pc);
    glc_data_destroy(data);
    free(x);
}

int main(void) {
    test_ticks();
    test_cleaning();
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = GLC_ENGINE_CPU;
    glc_context *ctx = NULL;
    CHECK(glc_context_create(&options, &ctx) == GLC_OK);
    test_components(ctx, 8, 3, 1, 1e-4);
    test_components(ctx, 8, 3, 1e-25, 1e-4);
    test_components(ctx, 800000, 3, 1, 0.02);  /* sampled */
    test_components(ctx, 160, 30000, 1, 1e-4); /* sampled, then refined */
    glc_context_destroy(ctx);
    return 0;
}
