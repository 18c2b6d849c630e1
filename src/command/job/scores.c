#include "command/job/scores.h"

#include "command/runtime/library.h"

bool scores_measure(scores *out, const dataset *input, const int32_t *labels, const settings *s,
                    glc_context *ctx, io_error *error) {
    if (s->precomputed) return true; /* these scores need coordinates */
    glc_score_options options;
    glc_score_options_init(&options, sizeof options);
    options.sample = s->sample;
    options.seed = s->seed;
    out->internal.size = sizeof out->internal;
    const glc_status status = glc_score(input->data, labels, input->rows, &options, &out->internal);
    return library_check(ctx, status, input->path, error);
}

bool scores_compare(scores *out, const labeling *truth, const int32_t *labels, glc_context *ctx,
                    io_error *error) {
    if (!truth->source) return true;
    out->agreement.size = sizeof out->agreement;
    const glc_status status =
        glc_score_agreement(ctx, labels, truth->ids, truth->count, &out->agreement);
    return library_check(ctx, status, "--truth", error);
}

size_t scores_list(const scores *s, score_entry entries[static SCORE_ENTRIES]) {
    const glc_scores *in = &s->internal;
    const glc_agreement *with = &s->agreement;
    const score_entry internal[] = {
        {"inertia", "Inertia", "Inertia", "lower is tighter", 0, in->inertia, 0},
        {"silhouette", "Silhouette", "Silhouette", "higher is better, up to 1", 1, in->silhouette,
         0},
        {"davies_bouldin", "Davies-B.", "Davies-Bouldin", "lower is better", -1, in->davies_bouldin,
         0},
        {"calinski_harabasz", "Calinski-H.", "Calinski-Harabasz", "higher is better", 1,
         in->calinski_harabasz, 0},
        {"dunn", "Dunn", "Dunn", "higher is better", 1, in->dunn, 0}};
    const score_entry agreement[] = {
        {"adjusted_rand", "ARI", "Adjusted Rand", "1 is a match, 0 is chance", 1,
         with->adjusted_rand, 0},
        {"normalized_mutual_information", "NMI", "Normalized mutual information", "1 is a match", 1,
         with->normalized_mutual_information, 0},
        {"purity", "Purity", "Purity", "1 is one class in each cluster", 0, with->purity, 0}};
    size_t count = 0;
    if (s->own.key) entries[count++] = s->own;
    for (size_t i = 0; in->size && i < sizeof internal / sizeof *internal; i++)
        entries[count++] = internal[i];
    for (size_t i = 0; with->size && i < sizeof agreement / sizeof *agreement; i++)
        entries[count++] = agreement[i];
    return count;
}
