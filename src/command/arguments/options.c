#include "command/arguments/options.h"

#include "command/text/vocabulary.h"
#include "library/os/caseless.h"

#include <glcluster/glcluster.h>

static const choice metrics[] = {{"euclidean", GLC_METRIC_EUCLIDEAN},
                                 {"manhattan", GLC_METRIC_MANHATTAN},
                                 {"chebyshev", GLC_METRIC_CHEBYSHEV},
                                 {"cosine", GLC_METRIC_COSINE},
                                 {"pearson", GLC_METRIC_PEARSON},
                                 {"rmsd", GLC_METRIC_RMSD},
                                 {0}};
const choice metrics_with_means[] = {{"euclidean", GLC_METRIC_EUCLIDEAN},
                                     {"cosine", GLC_METRIC_COSINE},
                                     {"pearson", GLC_METRIC_PEARSON},
                                     {0}};
const choice metrics_of_vectors[] = {
    {"euclidean", GLC_METRIC_EUCLIDEAN}, {"manhattan", GLC_METRIC_MANHATTAN},
    {"chebyshev", GLC_METRIC_CHEBYSHEV}, {"cosine", GLC_METRIC_COSINE},
    {"pearson", GLC_METRIC_PEARSON},     {0}};
static const choice covariances[] = {
    {"full", GLC_COVARIANCE_FULL}, {"diagonal", GLC_COVARIANCE_DIAGONAL}, {0}};
static const choice mixture_criteria[] = {{"bic", CRITERION_BIC}, {"aic", CRITERION_AIC}, {0}};
static const choice criteria[] = {{"objective", GLC_CHOOSE_OBJECTIVE},
                                  {"dunn", GLC_CHOOSE_DUNN},
                                  {"davies-bouldin", GLC_CHOOSE_DAVIES_BOULDIN},
                                  {0}};
static const choice scales[] = {
    {"none", GLC_SCALE_NONE}, {"zscore", GLC_SCALE_ZSCORE}, {"minmax", GLC_SCALE_MINMAX}, {0}};
static const choice missing_rules[] = {
    {"error", GLC_MISSING_ERROR}, {"drop", GLC_MISSING_DROP}, {"mean", GLC_MISSING_MEAN}, {0}};
static const choice engines[] = {{"auto", GLC_ENGINE_AUTO},       {"raster", GLC_ENGINE_RASTER},
                                 {"compute", GLC_ENGINE_COMPUTE}, {"cpu", GLC_ENGINE_CPU},
                                 {"fastest", GLC_ENGINE_FASTEST}, {0}};
static const choice platforms[] = {{"egl", GLC_PLATFORM_EGL}, {"glfw", GLC_PLATFORM_GLFW}, {0}};
static const choice profiles[] = {{"modern", GLC_PROFILE_MODERN}, {"2007", GLC_PROFILE_2007}, {0}};
static const choice switches[] = {{"on", GLC_PRUNE_ON}, {"off", GLC_PRUNE_OFF}, {0}};
static const choice methods[] = {
    {"stream", GLC_STREAM_METHOD_STREAM}, {"clustream", GLC_STREAM_METHOD_CLUSTREAM},
    {"window", GLC_STREAM_METHOD_WINDOW}, {"local-search", GLC_STREAM_METHOD_LOCAL_SEARCH},
    {"birch", GLC_STREAM_METHOD_BIRCH},   {0}};
static const choice weightings[] = {
    {"tfidf", WEIGHTING_TFIDF}, {"sublinear", WEIGHTING_SUBLINEAR}, {0}};
static const choice bad_row_rules[] = {{"stop", BAD_ROWS_STOP}, {"skip", BAD_ROWS_SKIP}, {0}};
static const choice starts[] = {
    {"kmeans++", GLC_INIT_KMEANSPP}, {"random", GLC_INIT_RANDOM}, {"first", GLC_INIT_FIRST}, {0}};
static const choice updaters[] = {{"gpu", GLC_UPDATE_ENGINE}, {"cpu", GLC_UPDATE_CPU}, {0}};
static const choice distances[] = {{"euclidean", GLC_FCM_DISTANCE_EUCLIDEAN},
                                   {"mahalanobis", GLC_FCM_DISTANCE_MAHALANOBIS},
                                   {"gk", GLC_FCM_DISTANCE_GUSTAFSON_KESSEL},
                                   {0}};
static const choice empty_rules[] = {
    {"relocate", GLC_EMPTY_RELOCATE}, {"keep", GLC_EMPTY_KEEP}, {0}};
static const choice linkages[] = {
    {"single", GLC_LINKAGE_SINGLE},   {"complete", GLC_LINKAGE_COMPLETE},
    {"average", GLC_LINKAGE_AVERAGE}, {"centroid", GLC_LINKAGE_CENTROID},
    {"ward", GLC_LINKAGE_WARD},       {0}};
static const choice topologies[] = {
    {"rectangular", GLC_TOPOLOGY_RECTANGULAR}, {"hexagonal", GLC_TOPOLOGY_HEXAGONAL}, {0}};
static const choice distributions[] = {
    {"mixture", GLC_DISTRIBUTION_MIXTURE}, {"uniform", GLC_DISTRIBUTION_UNIFORM}, {0}};
static const choice types[] = {{"float32", GLC_FLOAT32}, {"float64", GLC_FLOAT64}, {0}};
static const choice shapes[] = {{"kdd", SHAPE_KDD},     {"narrow", SHAPE_NARROW},
                                {"paper", SHAPE_PAPER}, {"wide", SHAPE_WIDE},
                                {"index", SHAPE_INDEX}, {0}};

const option option_table[OPTION_COUNT] = {
#define OPTION(id, type, member, ...)                                                              \
    [OPTION_##id] = {__VA_ARGS__, .kind = VALUE_##type, .field = offsetof(settings, member)},
#define TABLE_OPTION(id, type, member, ...) OPTION(id, type, table.member, __VA_ARGS__)
#include "command/arguments/option_list.inc"
};

const option_group input_options =
    GROUP("Input", OPTION_COLUMNS, OPTION_IGNORE, OPTION_WEIGHTS, OPTION_TRANSPOSE, OPTION_SCALE,
          OPTION_MISSING, OPTION_SHIFT, OPTION_UNIT);
const option_group unweighted_input_options =
    GROUP("Input", OPTION_COLUMNS, OPTION_IGNORE, OPTION_TRANSPOSE, OPTION_SCALE, OPTION_MISSING,
          OPTION_SHIFT, OPTION_UNIT);
const option_group text_options =
    GROUP("Text files (to override a guess)", OPTION_SEPARATOR, OPTION_DECIMAL, OPTION_THOUSANDS,
          OPTION_HEADER, OPTION_SKIP, OPTION_QUOTE, OPTION_NA, OPTION_ENCODING);
const option_group running_options =
    GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS, OPTION_MEMORY,
          OPTION_PRUNE, OPTION_PROFILE, OPTION_SHADERS, OPTION_SEED);
const option_group checkpoint_options =
    GROUP("Long runs", OPTION_CHECKPOINT, OPTION_CHECKPOINT_EVERY, OPTION_RESUME);
const option_group score_options = GROUP("Scores", OPTION_TRUTH, OPTION_SAMPLE);
const option_group result_options = GROUP("Output", OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE,
                                          OPTION_MODEL, OPTION_PLOT, OPTION_JSON, OPTION_QUIET);
const option_group soft_result_options =
    GROUP("Output", OPTION_LABELS, OPTION_MEMBERSHIPS, OPTION_CENTERS, OPTION_ANNOTATE,
          OPTION_MODEL, OPTION_PLOT, OPTION_JSON, OPTION_QUIET);
const option_group pairwise_result_options =
    GROUP("Output", OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE, OPTION_PLOT, OPTION_JSON,
          OPTION_QUIET);
const option_group pairwise_running_options =
    GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS, OPTION_MEMORY,
          OPTION_PRUNE, OPTION_SHADERS, OPTION_SEED);

const choice *option_choice(const option *o, const char *word) {
    for (const choice *c = o->choices; c->word; c++)
        if (glc_strcasecmp(c->word, word) == 0) return c;
    return NULL;
}

const char *option_word(option_id id, int value) {
    for (const choice *c = option_table[id].choices; c->word; c++)
        if (c->value == value) return c->word;
    return "unknown";
}
