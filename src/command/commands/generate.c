#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"
#include "command/write/array.h"
#include "command/write/path.h"
#include "library/os/command/file.h"

#include <errno.h>
#include <glcluster/generate.h>
#include <stdlib.h>

enum { PIECE_VALUES = 1 << 20 };

static const struct {
    uint64_t n, d, k;
} shapes[] = {
    [SHAPE_KDD] = {494021, 34, 23},       [SHAPE_NARROW] = {10000000, 8, 32},
    [SHAPE_PAPER] = {10000000, 28, 128},  [SHAPE_WIDE] = {16384, 2048, 128},
    [SHAPE_INDEX] = {1000000, 128, 1024},
};

typedef struct generator {
    glc_context *ctx;
    glc_generate_options options;
    array rows, labels; /* labels.out is NULL when they are not wanted */
    size_t piece_rows;
    float *row_piece;
    int32_t *label_piece;
    bool shows_progress;
} generator;

static void configure(generator *g, const settings *s) {
    glc_generate_options *options = &g->options;
    glc_generate_options_init(options, sizeof *options);
    uint64_t n = s->shape && !s->given[OPTION_N] ? shapes[s->shape].n : s->n;
    options->d = (size_t)(s->shape && !s->given[OPTION_D] ? shapes[s->shape].d : s->d);
    if (s->shape || s->given[OPTION_K])
        options->k = (uint32_t)(s->given[OPTION_K] ? s->k.first : shapes[s->shape].k);
    options->distribution = (glc_distribution)s->distribution;
    options->sigma = s->sigma;
    options->seed = s->seed;
    options->drift = s->drift;
    /* .npy must promise a count, so it promises the most that an array can have. */
    if (s->endless) n = PTRDIFF_MAX / sizeof(float) / options->d;
    g->rows = (array){NULL, ARRAY_FLOAT32, n, options->d, NULL, (unsigned)s->threads};
    g->labels = (array){NULL, ARRAY_INT32, n, 0, NULL, (unsigned)s->threads};
    g->piece_rows = PIECE_VALUES / options->d;
}

static bool make_piece(generator *g, uint64_t first, size_t count, io_error *error) {
    const glc_status status =
        glc_generate(g->ctx, &g->options, first, count, g->row_piece, g->label_piece);
    return library_check(g->ctx, status, NULL, error);
}

static bool write_pieces(generator *g, io_error *error) {
    const uint64_t n = g->rows.rows;
    const bool labelled = g->labels.out != NULL;
    if (!array_begin(&g->rows, error) || (labelled && !array_begin(&g->labels, error)))
        return false;
    for (uint64_t done = 0; done < n;) {
        const size_t count = n - done < g->piece_rows ? (size_t)(n - done) : g->piece_rows;
        if (!make_piece(g, done, count, error) ||
            !array_append(&g->rows, g->row_piece, count, error) ||
            (labelled && !array_append(&g->labels, g->label_piece, count, error)))
            return false;
        done += count;
        if (g->shows_progress)
            console_progress("writing", (double)done / (double)n, counted(done, "row").text);
    }
    console_clear_progress();
    return output_close(g->rows.out, error) && (!labelled || output_close(g->labels.out, error));
}

static void print_summary(const generator *g) {
    printf("Wrote %s of %s to %s: ", counted(g->rows.rows, "row").text,
           counted(g->options.d, "column").text, output_path(g->rows.out));
    if (g->options.distribution == GLC_DISTRIBUTION_UNIFORM)
        puts("uniform noise");
    else
        printf("%s, sigma %g\n", counted(g->options.k, "Gaussian cluster").text, g->options.sigma);
}

static bool check_options(const settings *s, io_error *error) {
    if (s->k.is_range) return io_fail_usage(error, "generate takes one -k, not a range");
    if (s->drift && s->distribution == GLC_DISTRIBUTION_UNIFORM)
        return io_fail_usage(error, "--drift moves the means of a mixture, and noise has none; "
                                    "leave out --drift or --distribution uniform");
    if (s->npy && path_has_extension(s->output, ".csv"))
        return io_fail_usage(
            error, "--npy contradicts the name of -o %s; end that name in .npy, or leave out --npy",
            s->output);
    if (s->endless && (s->given[OPTION_N] || s->labels))
        return io_fail_usage(error, "--endless cannot go with %s", s->labels ? "--labels" : "-n");
    const os_kind kind = os_argument_info(s->output, OS_STDOUT).kind;
    return !s->endless || (kind != OS_MISSING && kind != OS_PLAIN) ||
           io_fail_usage(error, "--endless would fill the disk; send it into a pipe, or give -n");
}

static bool write_all(generator *g, const settings *s, io_error *error) {
    /* The reader's leaving is the only way for an endless run to end. */
    return write_pieces(g, error) || (s->endless && errno == EPIPE);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    if (!check_options(s, error)) return false;
    generator g = {0};
    configure(&g, s);
    if (!array_plan(outputs, "-o", s->output, &g.rows.out, error) ||
        !array_plan(outputs, "--labels", s->labels, &g.labels.out, error))
        return false;
    if (s->npy) output_treat_as(g.rows.out, ".npy");
    /* On standard output the rows show the progress, or the command that reads them does. */
    const bool to_files = !output_set_stdout_user(outputs) && !s->endless;
    g.shows_progress = to_files;
    g.row_piece = malloc(PIECE_VALUES * sizeof *g.row_piece);
    g.label_piece = malloc(g.piece_rows * sizeof *g.label_piece);
    const bool ok = ((g.row_piece && g.label_piece) || io_fail(error, "out of memory")) &&
                    library_open(s, GLC_ENGINE_CPU, &g.ctx, error) && write_all(&g, s, error);
    if (ok && to_files && !s->quiet) print_summary(&g);
    glc_context_destroy(g.ctx);
    free(g.row_piece);
    free(g.label_piece);
    return ok;
}

/* clang-format off */
const command generate_command = {
    .name = "generate",
    .summary = "Make synthetic data with known clusters",
    .description = "Makes up rows with known clusters, for trying things out. The rows are "
        "float32 and shuffled, and the same options give the same rows on every machine. "
        "Memory use is constant.",
    .examples = EXAMPLES(
        {"Five tight clouds in the plane, with their true labels",
         "glcluster generate -n 10000 -k 5 --sigma 0.02 -o rows.csv --labels truth.csv"},
        {"A benchmark's shape, filled with noise",
         "glcluster generate --shape kdd --distribution uniform -o noise.npy"},
        {"Straight into a fit", "glcluster generate -n 10000 -d 8 -k 5 | glcluster kmeans - -k 5"},
        {"Feed a stream with clusters that move",
         "glcluster generate -n 50000 --drift 10000 --npy | glcluster stream - -k 8"}),
    .groups = GROUPS(
        OWN_GROUP("Data", OPTION_N, OPTION_D, OPTION_K, OPTION_DISTRIBUTION, OPTION_SIGMA,
                  OPTION_SHAPE, OPTION_DRIFT, OPTION_ENDLESS, OPTION_SEED),
        OWN_GROUP("Output", OPTION_OUTPUT, OPTION_NPY, OPTION_LABELS, OPTION_THREADS,
                  OPTION_QUIET)),
    .variants = VARIANTS(
        {OPTION_K,
         .help = "Make N clusters. By default there are 8, unless --shape says otherwise."},
        {OPTION_OUTPUT, .preset = "-",
         .help = "Write the rows to this .csv, .tsv or .npy file, or to standard output for -."},
        {OPTION_SHAPE,
         .help = "Take -n, -d and -k from a benchmark, unless you give them yourself. kdd has "
            "494,021 rows, 34 columns and 23 clusters. narrow has 10,000,000, 8 and 32. paper "
            "has 10,000,000, 28 and 128. wide has 16,384, 2,048 and 128. index has 1,000,000, "
            "128 and 1,024."},
        {OPTION_LABELS,
         .help = "Write each row's true cluster, counted from 0, to a .csv, .tsv or .npy file, "
            "or to standard output for -."}),
    .run = run,
};
