#include "command/arguments/command.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/commands/documents/fit.h"
#include "command/commands/documents/labels.h"
#include "command/commands/documents/report.h"
#include "command/commands/documents/vectorize.h"
#include "command/dataset/model_file.h"
#include "command/runtime/library.h"
#include "command/write/array.h"
#include "command/write/extension.h"

#include <stdlib.h>

typedef struct run_state {
    job job;
    collection documents;
    reference icf;
    output *reference_file; /* NULL when not asked for */
} run_state;

static bool only_saves_reference(const settings *s) {
    return s->save_reference && !s->given[OPTION_K] && !s->labels && !s->centers && !s->model &&
           !s->plot && !s->annotate && !s->report && !s->json;
}

static bool plan(run_state *r, io_error *error) {
    job *j = &r->job;
    const settings *s = j->settings;
    j->input.path = s->operands[0];
    j->input.classes = labeling_from(s->truth, false, &s->table);
    return fit_check(s, !only_saves_reference(s), error) &&
           extension_plan(j->outputs, "--save-reference", s->save_reference, ".json",
                          &r->reference_file, error) &&
           job_plan(j, &j->input.classes, error) && vectorize_check(s, j->outputs, &r->icf, error);
}

static bool open_engine(job *j, io_error *error) {
    const settings *s = j->settings;
    const double start = console_clock();
    const bool opened = library_open(s, (glc_engine)s->engine, &j->ctx, error);
    j->setup_seconds = console_clock() - start;
    return opened;
}

static bool write_reference(output *out, const collection *c, io_error *error) {
    char *text = reference_text(&c->bags);
    if (!text) return io_fail(error, "cannot write %s: out of memory", output_path(out));
    const bool written = output_write_whole(out, text, strlen(text), error);
    free(text);
    return written;
}

static bool count_terms(run_state *r, io_error *error) {
    job *j = &r->job;
    collection *c = &r->documents;
    corpus_options options = collection_options(j->settings, &j->input.classes);
    options.table.rewindable = j->annotated || j->report || j->settings->json;
    return collection_open(c, j->input.path, j->settings, &options, &j->input.classes, error) &&
           collection_read(c, &j->input.classes, error) &&
           vectorize_choose_language(c, j->settings, &r->icf, error) &&
           collection_count(c, j->outputs, &j->input.classes, error) &&
           (!r->reference_file || write_reference(r->reference_file, c, error));
}

static bool save_reference(run_state *r, io_error *error) {
    if (!count_terms(r, error)) return false;
    const bags *b = &r->documents.bags;
    console_notef("%s: saved %s of %s", r->job.settings->save_reference,
                  counted(b->stems.count, "term").text, counted(bags_filled(b), "document").text);
    return true;
}

static bool load(run_state *r, io_error *error) {
    const double start = console_clock();
    const bool loaded = count_terms(r, error) &&
                        vectorize(&r->documents, r->job.settings, &r->icf, error) &&
                        fit_load(&r->job, &r->documents, error);
    r->job.read_seconds = console_clock() - start;
    return loaded;
}

static bool write_files(const job *j, collection *c, io_error *error) {
    const glc_result *r = j->result;
    const array centers = {j->centers, ARRAY_FLOAT64,       r->k,
                           r->d,       c->vocabulary.words, c->bags.threads};
    console_clear_progress();
    return labels_write(j->labels, j->annotated, &c->corpus, r->labels, error) &&
           (!j->centers || array_write(&centers, r->centers, error)) &&
           (!j->model || model_file_write(j->model, j->result->model, error));
}

static bool cluster(run_state *r, io_error *error) {
    job *j = &r->job;
    collection *c = &r->documents;
    return open_engine(j, error) && load(r, error) && fit_topics(j, c, error) &&
           write_files(j, c, error) && report_topics(j, c, error);
}

static bool run(const settings *s, output_set *outputs, io_error *error) {
    run_state r = {.job = {.settings = s, .outputs = outputs}};
    const bool ok = plan(&r, error) &&
                    (only_saves_reference(s) ? save_reference(&r, error) : cluster(&r, error));
    job_close(&r.job);
    collection_close(&r.documents);
    reference_free(&r.icf);
    return ok;
}

static const choice methods[] = {{"kmeans", TOPICS_BY_KMEANS}, {"flock", TOPICS_BY_FLOCKING}, {0}};

/* clang-format off */
const command documents_command = {
    .name = "documents",
    .summary = "Find k topics in a collection of texts",
    .operand = "PATH",
    .description = "Finds k topics in a collection of texts, and prints each topic's size, its "
        "terms and its most typical documents. The words are weighted by tf-idf, and the "
        "documents are clustered by cosine k-means.\n\n"
        "PATH is a folder of text files, a CSV or ARFF table, JSON Lines, or a file with one "
        "document on each line. A file may be gzipped, and - is standard input.",
    .examples = EXAMPLES(
        {"Three topics in a folder of text files", "glcluster documents articles -k 3"},
        {"Save each document's topic, and check them against the subfolders",
         "glcluster documents articles -k 3 --labels topics.csv --truth folder"},
        {"Two columns of a table, without some words that say nothing here",
         "glcluster documents posts.csv -k 3 --columns title,body --without hi,thanks"},
        {"The table again, with each row's topic in a cluster column",
         "glcluster documents posts.csv -k 3 --annotate topics.csv"},
        {"A page for a colleague", "glcluster documents articles -k 3 --report topics.html"},
        {"Not sure how many? Compare 2 to 5", "glcluster documents articles -k 2:5"},
        {"Let the documents flock, and draw where they end",
         "glcluster documents articles -k 3 --method flock --plot flocks.png"},
        {"Save the topics and the vocabulary",
         "glcluster documents articles -k 3 --model news.model"},
        {"Label new documents with them", "glcluster predict news.model posts.csv"},
        {"Count the terms of a reference corpus",
         "glcluster documents articles --save-reference counts.json"},
        {"Weight the terms by that corpus (TF-ICF)", "glcluster documents posts.csv -k 3 --reference counts.json"}),
    .groups = GROUPS(
        OWN_GROUP("Fit", OPTION_K, OPTION_METHOD, OPTION_INIT, OPTION_RESTARTS, OPTION_CHOOSE,
                  OPTION_MAX_ITER, OPTION_TOL, OPTION_EMPTY, OPTION_UPDATE, OPTION_STEPS),
        OWN_GROUP("Terms", OPTION_LANGUAGE, OPTION_NO_STEM, OPTION_STOP_WORDS, OPTION_WITHOUT,
                  OPTION_MIN_DF, OPTION_MAX_DF, OPTION_MAX_TERMS, OPTION_WEIGHTING,
                  OPTION_REFERENCE),
        OWN_GROUP("Output", OPTION_TOP, OPTION_TYPICAL, OPTION_LABELS, OPTION_ANNOTATE,
                  OPTION_CENTERS, OPTION_MODEL, OPTION_PLOT, OPTION_REPORT, OPTION_SAVE_REFERENCE,
                  OPTION_JSON, OPTION_QUIET),
        &score_options,
        OWN_GROUP("Input", OPTION_COLUMNS, OPTION_ID, OPTION_IGNORE,
                  OPTION_SEPARATOR, OPTION_HEADER, OPTION_SKIP, OPTION_QUOTE, OPTION_ENCODING),
        OWN_GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS,
                  OPTION_MEMORY, OPTION_SHADERS, OPTION_SEED)),
    .variants = VARIANTS(
        {OPTION_METHOD, .choices = methods, .preset = "kmeans",
         .help = "kmeans finds the topics by cosine k-means. flock lets up to 20,000 documents "
            "fly like birds, so that similar ones gather."},
        {OPTION_ANNOTATE,
         .help = "Write the input again with each document's topic. A table gets a cluster "
            "column, and JSON Lines get a cluster field. For a folder each file's name is "
            "written, and for plain lines each line's text."},
        {OPTION_IGNORE,
         .help = "Keep these columns or JSON fields out of --report and --json. If you give "
            "--columns, every column that no option names is kept out."},
        {OPTION_RESTARTS, .preset = "10"},
        {OPTION_ENGINE, .preset = "fastest"},
        {OPTION_COLUMNS,
         .help = "Read a document's text from these columns or JSON fields, given by name or "
            "by number from 1. By default the one called text is read, or else the longest."},
        {OPTION_K,
         .help = "Find N topics. A range such as 2:12 tries each number, compares the scores "
            "and keeps the best."},
        {OPTION_LABELS,
         .help = "Write each document's name and its topic, counted from 0, to a .csv or .tsv "
            "file, or to standard output for -. A .npy file gets the topics alone."},
        {OPTION_CENTERS,
         .help = "Write each topic's center, at length 1, to a .csv, .tsv or .npy file, with a "
            "column for each term."},
        {OPTION_MODEL,
         .help = "Save the topics and the vocabulary in this file, so that 'glcluster predict' "
            "can label new documents."},
        {OPTION_TRUTH,
         .help = "Score the topics against known classes. Give a column or field, or a file "
            "with one class for each document. For a folder, the word folder takes the classes "
            "from its subfolders."},
        {OPTION_PLOT,
         .help = "Draw the documents in a .svg or .png file, with similar ones close together. "
            "For a range of k, the scores are drawn instead."}),
    .run = run,
};
