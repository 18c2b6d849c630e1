#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/runtime/json.h"
#include "command/write/path.h"
#include "lab/papers/runner.h"
#include "lab/papers/sizes.h"
#include "lab/papers/verdict.h"
#include "lab/papers/write.h"
#include "library/os/caseless.h"
#include "library/os/command/file.h"

#include <stdlib.h>

/* Their own headers name their indices alike, so no file includes two. */
extern const paper cao2007, drobiazko2012, geduldig2014, jiang2014, survey2013;
static const paper *const papers[] = {&cao2007,   &drobiazko2012, &geduldig2014,
                                      &jiang2014, &survey2013,    NULL};

typedef struct report_files {
    char html_path[OS_PATH_MAX], csv_path[OS_PATH_MAX];
    output *html, *csv;
} report_files;

static const paper *find_paper(const char *name, io_error *error) {
    sentence known = {""};
    for (const paper *const *p = papers; *p; p++) {
        if (glc_strcasecmp((*p)->name, name) == 0) return *p;
        known = sentence_of("%s%s%s", known.text, p == papers ? "" : ", ", (*p)->name);
    }
    io_fail_usage(error, "unknown paper '%s'; expected %s", name, known.text);
    return NULL;
}

static bool check_figure(const paper *p, const settings *s, io_error *error) {
    if (!s->given[OPTION_FIGURE]) return true;
    sentence known = {""};
    for (const figure *f = p->figures; f->name; f++) {
        if (f->number == s->figure) return true;
        known = sentence_of("%s%s%u", known.text, f == p->figures ? "" : ", ", f->number);
    }
    return io_fail_usage(error, "--figure is %u, expected one of %s", (unsigned)s->figure,
                         known.text);
}

/* One figure gets a name of its own, so that it does not replace a whole report. */
static bool plan_files(const paper *p, const settings *s, output_set *outputs, report_files *files,
                       io_error *error) {
    const sentence usual = s->figure ? sentence_of("%s-figure%u.html", p->name, (unsigned)s->figure)
                                     : sentence_of("%s.html", p->name);
    const char *path = s->output ? s->output : usual.text;
    if (!path_has_extension(path, ".html"))
        return io_fail_usage(error, "-o is '%s', expected a name that ends in .html", path);
    const int length = snprintf(files->html_path, sizeof files->html_path, "%s", path);
    if (length >= OS_PATH_MAX) return io_fail_usage(error, "the name given to -o is too long");
    snprintf(files->csv_path, sizeof files->csv_path, "%.*s.csv", length - (int)strlen(".html"),
             path);
    return output_plan(outputs, "-o", files->html_path, &files->html, error) &&
           output_plan(outputs, "the CSV beside -o", files->csv_path, &files->csv, error) &&
           output_check_input(outputs, s->data, error);
}

static json_t *json_of_claim(const study *rerun, const figure *f, const claim *c) {
    const judgment j = judge(rerun, c);
    return JSON_OBJECT_OF(
        {"figure", json_of_count(f->number)}, {"claim", json_of_text(c->name)},
        {"verdict", json_of_text(verdict_names[j.verdict].key)}, {"value", json_of_real(j.value)},
        {"measured", json_of_text(j.ours.text)}, {"rule", json_of_text(j.rule.text)},
        {"evidence", json_of_text(j.evidence.text)}, {"meaning", json_of_text(j.meaning.text)},
        {"reason", json_of_text(j.reason.text)});
}

static json_t *json_of_study(const study *rerun, const report_files *files) {
    json_t *claims = json_array();
    for (const figure *f = rerun->paper->figures; f->name; f++)
        for (const claim *c = f->claims; c->name && study_shows(rerun, f); c++)
            claims = json_appended(claims, json_of_claim(rerun, f, c));
    const machine *m = &rerun->machine;
    return JSON_OBJECT_OF(
        {"paper", json_of_text(rerun->paper->name)}, {"quick", json_boolean(rerun->options.quick)},
        {"renderer", json_of_text(m->renderer.text)}, {"software", json_boolean(m->software)},
        {"cpu", json_of_text(m->processor.text)}, {"html", json_of_text(files->html_path)},
        {"csv", json_of_text(files->csv_path)}, {"claims", claims},
        {"seconds", JSON_OBJECT_OF({"total", json_of_real(rerun->seconds)})});
}

static bool print_outcome(const study *rerun, const settings *s, const report_files *files,
                          io_error *error) {
    for (const readings *r = rerun->readings; r < rerun->readings + MAX_EXPERIMENTS; r++)
        if (r->objection.text[0]) console_warning(r->objection.text);
    if (s->json) return json_print(json_of_study(rerun, files), error);
    if (s->markdown) {
        study_print_markdown(rerun, stdout);
    } else if (!s->quiet) {
        study_print_claims(rerun, stdout);
        printf("Wrote %s and %s in %.0f s.\n", files->html_path, files->csv_path, rerun->seconds);
    }
    return true;
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    static report_files files; /* the outputs keep its names until they are committed */
    if (s->json && s->markdown)
        return io_fail_usage(error, "--json and --markdown would both write standard output");
    const paper *p = find_paper(s->operands[0], error);
    if (!p || !check_figure(p, s, error) || !plan_files(p, s, outputs, &files, error)) return false;
    if (s->data && !p->load)
        return io_fail_usage(error, "%s makes its own data, so leave out --data", p->name);
    study *rerun = study_create(p, s);
    if (!rerun) return io_fail(error, "out of memory");
    const bool measured = study_resize(rerun, error) && study_run(rerun, error);
    console_clear_progress();
    const bool ok = measured && study_write_csv(rerun, files.csv, error) &&
                    study_write_html(rerun, files.html, error) &&
                    print_outcome(rerun, s, &files, error);
    free(rerun);
    return ok;
}

/* clang-format off */
const command reproduce_command = {
    .name = "reproduce",
    .summary = "Rerun a paper's experiments and judge its claims",
    .operand = "PAPER",
    .description = "Repeats the experiments of a paper on this machine. It writes one HTML "
        "page with the plots and a verdict on each of the paper's claims, and a CSV file of "
        "every measurement. PAPER is one of these five names.\n\n"
        "cao2007 is Cao and Zhou's Fast clustering of data streams using graphics processors, "
        "Figures 6 to 15. Some of its figures need --data.\n\n"
        "drobiazko2012 is Drobiazko and Oberemchuk's hybrid k-means and its cost model, in up "
        "to 30,000 dimensions. It needs OpenGL 4.3 or ES 3.1.\n\n"
        "geduldig2014 is Geduldig's cosine k-means, with its update strategies and memory "
        "layouts. It needs OpenGL 4.3 or ES 3.1.\n\n"
        "jiang2014 is Jiang, Qian and Chen's window joins, whose Table 1 counts as Figure 1. "
        "It needs OpenGL 4.3.\n\n"
        "survey2013 sets each system in Cetin and Haciomeroglu's survey beside a plain loop on "
        "the processor, and follows k-means from 2004 to today. It needs OpenGL 4.3.",
    .examples = EXAMPLES(
        {"A first look, even without a GPU", "glcluster reproduce cao2007 --quick"},
        {"Every figure, at the paper's sizes",
         "glcluster reproduce cao2007 --data kddcup.data_10_percent.gz"},
        {"One figure", "glcluster reproduce cao2007 --figure 9 -o by-k.html"},
        {"One figure at sizes of your own",
         "glcluster reproduce cao2007 --figure 9 --sweep K=4,16,64 -n 5000 -d 16"},
        {"Which way of updating centers suits this GPU?",
         "glcluster reproduce geduldig2014 --figure 1"}),
    .groups = GROUPS(
        OWN_GROUP("Experiments", OPTION_DATA, OPTION_FIGURE, OPTION_QUICK, OPTION_BUDGET,
                  OPTION_SEED),
        OWN_GROUP("Sizes", OPTION_SWEEP, OPTION_N, OPTION_D, OPTION_K),
        OWN_GROUP("Running", OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS, OPTION_SHADERS),
        OWN_GROUP("Output", OPTION_OUTPUT, OPTION_MARKDOWN, OPTION_JSON, OPTION_QUIET)),
    .variants = VARIANTS(
        {OPTION_N, NO_PRESET,
         .help = "Use N rows in the figures that keep the number of rows fixed."},
        {OPTION_D, NO_PRESET,
         .help = "Use N columns in the figures that keep the number of columns fixed."},
        {OPTION_K,
         .help = "Use N clusters in the figures that keep the number of clusters fixed."},
        {OPTION_OUTPUT,
         .help = "Write the page to this .html file, and the measurements to a .csv file "
            "beside it. By default both are named after the paper."}),
    .run = run,
};
