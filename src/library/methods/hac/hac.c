/* Hierarchical agglomerative clustering: the public calls, and what they refuse. Each linkage has
 * the method that suits it, in a file of its own.
 *
 * Single, Genie, Ward and centroid linkage ask the engine one question: which other cluster is
 * nearest to each of some clusters. compute answers in k_nearest.comp, and reads back the winners
 * alone. raster draws each query and reads its depths. In few dimensions the spanning tree and
 * centroid linkage search on the host instead. For complete and average linkage, the engine fills a
 * matrix on the host. */
#include "library/methods/hac/hac.h"

#include "library/core/distance/metric.h"
#include "library/core/options.h"
#include "library/data/distance_matrix.h"
#include "library/os/os.h"

#include <math.h>
#include <stdlib.h>

static const glc_hac_options defaults = {.linkage = GLC_LINKAGE_WARD, .k = 2, .gini = 0.3};
static const char *const linkage_names[] = {"single",   "complete", "average",
                                            "centroid", "Ward",     "Genie"};

void glc_hac_options_init(glc_hac_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

static glc_status check_rows(const glc_data *data) {
    glc_context *ctx = data->ctx;
    const glc_rows *rows = &data->rows;
    if (glc_is_sparse(rows))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "hac needs dense rows, and these are sparse");
    if (rows->weights)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "hac takes no weights, since each row is one leaf; leave them out");
    if (rows->metric > GLC_METRIC_PEARSON)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "hac cannot use the metric %s; use euclidean, manhattan, chebyshev, cosine "
                        "or pearson",
                        glc_metric_name(rows->metric));
    if (rows->n <= INT32_MAX) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT, "hac takes up to %d rows, not %zu", INT32_MAX, rows->n);
}

static glc_status read_options(const glc_data *data, const glc_hac_options *given,
                               glc_hac_options *options) {
    GLC_TRY(glc_data_check_finished(data));
    glc_context *ctx = data->ctx;
    *options = defaults;
    GLC_TRY(glc_options_read(ctx, options, sizeof *options, given));
    GLC_TRY(glc_options_check_enum(ctx, "linkage", options->linkage, GLC_LINKAGE_GENIE));
    if (!(options->gini >= 0 && options->gini <= 1))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "gini is %g, expected 0..1", options->gini);
    /* No index exceeds 1. Single linkage has its own order for merges of equal height. */
    if (options->linkage == GLC_LINKAGE_GENIE && options->gini == 1)
        options->linkage = GLC_LINKAGE_SINGLE;
    GLC_TRY(check_rows(data));
    if (!(options->height >= 0))
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "height is %g, expected 0 or more", options->height);
    if (options->height > 0 && options->k > 0)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "k and height each cut the tree; set one of them to 0");
    if (options->k == 0) {
        GLC_TRY(glc_doubles_threshold(data, "height", options->height, &options->height));
        options->height = ldexp(options->height, glc_frame_length_exponent(&data->frame));
    }
    return glc_check_k_within_rows(data, options->k);
}

static glc_status check_room(const glc_data *data, const glc_hac_options *options) {
    const double n = (double)data->rows.n;
    const double needed = (options->precomputed ? 4 : 2) * n * (n - 1);
    const double allowed = (double)(options->memory ? options->memory : glc_machine_memory() / 2);
    if (needed <= allowed) return GLC_OK;
    const char *unit = needed < 0x1p20 ? "KiB" : "MiB";
    const double step = needed < 0x1p20 ? 0x1p10 : 0x1p20;
    return glc_fail(data->ctx, GLC_ERR_MEMORY,
                    "%s linkage of %zu rows needs %.0f %s for half a distance matrix, and the "
                    "memory limit is %.0f %s%s; raise it, or use %s no matrix",
                    linkage_names[options->linkage], data->rows.n, ceil(needed / step), unit,
                    floor(allowed / step), unit, options->memory ? "" : ", half of this machine's",
                    options->precomputed ? "single linkage, which needs"
                                         : "single, centroid or Ward linkage, which need");
}

static glc_status check_linkage(const glc_data *data, const glc_hac_options *options) {
    glc_context *ctx = data->ctx;
    if (options->precomputed) {
        GLC_TRY(glc_distance_matrix_check(data));
        GLC_TRY(glc_distance_matrix_check_symmetry(data));
        return glc_linkage_spans(options->linkage) ? GLC_OK : check_room(data, options);
    }
    if (ctx->options.profile == GLC_PROFILE_2007 && ctx->options.engine == GLC_ENGINE_RASTER)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                        "hac needs exact distances, which the 2007 profile's 24-bit depth does not "
                        "hold; use the modern profile");
    if (options->linkage == GLC_LINKAGE_COMPLETE || options->linkage == GLC_LINKAGE_AVERAGE)
        return check_room(data, options);
    if (glc_linkage_spans(options->linkage) || data->rows.metric == GLC_METRIC_EUCLIDEAN)
        return GLC_OK;
    return glc_fail(ctx, GLC_ERR_ARGUMENT,
                    "%s linkage is defined for the euclidean metric alone; with %s, use single, "
                    "complete or average linkage",
                    linkage_names[options->linkage], glc_metric_name(data->rows.metric));
}

static glc_status link_points(glc_points *points, glc_linkage linkage, glc_merges *merges) {
    switch (linkage) {
    case GLC_LINKAGE_CENTROID: return glc_link_centroid(points, merges);
    case GLC_LINKAGE_GENIE:
    case GLC_LINKAGE_SINGLE: return glc_link_single(points, merges);
    case GLC_LINKAGE_WARD: return glc_link_ward(points, merges);
    default: return glc_link_by_matrix(points, linkage, merges);
    }
}

static glc_status link_distances(const glc_data *data, glc_linkage linkage, glc_merges *merges) {
    const size_t n = data->rows.n;
    uint32_t *rows = glc_alloc(data->ctx, n, sizeof *rows);
    glc_leaves *clusters = glc_alloc(data->ctx, n, sizeof *clusters);
    for (uint32_t row = 0; rows && clusters && row < n; row++) {
        rows[row] = row;
        clusters[row] = (glc_leaves){rows + row, 1, true};
    }
    const glc_relinking all = {data, linkage, true, clusters, n};
    const glc_status status = rows && clusters ? glc_relink(&all, merges) : GLC_ERR_MEMORY;
    free(rows);
    free(clusters);
    return status;
}

static glc_status find_merges(const glc_data *data, const glc_hac_options *options,
                              glc_merges *merges) {
    if (data->rows.n < 2) return GLC_OK;
    if (options->precomputed) {
        GLC_TRY(link_distances(data, options->linkage, merges));
    } else {
        const double cut = ldexp(options->height, -glc_frame_length_exponent(&data->frame));
        GLC_TRY(link_points(data->points, options->linkage, merges));
        GLC_TRY(glc_merges_order(data, options->linkage, merges));
        GLC_TRY(glc_merges_refine(data, options->linkage, options->k ? NAN : cut, merges));
    }
    if (options->linkage == GLC_LINKAGE_GENIE)
        GLC_TRY(glc_link_genie(data->ctx, options->gini, merges));
    return glc_merges_order(data, options->linkage, merges);
}

/* A line of SciPy's matrix, in the user's units. */
static void write_line(const glc_data *data, const glc_merge *merge, double *line) {
    line[0] = fmin(merge->parts[0], merge->parts[1]);
    line[1] = fmax(merge->parts[0], merge->parts[1]);
    line[2] = ldexp(merge->height, glc_frame_length_exponent(&data->frame));
    line[3] = merge->size;
}

static glc_status build(const glc_data *data, const glc_hac_options *options,
                        glc_full_result **out) {
    glc_merges merges = {glc_alloc(data->ctx, data->rows.n, sizeof *merges.list), 0};
    double *linkage = glc_alloc(data->ctx, 4 * data->rows.n, sizeof *linkage);
    glc_status status = merges.list && linkage ? GLC_OK : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = find_merges(data, options, &merges);
    for (size_t i = 0; status == GLC_OK && i < merges.count; i++)
        write_line(data, &merges.list[i], linkage + 4 * i);
    if (status == GLC_OK) status = glc_tree_cut(data, linkage, options, out);
    free(merges.list);
    free(linkage);
    return status;
}

glc_status glc_hac(glc_data *data, const glc_hac_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    glc_hac_options checked;
    GLC_TRY(read_options(data, options, &checked));
    GLC_TRY(check_linkage(data, &checked));

    /* A few passes over all pairs cost about as much as a k-means fit with k = n / 4. */
    double upload_seconds = 0;
    if (!checked.precomputed) GLC_TRY(glc_data_enter(data, 1 + data->rows.n / 4, &upload_seconds));
    const double begun = glc_now();
    glc_full_result *result = NULL;
    const glc_status status = build(data, &checked, &result);
    if (!checked.precomputed) glc_engine_leave(data->ctx);
    if (status == GLC_OK) result->seconds.fit = glc_now() - begun;
    return glc_result_hand_over(status, GLC_ALGORITHM_HAC, result, upload_seconds, out);
}

/* Every merge must join two earlier clusters that nothing else has taken. */
static glc_status check_tree(const glc_data *data, const glc_hac_details *tree) {
    const size_t n = data->rows.n;
    if (!tree || tree->leaves != n || (n > 1 && !tree->linkage))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT, "expected a tree of the data's %zu rows", n);
    bool *taken = glc_alloc(data->ctx, 2 * n, sizeof *taken);
    if (!taken) return GLC_ERR_MEMORY;
    size_t side = 0;
    for (; side < 2 * (n - 1); side++) {
        const size_t merge = side / 2;
        const double node = tree->linkage[4 * merge + side % 2];
        if (!(node >= 0 && node < (double)(n + merge)) || taken[(size_t)node]) break;
        taken[(size_t)node] = true;
    }
    free(taken);
    if (side == 2 * (n - 1)) return GLC_OK;
    return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                    "merge %zu of the tree joins a cluster that does not exist by then", side / 2);
}

glc_status glc_hac_cut(glc_data *data, const glc_hac_details *tree, const glc_hac_options *options,
                       glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    glc_hac_options checked;
    GLC_TRY(read_options(data, options, &checked));
    GLC_TRY(check_tree(data, tree));
    const double begun = glc_now();
    glc_full_result *result = NULL;
    const glc_status status = glc_tree_cut(data, tree->linkage, &checked, &result);
    if (status == GLC_OK) result->seconds.fit = glc_now() - begun;
    return glc_result_hand_over(status, GLC_ALGORITHM_HAC, result, 0, out);
}
