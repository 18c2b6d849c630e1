/* Scores against known classes, all from the table of how many rows each cluster shares with each
 * class. With pairs(m) = m (m - 1) / 2 summed over cells (S), clusters (A) and classes (B):
 *
 *     adjusted Rand = (S - E) / ((A + B) / 2 - E),   E = A B / pairs(n)     Hubert and Arabie 1985
 *     NMI           = (H(clusters) + H(classes) - H(cells)) / mean of the first two
 */
#include "library/core/options.h"
#include "library/core/tally.h"
#include "library/methods/score/validity.h"

#include <glcluster/score.h>

#include <math.h>
#include <stdlib.h>

typedef struct contingency {
    glc_tally cells, clusters, classes;
    uint64_t *commonest; /* each cluster's largest cell */
    size_t n;
} contingency;

static glc_status count_rows(glc_context *ctx, const int32_t *labels, const int32_t *truth,
                             size_t count, contingency *table) {
    size_t index = 0;
    for (size_t i = 0; i < count; i++) {
        glc_pace_labels(i);
        if (labels[i] < 0 || truth[i] < 0) continue;
        GLC_TRY(glc_tally_add(ctx, &table->cells, (uint64_t)labels[i] << 32 | (uint64_t)truth[i], 1,
                              &index));
        table->n++;
    }
    table->commonest = glc_alloc(ctx, table->cells.size, sizeof *table->commonest);
    if (!table->commonest) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < table->cells.size; i++) {
        const glc_tally_entry *cell = &table->cells.entries[i];
        GLC_TRY(glc_tally_add(ctx, &table->classes, (uint32_t)cell->key, cell->count, &index));
        GLC_TRY(glc_tally_add(ctx, &table->clusters, cell->key >> 32, cell->count, &index));
        if (cell->count > table->commonest[index]) table->commonest[index] = cell->count;
    }
    return GLC_OK;
}

static double pairs_of(double m) {
    return m * (m - 1) / 2;
}

static double pairs(const glc_tally *tally) {
    double sum = 0;
    for (size_t i = 0; i < tally->size; i++) sum += pairs_of((double)tally->entries[i].count);
    return sum;
}

static double entropy(const glc_tally *tally, size_t n) {
    double sum = 0;
    for (size_t i = 0; i < tally->size; i++) {
        const double share = (double)tally->entries[i].count / (double)n;
        sum -= share * log(share);
    }
    return sum;
}

static glc_agreement scores_of(const contingency *table) {
    if (table->n == 0) return (glc_agreement){0, 0, NAN, NAN, NAN};
    /* The same partition scores 1, also where the formulas would give 0 / 0. */
    if (table->cells.size == table->clusters.size && table->cells.size == table->classes.size)
        return (glc_agreement){0, table->n, 1, 1, 1};
    const double a = pairs(&table->clusters);
    const double b = pairs(&table->classes);
    const double expected = a * (b / pairs_of((double)table->n));
    const double entropies =
        entropy(&table->clusters, table->n) + entropy(&table->classes, table->n);
    uint64_t pure = 0;
    for (size_t c = 0; c < table->clusters.size; c++) pure += table->commonest[c];
    return (glc_agreement){
        .n = table->n,
        .adjusted_rand = (pairs(&table->cells) - expected) / ((a + b) / 2 - expected),
        .normalized_mutual_information =
            fmax(0, entropies - entropy(&table->cells, table->n)) / (entropies / 2),
        .purity = (double)pure / (double)table->n};
}

glc_status glc_score_agreement(glc_context *ctx, const int32_t *labels, const int32_t *truth,
                               size_t count, glc_agreement *agreement) {
    if (!ctx) return GLC_ERR_ARGUMENT;
    GLC_TRY(glc_output_check(ctx, agreement));
    if (count > 0 && (!labels || !truth))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "labels or truth is NULL");
    contingency table = {.n = 0};
    const glc_status status = count_rows(ctx, labels, truth, count, &table);
    if (status == GLC_OK) {
        const glc_agreement found = scores_of(&table);
        glc_output_write(agreement, &found, sizeof found);
    }
    glc_tally_free(&table.cells);
    glc_tally_free(&table.clusters);
    glc_tally_free(&table.classes);
    free(table.commonest);
    return status;
}
