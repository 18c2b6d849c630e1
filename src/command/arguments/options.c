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

#define TAKES(value_kind, member) .kind = (value_kind), .field = offsetof(settings, member)

/* clang-format off */
const option option_table[OPTION_COUNT] = {
    [OPTION_COLUMNS] = {"--columns", "LIST", TAKES(VALUE_TEXT, table.columns),
        .help = "Use only these columns: names, numbers from 1 and ranges, as in 1,5-8,age. "
                "Without it, every numeric column is used."},
    [OPTION_IGNORE] = {"--ignore", "LIST", TAKES(VALUE_TEXT, table.ignore),
        .help = "Leave these columns out."},
    [OPTION_WEIGHTS] = {"--weights", "COLUMN", TAKES(VALUE_TEXT, table.weights),
        .help = "Take each row's weight from this column."},
    [OPTION_TRANSPOSE] = {"--transpose", TAKES(VALUE_NONE, table.transpose),
        .help = "Take the file's columns for the rows, as in a table with a column for each gene."},
    [OPTION_METRIC] = {"--metric", TAKES(VALUE_CHOICE, metric), .choices = metrics,
        .preset = "euclidean",
        .help = "Compare rows by a distance, by their angle or by their correlation. A row of "
                "zeros has no angle, and a constant one no correlation; they are labelled -1."},
    [OPTION_SCALE] = {"--scale", TAKES(VALUE_CHOICE, scale), .choices = scales, .preset = "none",
        .help = "Bring every column to mean 0 and variance 1, or into 0 to 1, so that none "
                "outweighs the others. Centers are still written in the input's units."},
    [OPTION_MISSING] = {"--missing", TAKES(VALUE_CHOICE, missing), .choices = missing_rules,
        .preset = "error",
        .help = "At a missing value, stop, label its row -1, or use the column's mean."},
    [OPTION_SHIFT] = {"--shift", "LIST|none", TAKES(VALUE_TEXT, shift),
        .help = "Subtract these numbers, one for each column used, before rounding to float32. "
                "Rarely needed: they are chosen from the first 4,096 rows."},
    [OPTION_UNIT] = {"--unit", "X", TAKES(VALUE_POSITIVE, unit),
        .help = "Then divide by X, rounded down to a power of two. Chosen likewise."},

    [OPTION_SEPARATOR] = {"--separator", "CHAR", TAKES(VALUE_TEXT, table.separator),
        .help = "What stands between fields: a character, tab, or space for runs of blanks."},
    [OPTION_DECIMAL] = {"--decimal", "CHAR", TAKES(VALUE_TEXT, table.decimal),
        .help = "The decimal mark: a point or a comma."},
    [OPTION_THOUSANDS] = {"--thousands", "CHAR", TAKES(VALUE_TEXT, table.thousands),
        .help = "What groups digits, as the comma in 1,234.5. Never guessed."},
    [OPTION_HEADER] = {"--header", "yes|no", TAKES(VALUE_TEXT, table.header),
        .help = "Whether the first row names the columns."},
    [OPTION_SKIP] = {"--skip", "N", TAKES(VALUE_TEXT, table.skip),
        .help = "Pass over N lines above the table."},
    [OPTION_QUOTE] = {"--quote", "CHAR|none", TAKES(VALUE_TEXT, table.quote),
        .help = "What encloses a field that holds the separator."},
    [OPTION_NA] = {"--na", "LIST", TAKES(VALUE_TEXT, table.na),
        .help = "More marks for a missing value, as in --na -200,n/a."},
    [OPTION_ENCODING] = {"--encoding", "NAME", TAKES(VALUE_TEXT, table.encoding),
        .help = "The text encoding when it is not UTF-8, such as latin1."},

    [OPTION_ENGINE] = {"--engine", TAKES(VALUE_CHOICE, engine), .choices = engines,
        .preset = "auto",
        .help = "raster is the depth and stencil method of 2007, compute uses compute shaders, and "
                "cpu the processor alone. fastest picks compute or cpu for the job. auto takes "
                "raster for jobs of up to about a second, and otherwise fastest. All give the same "
                "result; fcm and gmm agree within rounding."},
    [OPTION_DEVICE] = {"--device", "N", TAKES(VALUE_INTEGER, device), .max = INT32_MAX,
        .help = "A number from 'glcluster devices'. Without it, the first that can run the "
                "engine."},
    [OPTION_CONTEXT] = {"--context", TAKES(VALUE_CHOICE, platform), .choices = platforms,
        .help = "Open OpenGL headless, or through a hidden window, which needs a display. "
                "Without it, the first that works."},
    [OPTION_THREADS] = {"--threads", "N", TAKES(VALUE_INTEGER, threads), .max = 1024,
        .preset = "0", .help = "Threads on the processor; 0 is one for each core."},
    [OPTION_MEMORY] = {"--memory", "SIZE", TAKES(VALUE_BYTES, memory),
        .help = "Hold at most this much on the GPU, or on the host if there is none, or in hac's "
                "matrix, as in 512M or 1.5G. Without it, what is free."},
    [OPTION_PRUNE] = {"--prune", TAKES(VALUE_CHOICE, prune), .choices = switches, .preset = "on",
        .help = "off makes compute and cpu measure every row against every center, with the "
                "plain kernels. The result is the same."},
    [OPTION_SHADERS] = {"--shaders", "FOLDER", TAKES(VALUE_PATH, shaders),
        .help = "Read shaders from this copy of the project's shaders folder, in place of the "
                "built-in ones. 'glcluster verify' judges them."},
    [OPTION_PROFILE] = {"--profile", TAKES(VALUE_CHOICE, profile), .choices = profiles,
        .preset = "modern",
        .help = "2007 runs the raster or cpu engine as that year's hardware did. On raster its "
                "24-bit depth may change labels, and kmeans counts them."},
    [OPTION_SEED] = {"--seed", "N", TAKES(VALUE_INTEGER, seed), .max = UINT64_MAX, .preset = "0",
        .help = "Fixes every random choice, the same way on every machine."},

    [OPTION_K] = {"-k", "N", TAKES(VALUE_RANGE, k), .min = 1, .max = GLC_MAX_CLUSTERS,
        .help = "The number of clusters. A range such as 2:12 tries each, compares their scores "
                "and keeps the best."},
    [OPTION_INIT] = {"--init", "FILE", TAKES(VALUE_PATH, init), .choices = starts,
        .preset = "kmeans++",
        .help = "Start from rows spread well apart, random rows, the first k distinct rows, or "
                "the rows of FILE, which then gives k too."},
    [OPTION_RESTARTS] = {"--restarts", "N", TAKES(VALUE_INTEGER, restarts), .min = 1,
        .max = UINT32_MAX, .preset = "1",
        .help = "Fit from N random starts and keep the best."},
    [OPTION_CHOOSE] = {"--choose", TAKES(VALUE_CHOICE, choose), .choices = criteria,
        .preset = "objective",
        .help = "Of the restarts, keep the one with the least inertia, the greatest Dunn index or "
                "the least Davies-Bouldin index."},
    [OPTION_MAX_ITER] = {"--max-iter", "N", TAKES(VALUE_INTEGER, max_iter), .min = 1,
        .max = UINT32_MAX, .preset = "300", .help = "Stop after N iterations."},
    [OPTION_TOL] = {"--tol", "X", TAKES(VALUE_REAL, tol), .preset = "1e-4",
        .help = "Stop when the centers' total squared shift is at most X times the mean column "
                "variance; 0 runs until no label moves."},
    [OPTION_EMPTY] = {"--empty", TAKES(VALUE_CHOICE, empty), .choices = empty_rules,
        .preset = "relocate",
        .help = "Move a cluster that loses all its rows to the farthest row, or leave it."},
    [OPTION_RADIUS] = {"--radius", "X", TAKES(VALUE_REAL, radius),
        .help = "Add centers until every row is within X of one, after any scaling. -k is then "
                "the most that there may be."},
    [OPTION_FIRST_ROW] = {"--first-row", "N", TAKES(VALUE_INTEGER, first_row), .min = 1,
        .max = INT64_MAX,
        .help = "Make row N, counted from 1, the first center, in place of a random one."},
    [OPTION_EPS] = {"--eps", "X", TAKES(VALUE_REAL, eps),
        .help = "Rows at most X apart, after any scaling, are neighbors. Without this, X is the "
                "knee of --k-distances."},
    [OPTION_MIN_POINTS] = {"--min-points", "N", TAKES(VALUE_INTEGER, min_points), .min = 1,
        .max = UINT32_MAX, .preset = "5", .alias = "--min-samples",
        .help = "A row is core if it and its neighbors number, or weigh, at least N."},
    [OPTION_K_DISTANCES] = {"--k-distances", "OUT", TAKES(VALUE_PATH, k_distances),
        .help = "Plot the least eps that makes each row core, sorted, to a .svg or .png file. A "
                "good eps lies at the knee."},
    [OPTION_UPDATE] = {"--update", TAKES(VALUE_CHOICE, update), .choices = updaters,
        .help = "Where --engine compute sums the new centers: on the GPU, unless this says cpu. "
                "The result is the same."},

    [OPTION_PRECOMPUTED] = {"--precomputed", TAKES(VALUE_NONE, precomputed),
        .help = "FILE is a square matrix of distances, with zeros on its diagonal. If it only "
                "looks like one, give --metric."},
    [OPTION_CLARA_ROWS] = {"--clara-rows", "N|all", TAKES(VALUE_LIMIT, clara_rows),
        .help = "Search samples of N rows, or all rows. Without it, or with 0, up to 30,000 rows "
                "are searched whole, and more in samples of 4,000 + 40 k."},
    [OPTION_CLARA_SAMPLES] = {"--clara-samples", "N", TAKES(VALUE_INTEGER, clara_samples), .min = 1,
        .max = UINT32_MAX, .preset = "5", .help = "How many samples each restart searches."},

    [OPTION_LINKAGE] = {"--linkage", TAKES(VALUE_CHOICE, linkage), .choices = linkages,
        .preset = "ward",
        .help = "Two clusters are as far apart as their nearest rows, their farthest, their rows "
                "on average, or their means; or by the inertia that merging them would add."},
    [OPTION_HEIGHT] = {"--height", "X", TAKES(VALUE_REAL, height),
        .help = "In place of -k, keep the merges up to this distance, after any scaling."},
    [OPTION_TREE] = {"--tree", "OUT", TAKES(VALUE_PATH, tree),
        .help = "Write SciPy's linkage matrix to a .csv, .tsv or .npy file: for each merge its two "
                "clusters, its height and its number of rows."},
    [OPTION_DENDROGRAM] = {"--dendrogram", "OUT", TAKES(VALUE_PATH, dendrogram),
        .help = "Draw the tree in a .svg or .png file. Up to 150 rows are named, by the first "
                "column that is not clustered."},
    [OPTION_HEAT_MAP] = {"--heat-map", "OUT", TAKES(VALUE_PATH, heat_map),
        .help = "Draw it likewise, with each row's values in color beside its leaf."},


    [OPTION_GRID] = {"--grid", "COLUMNSxROWS", TAKES(VALUE_TEXT, grid),
        .help = "The map's size in nodes. Without it or -k, 10x10."},
    [OPTION_TOPOLOGY] = {"--topology", TAKES(VALUE_CHOICE, topology), .choices = topologies,
        .preset = "rectangular", .help = "Whether a node touches eight others, or six."},
    [OPTION_EPOCHS] = {"--epochs", "N", TAKES(VALUE_INTEGER, epochs), .min = 1, .max = 1000000,
        .preset = "30", .help = "Pass over the rows N times."},
    [OPTION_FIRST_WIDTH] = {"--first-width", "X", TAKES(VALUE_POSITIVE, first_width),
        .help = "The deviation of the Gaussian by which a row pulls the nodes around its own, in "
                "grid steps, in the first epoch. Without it, half the longer side."},
    [OPTION_LAST_WIDTH] = {"--last-width", "X", TAKES(VALUE_REAL, last_width), .preset = "1",
        .help = "It falls evenly to X. Less fits the rows more closely; more keeps the map "
                "smoother."},
    [OPTION_U_MATRIX] = {"--u-matrix", "OUT", TAKES(VALUE_PATH, u_matrix),
        .help = "Write each node's mean distance to its neighbors to a .csv, .tsv or .npy file, in the "
                "grid's shape."},

    [OPTION_FUZZIFIER] = {"--fuzzifier", "M", TAKES(VALUE_REAL, fuzzifier), .alias = "-m",
        .preset = "2",
        .help = "How widely fcm shares rows among clusters: above 1, and near 1 as k-means does."},
    [OPTION_DISTANCE] = {"--distance", TAKES(VALUE_CHOICE, distance), .choices = distances,
        .preset = "euclidean",
        .help = "Make fuzzy clusters round, shaped like the whole data, or each an ellipsoid of its "
                "own (Gustafson-Kessel)."},
    [OPTION_COVARIANCE] = {"--covariance", TAKES(VALUE_CHOICE, covariance), .choices = covariances,
        .preset = "full", .help = "Let a component lie at any angle, or only along the columns."},
    [OPTION_VARIANCE_FLOOR] = {"--variance-floor", "X", TAKES(VALUE_POSITIVE, variance_floor),
        .help = "Add X to every variance, after any --scale. Without this it is 1e-6, times the "
                "column's variance if that is below 1."},
    [OPTION_MERGE] = {"--merge", TAKES(VALUE_NONE, merge),
        .help = "In a range of k, start each fit from the one above, with its two closest "
                "components merged."},
    [OPTION_CRITERION] = {"--criterion", TAKES(VALUE_CHOICE, criterion),
        .choices = mixture_criteria, .preset = "bic", .help = "What chooses k in a range."},

    [OPTION_METHOD] = {"--method", TAKES(VALUE_CHOICE, method), .choices = methods,
        .help = "What is kept of the past: weighted centers from k-means, micro-clusters, the "
                "latest rows, weighted centers from facility location, or a tree of subclusters."},
    [OPTION_BLOCK] = {"--block", "N", TAKES(VALUE_INTEGER, block), .min = 1, .max = 1 << 30,
        .help = "Work on N rows at a time; without it, the method chooses. 1 makes clustream go "
                "point by point. A window is fitted again every N rows."},
    [OPTION_BETA] = {"--beta", "N", TAKES(VALUE_INTEGER, beta), .min = 1, .max = GLC_MAX_CLUSTERS,
        .preset = "10", .help = "For clustream: keep N micro-clusters for each cluster."},
    [OPTION_HORIZON] = {"--horizon", "N", TAKES(VALUE_INTEGER, horizon), .min = 1, .max = INT64_MAX,
        .help = "For clustream: cluster about the latest N rows, and let micro-clusters go that "
                "have been idle for so long."},
    [OPTION_WINDOW] = {"--window", "N", TAKES(VALUE_INTEGER, window), .min = 1, .max = 1 << 30,
        .preset = "10000", .help = "For window: cluster the latest N rows."},
    [OPTION_THRESHOLD] = {"--threshold", "X", TAKES(VALUE_REAL, threshold), .preset = "0",
        .help = "For birch: a subcluster's greatest radius, after any scaling; 0 is the least that "
                "keeps the tree within bounds."},
    [OPTION_EVERY] = {"--every", "N", TAKES(VALUE_INTEGER, every), .min = 1, .max = INT64_MAX,
        .help = "Print the clusters as a line of JSON after every N rows, and at the end."},
    [OPTION_SUMMARIES] = {"--summaries", "OUT", TAKES(VALUE_PATH, summaries),
        .help = "Write what the clusters are made of, such as micro-clusters, to a .csv, .tsv or .npy "
                "file: each one's center, rows and radius."},
    [OPTION_CHECKPOINT] = {"--checkpoint", "FILE", TAKES(VALUE_PATH, checkpoint),
        .help = "Save the whole state here: now and then, at Ctrl-C, and when the run ends."},
    [OPTION_CHECKPOINT_EVERY] = {"--checkpoint-every", "SECONDS",
        TAKES(VALUE_REAL, checkpoint_every), .preset = "1",
        .help = "The least time between saves, which take at most a twentieth of the run; 0 saves "
                "at every step."},
    [OPTION_RESUME] = {"--resume", TAKES(VALUE_NONE, resume),
        .help = "Go on from the checkpoint, if there is one, with the same input and options."},
    [OPTION_CONTINUE] = {"--continue", TAKES(VALUE_NONE, continues),
        .help = "Go on from the checkpoint with an input that has only new rows."},
    [OPTION_BAD_ROWS] = {"--bad-rows", TAKES(VALUE_CHOICE, bad_rows), .choices = bad_row_rules,
        .preset = "stop",
        .help = "At a row that cannot be used, save and stop, or count it and go on."},

    [OPTION_TIME] = {"--time", "LIST", TAKES(VALUE_TEXT, time),
        .help = "Rows arrive in the order of this column of numbers or ISO dates. Where the files "
                "call it differently, list the names, as in R.sent,S.seen. Without it, the files "
                "give a row each in turn."},
    [OPTION_STREAM] = {"--stream", "COLUMN", TAKES(VALUE_TEXT, stream), .preset = "stream",
        .help = "In one FILE of all the streams, the column that names each row's stream."},
    [OPTION_PROBABILITY] = {"--probability", "LIST", TAKES(VALUE_TEXT, probability),
        .help = "The column that holds each row's probability: q, or R.q,S.trust; or none. Without "
                "it, a column p if there is one."},
    [OPTION_TEXT] = {"--text", "LIST", TAKES(VALUE_TEXT, text),
        .help = "Compare these columns as they are spelled, so that 007 is not 7: id, or R.id for "
                "one stream's."},
    [OPTION_MIN_PROBABILITY] = {"--min-probability", "X", TAKES(VALUE_REAL, min_probability),
        .preset = "0", .help = "Keep the results whose probability is at least X."},
    [OPTION_COUNT_ONLY] = {"--count", TAKES(VALUE_NONE, count),
        .help = "Give only the number of results, a line for each query."},

    [OPTION_ID] = {"--id", "COLUMN", TAKES(VALUE_TEXT, id),
        .help = "Name each document by this column or field. Without it, by one called id, or "
                "else by its number from 1."},
    [OPTION_LANGUAGE] = {"--language", "NAME", TAKES(VALUE_TEXT, language), .preset = "auto",
        .help = "Chooses the stemmer and stop words: english, german, another of Snowball's "
                "languages, or none. auto tells the first two apart."},
    [OPTION_NO_STEM] = {"--no-stem", TAKES(VALUE_NONE, no_stem),
        .help = "Keep words whole, so that market and markets are two terms."},
    [OPTION_STOP_WORDS] = {"--stop-words", "FILE|none", TAKES(VALUE_PATH, stop_words),
        .help = "Leave out the words in this UTF-8 file, in place of the language's own list."},
    [OPTION_WITHOUT] = {"--without", "LIST", TAKES(VALUE_TEXT, more_stop_words),
        .help = "Leave out these words too."},
    [OPTION_MIN_DF] = {"--min-df", "N|SHARE", TAKES(VALUE_TEXT, min_df),
        .help = "Keep terms that are in at least N documents, or in a share such as 0.01 or 1%. "
                "Without it, 2; but 1 for fewer than 100 documents."},
    [OPTION_MAX_DF] = {"--max-df", "N|SHARE", TAKES(VALUE_TEXT, max_df),
        .help = "Keep terms that are in at most so many. Without it, 90%; but all for fewer than "
                "100 documents."},
    [OPTION_MAX_TERMS] = {"--max-terms", "N", TAKES(VALUE_INTEGER, max_terms), .min = 1,
        .max = GLC_MAX_SPARSE_COLUMNS, .preset = "1048576",
        .help = "Of those, keep the N that are in the most documents."},
    [OPTION_WEIGHTING] = {"--weighting", TAKES(VALUE_CHOICE, weighting), .choices = weightings,
        .preset = "sublinear",
        .help = "Geduldig's tf / max tf times ln(N / df), or 1 + ln tf times a smoothed idf, "
                "which lets a repeated word count for less."},
    [OPTION_REFERENCE] = {"--reference", "FILE", TAKES(VALUE_PATH, reference),
        .help = "Weigh by TF-ICF, with the document frequencies that --save-reference wrote."},
    [OPTION_SAVE_REFERENCE] = {"--save-reference", "OUT", TAKES(VALUE_PATH, save_reference),
        .help = "Write how many documents hold each term to a .json file. It needs no -k."},
    [OPTION_TOP] = {"--top", "N", TAKES(VALUE_INTEGER, top), .max = 1000, .preset = "10",
        .help = "Show each topic's N heaviest terms."},
    [OPTION_TYPICAL] = {"--typical", "N", TAKES(VALUE_INTEGER, typical), .max = 1000, .preset = "3",
        .help = "Show the N documents nearest to each topic's center."},
    [OPTION_STEPS] = {"--steps", "N", TAKES(VALUE_INTEGER, steps), .min = 1, .max = 100000,
        .preset = "200", .help = "Let the boids of --method flock fly for N steps."},

    [OPTION_TRUTH] = {"--truth", "COLUMN|FILE", TAKES(VALUE_PATH, truth),
        .help = "Score the clusters against known classes: a column, which is then not clustered, "
                "or a file with one for each row."},
    [OPTION_SAMPLE] = {"--sample", "N|all", TAKES(VALUE_LIMIT, sample), .preset = "20000",
        .help = "Silhouette and Dunn compare every pair of rows, so they use at most N random "
                "rows; 0 leaves them out. Giving it asks for the scores."},

    [OPTION_N] = {"-n", "N", TAKES(VALUE_INTEGER, n), .min = 1, .max = INT64_MAX,
        .preset = "1000", .help = "The number of rows."},
    [OPTION_D] = {"-d", "N", TAKES(VALUE_INTEGER, d), .min = 1, .max = GLC_MAX_COLUMNS,
        .preset = "2", .help = "The number of columns."},
    [OPTION_DISTRIBUTION] = {"--distribution", TAKES(VALUE_CHOICE, distribution),
        .choices = distributions, .preset = "mixture",
        .help = "Gaussian clouds around k means in the unit cube, or noise that fills the cube "
                "and is labelled -1."},
    [OPTION_SIGMA] = {"--sigma", "X", TAKES(VALUE_REAL, sigma), .preset = "0.1",
        .help = "The standard deviation of each cloud."},
    [OPTION_SHAPE] = {"--shape", TAKES(VALUE_CHOICE, shape), .choices = shapes,
        .help = "A benchmark's -n, -d and -k, each of which you may still give."},
    [OPTION_DRIFT] = {"--drift", "N", TAKES(VALUE_INTEGER, drift), .min = 1, .max = INT64_MAX,
        .help = "Draw new means every N rows. Cao and Zhou's stream has 10000."},
    [OPTION_ENDLESS] = {"--endless", TAKES(VALUE_NONE, endless),
        .help = "Write rows to a pipe for as long as it is read."},
    [OPTION_NPY] = {"--npy", TAKES(VALUE_NONE, npy),
        .help = "Write the rows as .npy to standard output too, which is far quicker than text."},
    [OPTION_TYPE] = {"--type", TAKES(VALUE_CHOICE, type), .choices = types,
        .help = "The type of the values. Without it, float32, unless that would blur the first "
                "rows, as it does timestamps."},

    [OPTION_DATA] = {"--data", "FILE", TAKES(VALUE_PATH, data),
        .help = "The paper's real data. Without it, the figures that need it are marked as not "
                "run."},
    [OPTION_FIGURE] = {"--figure", "N", TAKES(VALUE_INTEGER, figure), .max = UINT16_MAX,
        .help = "Only this figure, by the paper's number."},
    [OPTION_QUICK] = {"--quick", TAKES(VALUE_NONE, quick),
        .help = "Use small data, which even a software renderer gets through."},
    [OPTION_MARKDOWN] = {"--markdown", TAKES(VALUE_NONE, markdown),
        .help = "Print the table of claims as Markdown."},

    [OPTION_OUTPUT] = {"-o", "OUT", TAKES(VALUE_PATH, output), .alias = "--output",
        .help = "Write the command's product to this file."},
    [OPTION_LABELS] = {"--labels", "OUT", TAKES(VALUE_PATH, labels),
        .help = "Write each row's cluster, counted from 0, to a .csv, .tsv or .npy file; - is standard "
                "output."},
    [OPTION_CENTERS] = {"--centers", "OUT", TAKES(VALUE_PATH, centers),
        .help = "Write the centers likewise, one a row, under the input's column names."},
    [OPTION_MEMBERSHIPS] = {"--memberships", "OUT", TAKES(VALUE_PATH, memberships),
        .help = "Write how much each row belongs to each cluster to a .csv, .tsv or .npy file, in "
                "k columns that sum to 1."},
    [OPTION_ANNOTATE] = {"--annotate", "OUT", TAKES(VALUE_PATH, annotate),
        .help = "Write the input's rows again, with a cluster column at the end."},
    [OPTION_MODEL] = {"--model", "OUT", TAKES(VALUE_PATH, model),
        .help = "Save the fit, so that 'glcluster predict' can label new rows."},
    [OPTION_PLOT] = {"--plot", "OUT", TAKES(VALUE_PATH, plot),
        .help = "Draw the clusters, or the scores of a range of k, in a .svg or .png file."},
    [OPTION_JSON] = {"--json", TAKES(VALUE_NONE, json),
        .help = "Print one JSON object, for a script to read."},
    [OPTION_QUIET] = {"--quiet", TAKES(VALUE_NONE, quiet), .alias = "-q",
        .help = "Print no summary, notes or progress. Warnings and errors remain."},
    [OPTION_HELP] = {"--help", TAKES(VALUE_NONE, help), .alias = "-h",
        .help = "Print this help."},
};
/* clang-format on */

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
