#include "command/job/html_report.h"

#include "command/job/plot.h"
#include "command/read/palette.h"
#include "command/report/table_page.h"
#include "command/runtime/library.h"
#include "library/os/command/file.h"

#include <stdlib.h>

/* Returns the block that `curve` points into, for free(), or NULL when memory runs out. */
static double *trace_sweep(const sweep *w, report_curve *curve) {
    double *k = malloc((2 * w->count + 1) * sizeof *k);
    if (!k || w->count == 0) return k;
    for (size_t i = 0; i < w->count; i++) {
        k[i] = (double)w->steps[i].k;
        k[w->count + i] = sweep_criterion(w, i).value;
    }
    const score_entry by = sweep_criterion(w, w->best);
    *curve = (report_curve){.score = by.name,
                            .lower_is_better = by.better < 0,
                            .chosen_is_best = sweep_has_best_score(w),
                            .count = w->count,
                            .chosen = w->best,
                            .k = k,
                            .values = k + w->count};
    return k;
}

bool html_report_curve(report_page *r, const sweep *w, io_error *error) {
    report_curve curve = {0};
    double *block = trace_sweep(w, &curve);
    if (!block) return io_fail(error, "out of memory");
    const bool written = w->count == 0 || report_curve_section(r, &curve, error);
    free(block);
    return written;
}

/* Returns the classes' names, for free(), or NULL when memory runs out. */
static const char **gather_truth(const job *j, report_truth *truth) {
    const labeling *l = &j->input.classes;
    size_t count = 0;
    for (size_t i = 0; i < l->count; i++)
        if (l->ids[i] >= (int64_t)count) count = (size_t)l->ids[i] + 1;
    const char **names = (const char **)calloc(count + 1, sizeof *names);
    if (!names || !l->source) return names;
    for (size_t id = 0; id < count; id++)
        names[id] = labeling_name(l, j->input.source, (int32_t)id);
    *truth = (report_truth){.source = l->is_file ? os_base_name(input_name(l->source)) : l->source,
                            .n = l->count,
                            .labels = j->result->labels,
                            .classes = l->ids,
                            .class_names = names,
                            .class_count = count,
                            .adjusted_rand = j->scores.agreement.adjusted_rand,
                            .purity = j->scores.agreement.purity};
    return names;
}

/* The page says how well the clusters stand apart, whether or not the scores were asked for. */
static bool find_silhouette(const job *j, double *silhouette, io_error *error) {
    enum { SAMPLE = 4000 }; /* enough for two digits */
    scores judged = j->scores;
    settings s = *j->settings;
    if (!s.given[OPTION_SAMPLE]) s.sample = SAMPLE;
    const bool wanted = !judged.internal.size && !j->method.has_own_distance && j->result->k > 1 &&
                        j->result->k <= REPORT_CLUSTERS && !table_image(j->input.source);
    if (wanted && !scores_measure(&judged, &j->input, j->result->labels, &s, j->ctx, error))
        return false;
    *silhouette = judged.internal.size ? judged.internal.silhouette : NAN;
    return true;
}

bool html_report_write(const job *j, io_error *error) {
    details *found = calloc(1, sizeof *found);
    report_curve curve = {0};
    report_truth truth = {0};
    double *block = trace_sweep(&j->sweep, &curve);
    const char **labels = plot_column_labels(&j->input);
    const char **classes = NULL;
    table_page t = {.settings = j->settings,
                    .input = &j->input,
                    .result = j->result,
                    .profile = &j->profile,
                    .details = found,
                    .name = short_name(&j->input),
                    .labels = labels,
                    .curve = j->sweep.count ? &curve : NULL,
                    .truth = j->input.classes.source ? &truth : NULL,
                    .is_picture = palette_applies(j->input.source, j->input.metric)};
    const bool written = ((found && block && labels) || io_fail(error, "out of memory")) &&
                         find_silhouette(j, &t.silhouette, error) &&
                         (t.is_picture || details_compute(found, &j->profile, j->result, error)) &&
                         ((classes = gather_truth(j, &truth)) || io_fail(error, "out of memory")) &&
                         table_page_write(&t, j->report, error);
    if (found) details_free(found);
    free(found);
    free(block);
    free((void *)labels);
    free((void *)classes);
    return written;
}
