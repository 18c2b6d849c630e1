#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/dataset/start.h"
#include "command/runtime/library.h"
#include "command/write/extension.h"
#include "lab/lesson/lesson.h"
#include "library/os/command/process.h"

#include <stdlib.h>
#include <string.h>

/* A lesson's input, from a file or built in. All zero is closed. */
typedef struct material {
    glc_context *ctx;
    dataset input;
    start_file start;
    lesson_source source;
} material;

static bool check_needs_no_file(const settings *s, const option_group *group, io_error *error) {
    for (const option_id *id = group->members; *id; id++)
        if (s->given[*id]) return io_fail_usage(error, "%s needs a FILE", option_table[*id].flag);
    return true;
}

static bool check_usage(const settings *s, io_error *error) {
    if (s->k.is_range) return io_fail_usage(error, "a lesson has one k, so -k cannot be a range");
    if (strcmp(s->output, "-") == 0 && os_is_terminal(OS_STDOUT))
        return io_fail_usage(error, "explain writes a page; name it, as in -o lesson.html");
    if (start_method(s) == GLC_INIT_GIVEN)
        return s->operands[0] ? start_check_file(s, error)
                              : io_fail_usage(error, "--init %s needs a FILE", s->init);
    if (s->operands[0])
        return s->given[OPTION_K] ||
               io_fail_usage(error, "explain needs the number of clusters, as in -k 3");
    return check_needs_no_file(s, &input_options, error) &&
           check_needs_no_file(s, &text_options, error);
}

static bool check_k(uint64_t k, io_error *error) {
    return k <= LESSON_MAX_K ||
           io_fail_usage(error, "k is %s, and a lesson shows at most %d centers", grouped(k).text,
                         LESSON_MAX_K);
}

static bool load_file(const settings *s, material *m, const output_set *outputs, io_error *error) {
    const char *path = s->operands[0];
    if (!output_check_input(outputs, path, error) ||
        !dataset_open(&m->input, path, dataset_options(s), labeling_from(NULL, false, &s->table),
                      error))
        return false;
    if (m->input.d > LESSON_MAX_COLUMNS)
        return io_fail_usage(error, "%s has %s, and a lesson shows at most %d; try --columns 1-%d",
                             input_name(path), counted(m->input.d, "column").text,
                             LESSON_MAX_COLUMNS, LESSON_MAX_COLUMNS);
    if (!start_read(s, outputs, &m->input, &m->start, error) || !check_k(m->start.k, error) ||
        !library_open(s, GLC_ENGINE_RASTER, &m->ctx, error) ||
        !dataset_load(&m->input, s, m->ctx, error))
        return false;
    m->source.title = os_base_name(input_name(path));
    m->source.names = m->input.names;
    m->source.data = m->input.data;
    return true;
}

static bool load_example(const settings *s, material *m, io_error *error) {
    if (!library_open(s, GLC_ENGINE_RASTER, &m->ctx, error)) return false;
    const glc_status status = lesson_example(m->ctx, &m->source);
    m->input.data = m->source.data;
    return library_check(m->ctx, status, NULL, error);
}

static void set_fit(const settings *s, const start_file *start, glc_kmeans_options *fit) {
    if (s->given[OPTION_K]) fit->k = (uint32_t)s->k.first;
    if (start->values) fit->k = (uint32_t)start->k;
    fit->init = start_method(s);
    fit->start = start_centers(start);
    /* k-means++ would run through shaders that may be wrong, before the page could show it. */
    if (s->shaders && !s->given[OPTION_INIT] && fit->init == GLC_INIT_KMEANSPP)
        fit->init = GLC_INIT_RANDOM;
    fit->max_iter = (uint32_t)s->max_iter;
    if (s->given[OPTION_TOL]) fit->tol = s->tol;
    fit->seed = s->seed;
    fit->empty = (glc_empty)s->empty;
}

static void report(const settings *s, const lesson *made) {
    console_clear_progress();
    if (made->shown_rows < made->rows)
        console_notef("the lesson clusters a random sample of %s of the %s",
                      grouped(made->shown_rows).text, counted(made->rows, "row").text);
    if (made->cut_short)
        console_warningf("the run stops after %s, to keep the page under 5 MB",
                         counted(made->iterations, "iteration").text);
    if (!s->quiet && strcmp(s->output, "-") != 0)
        printf("Wrote %s: %s, %s, %s kB. Open it in a browser.\n", s->output,
               counted(made->shown_rows, "point").text, counted(made->iterations, "iteration").text,
               grouped(made->size / 1000).text);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    output *out = NULL;
    if (!check_usage(s, error) || !check_k(s->k.first, error) ||
        !extension_plan(outputs, "-o", s->output, ".html", &out, error))
        return false;
    material m = {0};
    lesson made = {0};
    glc_kmeans_options_init(&m.source.fit, sizeof m.source.fit);
    bool ok = s->operands[0] ? load_file(s, &m, outputs, error) : load_example(s, &m, error);
    set_fit(s, &m.start, &m.source.fit);
    ok = ok && lesson_make(&m.source, &made, error) &&
         output_write_whole(out, made.html, made.size, error);
    if (ok) report(s, &made);
    free(made.html);
    free(m.start.values);
    dataset_close(&m.input);
    glc_context_destroy(m.ctx);
    return ok;
}

/* clang-format off */
const command explain_command = {
    .name = "explain",
    .summary = "Record the raster engine at work, as a page to step through",
    .operand = "[FILE]",
    .description = "Shows how a GPU runs k-means with its depth and stencil tests. The command "
        "runs the raster engine, records every buffer after every draw, and writes one HTML "
        "page in which you can step through the run offline.\n\n"
        "Without FILE it uses a built-in example. It takes up to 32 centers and 512 columns, "
        "and it samples a large table so that the page stays under 5 MB.",
    .examples = EXAMPLES(
        {"A lesson on the built-in example", "glcluster explain -o lesson.html"},
        {"A lesson on your own data", "glcluster explain data.csv -k 3 -o lesson.html"},
        {"See which points 24-bit depth mislabels",
         "glcluster explain --profile 2007 -o lesson.html"}),
    .groups = GROUPS(
        OWN_GROUP("Lesson", OPTION_K, OPTION_INIT, OPTION_MAX_ITER, OPTION_TOL, OPTION_EMPTY,
                  OPTION_OUTPUT, OPTION_QUIET),
        &input_options, &text_options,
        OWN_GROUP("Running", OPTION_DEVICE, OPTION_CONTEXT, OPTION_PROFILE, OPTION_SHADERS,
                  OPTION_SEED)),
    .variants = VARIANTS(
        {OPTION_K,
         .help = "Make N clusters."},
        {OPTION_OUTPUT, .preset = "-",
         .help = "Write the page to this .html file, or to standard output for -."},
        {OPTION_INIT,
         .help = "Choose the starting centers. kmeans++ draws rows that lie well apart, random "
            "draws any rows, and first takes the first k distinct rows. A FILE holds one "
            "center on each row, and makes -k needless."},
        {OPTION_PROFILE,
         .help = "2007 runs within the limits of that year's hardware, whose 24-bit depth "
            "buffer may change some labels. modern uses today's hardware in full."}),
    .run = run,
};
