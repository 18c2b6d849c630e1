#include "command/commands/documents/fit.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"
#include "command/text/stored.h"

bool fit_check(const settings *s, io_error *error) {
    if (start_method(s) != GLC_INIT_GIVEN) return start_check(s, "documents", error);
    return io_fail_usage(
        error, "--init is '%s', but documents start from kmeans++, random or first", s->init);
}

bool fit_load(job *j, const collection *c, io_error *error) {
    const settings *s = j->settings;
    dataset *input = &j->input;
    input->rows = c->vectors.n;
    input->d = c->vectors.d;
    input->dropped = c->dropped;
    input->metric = GLC_METRIC_COSINE;
    const uint64_t k = s->k.is_range ? s->k.last : s->k.first;
    if (k > input->rows - input->dropped)
        return io_fail_usage(error, "%s: -k is %s, but there are only %s with a term",
                             input_name(input->path), grouped(k).text,
                             counted(input->rows - input->dropped, "document").text);
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.metric = GLC_METRIC_COSINE;
    if (j->model) {
        options.names = c->vocabulary.stems;
        options.note = input->note = stored_note(&c->language, &c->vocabulary, s->table.columns);
        if (!input->note) return io_fail(error, "out of memory");
    }
    /* The library would note the rows of zeros, which the collection has already named. */
    console_set_quiet(true);
    const glc_status status =
        glc_data_from_sparse(j->ctx, &c->vectors, NULL, &options, &input->data);
    console_set_quiet(s->quiet);
    return library_check(j->ctx, status, input->path, error);
}

bool fit_kmeans(const job *j, uint32_t k, glc_result **out, io_error *error) {
    const settings *s = j->settings;
    glc_kmeans_options options = start_kmeans_options(s, k, &j->start);
    if (options.init == GLC_INIT_FIRST && !s->given[OPTION_RESTARTS]) options.restarts = 1;
    return job_check(j, glc_kmeans(j->input.data, &options, out), error);
}
