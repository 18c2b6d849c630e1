/* BIRCH (Zhang, Ramakrishnan and Livny 1996). With the stream's last fit as its global phase, it is
 * Cao and Zhou's BIRCH-KM.
 *
 * Each row joins the nearest subcluster of a CF tree if that keeps its radius within a threshold.
 * When the subclusters pass their bound, the threshold is raised and they are inserted into a new
 * tree. The paper extrapolates the next threshold from the size of the data, which a stream does
 * not have; here it is the median radius that a subcluster would have with its best neighbor. No
 * row is set aside as an outlier, and there is no merging refinement after a split. */
#include "library/methods/stream/birch/cf_tree.h"
#include "library/methods/stream/method.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { LEAST_BOUND = 4096, BOUND_PER_CLUSTER = 32 };

#define LEAST_GROWTH 1.02 /* of the squared threshold, at a rebuild */
#define NEVER_ABSORB (-1.0)

typedef struct birch {
    const glc_stream_setting *setting;
    size_t bound;      /* on the subclusters */
    double threshold2; /* squared, in working units */
    glc_cf_tree tree;
    glc_feature *row; /* scratch */
} birch;

/* The tree takes one row at a time, so blocks would change nothing. */
static glc_status prepare(glc_context *ctx, glc_stream_options *options) {
    (void)ctx;
    options->block = 1;
    return GLC_OK;
}

static double inverse_unit(const glc_frame *frame) {
    return frame->scaled ? 1 : frame->columns[0].inverse_unit;
}

static double given_threshold2(const glc_stream_setting *setting) {
    const double threshold = setting->options.threshold * inverse_unit(&setting->frame);
    return threshold * threshold;
}

static glc_status init(const glc_stream_setting *setting, void *state) {
    birch *b = state;
    *b = (birch){.setting = setting,
                 .bound = glc_max(LEAST_BOUND, (size_t)BOUND_PER_CLUSTER * setting->options.k),
                 .threshold2 = given_threshold2(setting),
                 .tree = {.ctx = setting->ctx, .d = setting->frame.d},
                 .row = glc_alloc(setting->ctx, 1, glc_feature_bytes(setting->frame.d))};
    return b->row ? GLC_OK : GLC_ERR_MEMORY;
}

static void clear(void *state) {
    birch *b = state;
    glc_cf_tree_free(&b->tree);
    free(b->row);
}

/* The least squared radius that a subcluster would have with another of its leaf. */
static double least_joint_radius2(const glc_cf_node *leaf, size_t d, size_t e) {
    const glc_feature *feature = glc_feature_at(leaf->features, d, e);
    double least = INFINITY;
    for (size_t other = 0; other < leaf->count; other++)
        if (other != e)
            least =
                fmin(least, glc_cf_joint_radius2(leaf, d, other, feature, leaf->centers + e * d));
    return least;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static glc_status raise_threshold(birch *b) {
    double *radii2 = glc_alloc(b->tree.ctx, b->tree.subclusters, sizeof *radii2);
    if (!radii2) return GLC_ERR_MEMORY;
    size_t count = 0;
    for (const glc_cf_node *leaf = glc_cf_tree_leaves(&b->tree); leaf; leaf = leaf->next_leaf)
        for (size_t e = 0; e < leaf->count; e++)
            radii2[count++] = least_joint_radius2(leaf, b->tree.d, e);
    qsort(radii2, count, sizeof *radii2, ascending);
    b->threshold2 = fmax(radii2[count / 2], fmax(LEAST_GROWTH * b->threshold2, DBL_MIN));
    free(radii2);
    return GLC_OK;
}

/* In many dimensions a slightly larger threshold can swallow everything, so merging ends where half
 * the bound would no longer be reached. */
static glc_status rebuild(birch *b) {
    glc_cf_tree old = b->tree;
    b->tree = (glc_cf_tree){.ctx = old.ctx, .d = old.d};
    glc_status status = GLC_OK;
    size_t left = old.subclusters;
    for (const glc_cf_node *leaf = glc_cf_tree_leaves(&old); leaf; leaf = leaf->next_leaf)
        for (size_t e = 0; e < leaf->count && status == GLC_OK; e++, left--) {
            const bool merging = b->tree.subclusters + left > b->bound / 2;
            status = glc_cf_tree_insert(&b->tree, glc_feature_at(leaf->features, old.d, e),
                                        leaf->centers + e * old.d,
                                        merging ? b->threshold2 : NEVER_ABSORB);
        }
    glc_cf_tree_free(&old);
    return status;
}

static glc_status make_room(birch *b) {
    const glc_stream_setting *setting = b->setting;
    const bool first_time = b->threshold2 == given_threshold2(setting);
    while (b->tree.subclusters > b->bound - b->bound / 8) {
        GLC_TRY(raise_threshold(b));
        GLC_TRY(rebuild(b));
    }
    if (first_time && setting->options.threshold > 0)
        glc_log(setting->ctx, GLC_LOG_WARNING,
                "a threshold of %g needs more than the %zu subclusters that BIRCH keeps; it is now "
                "%.3g, and will rise further if need be",
                setting->options.threshold, b->bound,
                sqrt(b->threshold2) / inverse_unit(&setting->frame));
    return GLC_OK;
}

static glc_status absorb(void *state, const glc_summaries *block) {
    birch *b = state;
    for (size_t i = 0; i < block->count; i++) {
        const float *x = glc_summary_mean(block, i);
        b->row->mass = block->masses[i];
        for (size_t j = 0; j < block->d; j++) b->row->mean[j] = x[j];
        GLC_TRY(glc_cf_tree_insert(&b->tree, b->row, x, b->threshold2));
        if (b->tree.subclusters > b->bound) GLC_TRY(make_room(b));
    }
    return GLC_OK;
}

static glc_status summarize(const void *state, uint64_t horizon, glc_summaries *out) {
    (void)horizon;
    const birch *b = state;
    for (const glc_cf_node *leaf = glc_cf_tree_leaves(&b->tree); leaf; leaf = leaf->next_leaf)
        for (size_t e = 0; e < leaf->count; e++) {
            const glc_feature *feature = glc_feature_at(leaf->features, out->d, e);
            GLC_TRY(glc_summaries_add(b->tree.ctx, out, feature->mean, feature->mass));
        }
    return GLC_OK;
}

static void put(glc_writer *writer, const void *state) {
    const birch *b = state;
    glc_put_double(writer, b->threshold2);
    glc_cf_tree_put(writer, &b->tree);
}

static glc_status get(glc_reader *reader, void *state) {
    birch *b = state;
    b->threshold2 = glc_get_double(reader);
    GLC_TRY(glc_reader_require(reader, b->threshold2 >= 0));
    return glc_cf_tree_get(reader, &b->tree, b->bound);
}

const glc_method_ops glc_birch_method = {sizeof(birch), prepare, init, clear, absorb,
                                         summarize,     put,     get,  NULL};
