/* HDBSCAN* (Campello, Moulavi, Zimek and Sander 2015). A row's *core distance* takes in min_points
 * rows, and the *mutual reachability* of two rows is the greatest of their distance and their core
 * distances. Cutting the minimum spanning tree of that at eps gives DBSCAN's core clusters, so the
 * tree holds them for every eps. As lambda = 1 / eps rises, a part of fewer than min_cluster_size
 * rows falls out of its cluster, and two larger parts split it: that is the *condensed tree*.
 *
 * The paper removes equal edges at once. As scikit-learn does, we take them one by one. */
#include "library/core/distance/rule.h"
#include "library/core/options.h"
#include "library/data/dropped.h"
#include "library/methods/dbscan/centers.h"
#include "library/methods/dbscan/globe.h"
#include "library/methods/hdbscan/condensed_tree.h"
#include "library/methods/spanning_tree/spanning_tree.h"
#include "library/methods/spatial/exact_tree.h"
#include "library/os/os.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = INT32_MAX - 1 };

static const glc_hdbscan_options defaults = {.min_cluster_size = 5};

void glc_hdbscan_options_init(glc_hdbscan_options *options, size_t size) {
    glc_options_init(options, size, &defaults, sizeof defaults);
}

typedef struct job {
    glc_data *data;
    glc_hdbscan_options options;
    glc_rows rows;       /* the data's or, under haversine, points in space, in kilometers */
    float *globe;        /* behind those */
    glc_doubles doubles; /* of `rows` */
    const glc_engine_ops *engine;
    glc_edge *edges;
    glc_exact_edge *exact_edges; /* in their place, or NULL */
    glc_link *links;
    glc_condensed_tree tree;
    int32_t *labels;
    double *peaks; /* for each node: the greatest finite lambda in it or below it */
    glc_full_result *result;
    double upload_seconds;
} job;

static glc_status check_rows(const glc_data *data, uint32_t min_points) {
    glc_context *ctx = data->ctx;
    const glc_rows *rows = &data->rows;
    if (glc_is_sparse(rows) || rows->metric == GLC_METRIC_RMSD)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "hdbscan takes no %s; kcenters does",
                        glc_is_sparse(rows) ? "sparse rows" : "rmsd");
    if (rows->weights)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "hdbscan takes no `weights`; dbscan does");
    if (ctx->options.profile == GLC_PROFILE_2007)
        return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "hdbscan has no 2007 profile; leave it out");
    if (rows->n < min_points)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "`min_points` is %u, expected at most the number of rows, %zu; unless it "
                        "is given, it follows `min_cluster_size`",
                        (unsigned)min_points, rows->n);
    if (rows->n <= MOST_ROWS) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_UNSUPPORTED, "hdbscan takes at most %d rows", MOST_ROWS);
}

static glc_status read_options(const glc_data *data, const glc_hdbscan_options *given,
                               glc_hdbscan_options *options) {
    GLC_TRY(glc_data_check_finished(data));
    glc_context *ctx = data->ctx;
    *options = defaults;
    GLC_TRY(glc_options_read(ctx, options, sizeof *options, given));
    GLC_TRY(glc_options_check_enum(ctx, "selection", options->selection, GLC_SELECTION_LEAF));
    GLC_TRY(glc_options_check_enum(ctx, "allow_single_cluster", options->allow_single_cluster, 1));
    GLC_TRY(glc_options_check_enum(ctx, "haversine", options->haversine, 2));
    if (options->min_cluster_size < 2)
        return glc_fail(ctx, GLC_ERR_ARGUMENT, "`min_cluster_size` is %u, expected 2 or more",
                        (unsigned)options->min_cluster_size);
    if (options->max_cluster_size && options->selection == GLC_SELECTION_LEAF)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "`max_cluster_size` has no effect when `selection` takes the leaves, which "
                        "cannot be divided; leave out one of the two");
    if (options->max_cluster_size && options->max_cluster_size < options->min_cluster_size)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "`max_cluster_size` is %u, expected at least `min_cluster_size`, %u",
                        (unsigned)options->max_cluster_size, (unsigned)options->min_cluster_size);
    if (!(options->selection_eps >= 0) || isinf(options->selection_eps))
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "`selection_eps` is %g, expected a finite number, 0 or more",
                        options->selection_eps);
    if (options->min_points == 0) options->min_points = options->min_cluster_size;
    return check_rows(data, options->min_points);
}

static glc_status place_rows(job *j) {
    j->rows = j->data->rows;
    if (!j->options.haversine) {
        /* 1 - cos is half the squared chord of unit rows, which keeps small angles' digits. */
        if (glc_metric_is_angular(j->rows.metric)) j->rows.metric = GLC_METRIC_EUCLIDEAN;
        j->doubles = j->data->doubles;
        return GLC_OK;
    }
    GLC_TRY(glc_globe_place(j->data, j->options.haversine - 1, &j->globe, &j->doubles));
    j->rows.x = j->globe;
    j->rows.d = j->rows.stride = 3;
    (void)glc_find_range(j->data->ctx, j->globe, j->rows.n, 3, 3, &j->rows.x_range);
    return GLC_OK;
}

static glc_status span(job *j) {
    glc_data *data = j->data;
    j->edges = glc_alloc(data->ctx, j->rows.n, sizeof *j->edges);
    if (!j->edges) return GLC_ERR_MEMORY;
    /* A few passes over all pairs cost about as much as a k-means fit with k = n / 4. */
    const size_t cost = 1 + j->rows.n / 4;
    const size_t core_rank = j->options.min_points - 1;
    glc_points *points = NULL;
    const bool has_own_points = j->globe || j->rows.metric != data->rows.metric;
    if (has_own_points) {
        const glc_engine_ops *engine = glc_engine_choose(data->ctx, &j->rows, cost);
        GLC_TRY(glc_points_open(data->ctx, engine, &j->rows, &points));
    } else {
        GLC_TRY(glc_data_enter(data, cost, &j->upload_seconds));
        points = data->points;
    }
    j->engine = points->engine;
    const glc_status status =
        j->rows.n > 1 ? glc_spanning_tree(points, core_rank, NULL, j->edges) : GLC_OK;
    if (has_own_points)
        glc_points_close(points);
    else
        glc_engine_leave(data->ctx);
    return status;
}

/* Rows far from the others can lose their spacing to float32. An edge is blurred if that has moved
 * it by a hundredth of its length, and by more than the noise in the doubles' own last digits. The
 * tree is then found anew in double, unless that would cost all pairs for the sake of a few. */
static glc_status mend_rounding(job *j) {
    const glc_rows *rows = &j->rows;
    if (!j->doubles.values || glc_metric_is_angular(j->data->rows.metric)) return GLC_OK;
    size_t blurred = 0;
    size_t example = 0;
    for (const glc_edge *e = j->edges; e < j->edges + rows->n - 1; e++) {
        const double exact = glc_doubles_dist2(&j->doubles, rows, e->low, e->high);
        const float rounded = glc_row_distance(rows, e->low, glc_row(rows, e->high));
        const double moved =
            fabs(glc_rule_length(rows->metric, exact) - glc_rule_length(rows->metric, rounded));
        if (moved <= glc_rule_length(rows->metric, e->key) / 100) continue;
        double magnitude = 0;
        for (size_t column = 0; column < rows->d; column++)
            magnitude += fabs(j->doubles.values[e->low * rows->d + column]);
        if (moved <= 0x1p-48 * magnitude) continue;
        if (blurred++ == 0) example = glc_data_input_row(j->data, e->low) + 1;
    }
    if (blurred < j->options.min_cluster_size) return GLC_OK;
    glc_context *ctx = j->data->ctx;
    if (rows->d > GLC_EXACT_TREE_COLUMNS && blurred <= rows->n / 10) {
        glc_log(ctx, GLC_LOG_WARNING,
                "float32 cannot hold the spacing of %zu rows, such as row %zu, beside the data's "
                "whole range; to divide them, cluster them apart from the rest",
                blurred, example);
        return GLC_OK;
    }
    j->exact_edges = glc_alloc(ctx, rows->n, sizeof *j->exact_edges);
    if (!j->exact_edges) return GLC_ERR_MEMORY;
    return glc_exact_tree(ctx, &j->doubles, rows, j->options.min_points - 1, j->exact_edges);
}

/* In the user's units. */
static double length_of(const job *j, double key) {
    if (glc_metric_is_angular(j->data->rows.metric)) return key / 2;
    const double working = glc_rule_length(j->rows.metric, key);
    if (j->globe) return glc_globe_arc(working);
    return ldexp(working, glc_frame_length_exponent(&j->data->frame));
}

static glc_status condense(job *j) {
    const size_t n = j->rows.n;
    j->links = glc_alloc(j->data->ctx, n, sizeof *j->links);
    if (!j->links) return GLC_ERR_MEMORY;
    for (size_t i = 0; i + 1 < n; i++) {
        const glc_edge *rounded = &j->edges[i];
        const glc_exact_edge edge =
            j->exact_edges ? j->exact_edges[i]
                           : (glc_exact_edge){rounded->key, rounded->low, rounded->high};
        const double length = length_of(j, edge.key);
        j->links[i] = (glc_link){edge.low, edge.high, length > 0 ? 1 / length : INFINITY};
    }
    return glc_condense(j->data->ctx, j->links, n, j->options.min_cluster_size, &j->tree);
}

static void find_peaks(const glc_condensed_tree *tree, double *peaks) {
    for (size_t i = 0; i < tree->n; i++)
        if (isfinite(tree->row_lambdas[i]))
            peaks[tree->row_nodes[i]] = fmax(peaks[tree->row_nodes[i]], tree->row_lambdas[i]);
    for (size_t i = tree->node_count - 1; i > 0; i--) {
        const glc_condensed_node *node = &tree->nodes[i];
        peaks[node->parent] = fmax(peaks[node->parent], fmax(peaks[i], node->birth));
    }
}

static double share_of(double lambda, double greatest) {
    return lambda >= greatest ? 1 : lambda / greatest;
}

/* A row's strength sets its lambda against its cluster's death, and its outlier score against the
 * peak of the node that it leaves. */
static glc_status add_details(const job *j) {
    const glc_condensed_tree *tree = &j->tree;
    const size_t n = j->result->view.n;
    glc_hdbscan_details *details = glc_result_add_details(
        j->data->ctx, j->result,
        sizeof(double) + sizeof *details + tree->node_count * sizeof *tree->nodes +
            n * (3 * sizeof(double) + sizeof(int32_t)));
    if (!details) return GLC_ERR_MEMORY;
    double *deaths = glc_alloc(j->data->ctx, j->result->view.k, sizeof *deaths);
    if (!deaths) return GLC_ERR_MEMORY;
    double *strengths = (double *)details + glc_div_up(sizeof *details, sizeof(double));
    double *scores = strengths + n;
    double *lambdas = scores + n;
    glc_condensed_node *nodes = (glc_condensed_node *)(lambdas + n);
    int32_t *row_nodes = (int32_t *)(nodes + tree->node_count);
    *details =
        (glc_hdbscan_details){0, strengths, scores, tree->node_count, nodes, row_nodes, lambdas};
    memcpy(nodes, tree->nodes, tree->node_count * sizeof *nodes);
    for (size_t i = 0; i < tree->node_count; i++)
        if (nodes[i].label >= 0) deaths[nodes[i].label] = nodes[i].death;
    for (size_t row = 0, i = 0; row < n; row++) {
        strengths[row] = scores[row] = lambdas[row] = NAN;
        row_nodes[row] = -1;
        if (!glc_data_kept_row(j->data, row, &i)) continue;
        row_nodes[row] = tree->row_nodes[i];
        lambdas[row] = tree->row_lambdas[i];
        strengths[row] = j->labels[i] < 0 ? 0 : share_of(lambdas[row], deaths[j->labels[i]]);
        scores[row] = 1 - share_of(lambdas[row], j->peaks[row_nodes[row]]);
        details->noise += j->labels[i] < 0;
    }
    free(deaths);
    return GLC_OK;
}

static glc_status make_result(job *j) {
    glc_context *ctx = j->data->ctx;
    j->labels = glc_alloc(ctx, j->rows.n, sizeof *j->labels);
    j->peaks = glc_alloc(ctx, j->tree.node_count, sizeof *j->peaks);
    if (!j->labels || !j->peaks) return GLC_ERR_MEMORY;
    size_t k = 0;
    GLC_TRY(glc_select_clusters(ctx, &j->tree, &j->options, j->labels, &k));
    find_peaks(&j->tree, j->peaks);
    GLC_TRY(glc_result_create_on(j->data, j->engine, k, &j->result));
    memcpy(j->result->labels, j->labels, j->rows.n * sizeof *j->labels);
    GLC_TRY(add_details(j));
    const glc_rows *rows = j->globe ? &j->rows : &j->data->rows;
    return glc_result_complete_with_noise(j->result, j->data, rows, j->globe != NULL);
}

static glc_status run(job *j, const glc_hdbscan_options *options) {
    const double begun = glc_now();
    GLC_TRY(read_options(j->data, options, &j->options));
    GLC_TRY(place_rows(j));
    GLC_TRY(span(j));
    GLC_TRY(mend_rounding(j));
    GLC_TRY(condense(j));
    GLC_TRY(make_result(j));
    j->result->seconds = (glc_seconds){
        .fit = glc_now() - begun - j->upload_seconds, .assign = -1, .readback = -1, .update = -1};
    return GLC_OK;
}

glc_status glc_hdbscan(glc_data *data, const glc_hdbscan_options *options, glc_result **out) {
    if (!out) return GLC_ERR_ARGUMENT;
    *out = NULL;
    job j = {.data = data};
    const glc_status status = run(&j, options);
    if (j.options.haversine) free(j.doubles.values);
    free(j.globe);
    free(j.edges);
    free(j.exact_edges);
    free(j.links);
    glc_condensed_tree_free(&j.tree);
    free(j.labels);
    free(j.peaks);
    return glc_result_hand_over(status, GLC_ALGORITHM_HDBSCAN, j.result, j.upload_seconds, out);
}
