#include "command/job/summary_scores.h"

#include "command/base/numbers.h"

#include <math.h>

static phrase score_text(double value) {
    phrase out = {"-"};
    const bool plain = value == 0 || (fabs(value) >= 1e-3 && fabs(value) < 10);
    if (!isnan(value)) snprintf(out.text, sizeof out.text, plain ? "%.4f" : "%.6g", value);
    return out;
}

static void print_sampling(FILE *to, const scores *s) {
    const glc_scores *in = &s->internal;
    if (in->size && in->pairwise_rows > 0 && in->pairwise_rows < in->n)
        fprintf(to, "Silhouette and Dunn are from a sample of %s of %s; --sample all is exact.\n",
                grouped(in->pairwise_rows).text, counted(in->n, "row").text);
}

void summary_print_scores(FILE *to, const scores *s) {
    score_entry entries[SCORE_ENTRIES];
    const size_t count = scores_list(s, entries);
    if (count > 0) fputc('\n', to);
    for (const score_entry *e = entries; e < entries + count; e++)
        fprintf(to, "%-29s %12s  %s\n", e->name, score_text(e->value).text,
                isnan(e->value) ? "not defined, or not computed" : e->reading);
    print_sampling(to, s);
    if (s->agreement.size && s->internal.size && s->agreement.n < s->internal.n)
        fprintf(to, "The last three are over the %s with a class.\n",
                counted(s->agreement.n, "row").text);
}

void summary_print_unscored(FILE *to, const scores *s, size_t rows) {
    if (s->internal.size && s->internal.n < rows)
        fprintf(to, "The scores leave out %s without a cluster or a weight.\n",
                counted(rows - s->internal.n, "row").text);
}

void summary_print_sweep(FILE *to, const sweep *w) {
    score_entry entries[SCORE_ENTRIES];
    const size_t count = scores_list(&w->steps[0].scores, entries);
    const size_t internal = count - (w->steps[0].scores.agreement.size ? AGREEMENT_ENTRIES : 0);
    fprintf(to, "\n%5s", "k");
    for (size_t s = 0; s < count; s++)
        fprintf(to, " %*s", s < internal ? 12 : 7, entries[s].heading);
    for (size_t i = 0; i < w->count; i++) {
        scores_list(&w->steps[i].scores, entries);
        fprintf(to, "\n%5zu", w->steps[i].k);
        for (size_t s = 0; s < count; s++)
            fprintf(to, " %*s", s < internal ? 12 : 7, score_text(entries[s].value).text);
        if (i == w->best) fputs("  <", to);
        if (!w->steps[i].converged) fputs("  (not converged)", to);
    }
    const score_entry own = w->steps[0].scores.own;
    const score_entry by = sweep_criterion(w, w->best);
    fprintf(to,
            "\nLower is better for %s%sDavies-Bouldin, and inertia falls with k. For the rest, "
            "higher is.\n",
            own.better < 0 ? own.heading : "", own.better < 0 ? " and " : "");
    print_sampling(to, &w->steps[w->best].scores);
    fprintf(to, "k = %zu has ", w->steps[w->best].k);
    if (sweep_has_best_score(w))
        fprintf(to, "the %s %s. ", by.better < 0 ? "lowest" : "highest", by.name);
    else if (by.better < 0)
        fprintf(
            to,
            "the lowest %s, apart from what components gain by shrinking onto rounded values.\n",
            by.name);
    else
        fputs("nearly the highest silhouette, with a far higher Calinski-Harabasz score.\n", to);
    fputs("The result, and any files, are of that fit.\n", to);
}
