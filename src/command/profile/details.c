#include "command/profile/details.h"

#include "command/profile/wording.h"

#include <math.h>

enum { MOST_TALLIES = 2 * DETAIL_COLUMNS }; /* some will turn out to be names */

typedef struct text_column {
    size_t index; /* in the file */
    mix_tally tally;
} text_column;

typedef struct gathering {
    details *out;
    const profile *profile;
    int *groups;       /* for each cluster, its place in `out->clusters` or -1 */
    double *relevance; /* for each feature, how far it sets any of those apart */
    sampler *sampler;
    example_finder finder;
    size_t cell_columns[DETAIL_COLUMNS];
    text_column texts[MOST_TALLIES];
    size_t text_count;
} gathering;

void details_choose_clusters(details *d, size_t k, const uint64_t *sizes) {
    for (size_t c = 0; c < k; c++) {
        if (d->cluster_count == DETAIL_CLUSTERS) {
            size_t least = 0;
            for (size_t g = 1; g < DETAIL_CLUSTERS; g++)
                if (sizes[d->clusters[g]] <= sizes[d->clusters[least]]) least = g;
            if (sizes[c] <= sizes[d->clusters[least]]) continue;
            memmove(d->clusters + least, d->clusters + least + 1,
                    (--d->cluster_count - least) * sizeof *d->clusters);
        }
        d->clusters[d->cluster_count++] = c;
    }
}

size_t details_group_of(const details *d, size_t cluster) {
    size_t group = 0;
    while (group < d->cluster_count && d->clusters[group] != cluster) group++;
    return group;
}

bool details_count_cell(const details *d, mix_tally *t, span cell, int32_t label, io_error *error) {
    if (label < 0) return true;
    const size_t group = details_group_of(d, (size_t)label);
    if (cell.length > MIX_CELL_BYTES) cell.length = MIX_CELL_BYTES;
    t->groups = d->cluster_count;
    return mix_tally_add(t, cell, group < d->cluster_count ? (int)group : -1, 1, error);
}

bool details_add_mix(details *d, const mix_tally *t, const char *name, io_error *error) {
    if (!mix_tally_is_mix(t)) return true;
    if (d->mix_count < DETAIL_COLUMNS)
        return mix_tally_finish(t, name, &d->mixes[d->mix_count++], error);
    d->mixes_omitted++;
    return true;
}

static void choose_clusters(gathering *g) {
    details_choose_clusters(g->out, g->profile->k, g->profile->sizes);
    for (size_t c = 0; c < g->profile->k; c++) g->groups[c] = -1;
    for (size_t i = 0; i < g->out->cluster_count; i++) g->groups[g->out->clusters[i]] = (int)i;
}

/* The clusters' first traits come before their second ones, and all before other columns. */
static void rate_features(gathering *g) {
    const profile *p = g->profile;
    for (size_t i = 0; i < g->out->cluster_count; i++) {
        const size_t cluster = g->out->clusters[i];
        for (size_t j = 0; j < p->d; j++) {
            const double effect = fabs(profile_compare(p, cluster, j).effect);
            g->relevance[j] = fmax(g->relevance[j], effect / (1 + effect));
        }
        const cluster_profile c = profile_of_cluster(p, cluster);
        for (size_t t = 0; t < c.trait_count; t++) {
            double *relevance = &g->relevance[c.traits[t].feature];
            *relevance = fmax(*relevance, (double)(PROFILE_TRAITS - t));
        }
    }
}

/* Writes, in ascending order, the places of the highest scores, and returns how many. A negative
 * score is never chosen, nor counted in `*omitted`. The scores are spent. */
static size_t choose_highest(double *scores, size_t n, size_t chosen[static DETAIL_COLUMNS],
                             size_t *omitted) {
    for (size_t round = 0; round < DETAIL_COLUMNS && n > 0; round++) {
        size_t best = 0;
        for (size_t i = 1; i < n; i++)
            if (scores[i] > scores[best]) best = i;
        if (scores[best] >= 0) scores[best] = -INFINITY;
    }
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        if (isinf(scores[i])) chosen[count++] = i;
        *omitted += scores[i] >= 0;
    }
    return count;
}

static void choose_distributions(gathering *g, double *scores) {
    const profile *p = g->profile;
    details *out = g->out;
    for (size_t j = 0; j < p->d; j++)
        scores[j] = table_feature_value(p->input->source, j) ? -1 : g->relevance[j];
    size_t features[DETAIL_COLUMNS];
    out->distribution_count = choose_highest(scores, p->d, features, &out->distributions_omitted);
    for (size_t i = 0; i < out->distribution_count; i++)
        out->distributions[i].feature = features[i];
}

/* The first few columns that were left out go in whatever else does, since they name the row. */
static bool choose_cells(gathering *g, double *scores, io_error *error) {
    const profile *p = g->profile;
    const dataset *input = p->input;
    details *out = g->out;
    const size_t width = p->sample ? p->d : table_column_count(input->source);
    for (size_t i = 0, naming = 0; i < width; i++) {
        scores[i] = 0;
        if (p->sample || input->used[i]) continue;
        if (table_column_is_ignored(input->source, i))
            scores[i] = -1;
        else if (naming++ < DETAIL_COLUMNS / 4)
            scores[i] = PROFILE_TRAITS + 1;
    }
    for (size_t j = 0; j < p->d; j++) {
        double *score = &scores[p->sample ? j : input->numbers[j] - 1];
        *score = fmax(*score, g->relevance[j]);
    }
    out->cell_count = choose_highest(scores, width, g->cell_columns, &out->cells_omitted);
    for (size_t i = 0; i < out->cell_count; i++) {
        char number[24];
        const size_t at = g->cell_columns[i];
        const char *name = p->sample ? input->names[at] : dataset_column_name(input, at, number);
        out->cell_names[i] = excerpt_copy(span_of(name));
        if (!out->cell_names[i]) return io_fail(error, "out of memory");
    }
    return true;
}

static void choose_texts(gathering *g) {
    const dataset *input = g->profile->input;
    for (size_t i = 0; !g->profile->sample && i < table_column_count(input->source); i++) {
        if (input->used[i] || !table_column_is_text(input->source, i)) continue;
        if (g->text_count < MOST_TALLIES)
            g->texts[g->text_count++] = (text_column){i, {.groups = g->out->cluster_count}};
        else
            g->out->mixes_omitted++;
    }
}

static bool plan(gathering *g, const glc_result *r, io_error *error) {
    const profile *p = g->profile;
    details *out = g->out;
    g->groups = calloc(p->k + 1, sizeof *g->groups);
    g->relevance = calloc(p->d + 1, sizeof *g->relevance);
    double *scores = calloc(p->d + table_column_count(p->input->source), sizeof *scores);
    bool ok = g->groups && g->relevance && scores;
    if (ok) {
        choose_clusters(g);
        rate_features(g);
        choose_distributions(g, scores);
        choose_texts(g);
    }
    ok = ok ? choose_cells(g, scores, error) : io_fail(error, "out of memory");
    free(scores);
    g->finder = (example_finder){
        .profile = p, .result = r, .columns = g->cell_columns, .column_count = out->cell_count};
    return ok && example_finder_open(&g->finder, error) &&
           sampler_create(p, out->clusters, out->cluster_count, out->distributions,
                          out->distribution_count, &g->sampler, error);
}

static bool add_row(void *user, const labeled_row *row, io_error *error) {
    gathering *g = user;
    const int group = row->label < 0 ? -1 : g->groups[row->label];
    sampler_add(g->sampler, row, group);
    table *source = g->profile->input->source;
    const span *cells = NULL;
    if (g->text_count > 0 && !table_cells(source, row->in_batch, &cells, error)) return false;
    for (text_column *column = g->texts; column < g->texts + g->text_count; column++) {
        span text = span_trim(cells[column->index]);
        if (table_cell_is_missing(source, text)) text = span_of("");
        if (!mix_tally_add(&column->tally, text, group, row->weight, error)) return false;
    }
    return group < 0 || examples_offer(&g->out->examples[group], &g->finder, row, error);
}

static bool finish(gathering *g, io_error *error) {
    const dataset *input = g->profile->input;
    details *out = g->out;
    for (size_t i = 0; i < out->cluster_count; i++) examples_finish(&out->examples[i]);
    for (const text_column *column = g->texts; column < g->texts + g->text_count; column++) {
        char number[24];
        const char *name = dataset_column_name(input, column->index, number);
        if (!details_add_mix(out, &column->tally, name, error)) return false;
    }
    return sampler_finish(g->sampler, &out->is_sampled, error);
}

bool details_compute(details *out, const profile *p, const glc_result *r, io_error *error) {
    memset(out, 0, sizeof *out);
    gathering g = {.out = out, .profile = p};
    const bool ok = plan(&g, r, error) &&
                    rows_visit((row_source){p->input, r, p->sample, true}, add_row, &g, error) &&
                    finish(&g, error);
    for (size_t i = 0; i < g.text_count; i++) mix_tally_free(&g.texts[i].tally);
    example_finder_close(&g.finder);
    sampler_destroy(g.sampler);
    free(g.relevance);
    free(g.groups);
    return ok;
}

void details_free(details *all) {
    for (size_t i = 0; i < all->distribution_count; i++) free(all->distributions[i].groups);
    for (size_t i = 0; i < all->mix_count; i++) mix_free(&all->mixes[i]);
    for (size_t i = 0; i < all->cell_count; i++) free(all->cell_names[i]);
    for (size_t i = 0; i < all->cluster_count; i++) examples_free(&all->examples[i]);
    memset(all, 0, sizeof *all);
}
