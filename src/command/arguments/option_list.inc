/* Every option, once. OPTION(ID, KIND, member, "--flag", ...) makes the constant OPTION_ID, a
 * member of `settings` whose type suits VALUE_KIND, and a row of option_table, which takes the rest
 * of the arguments. TABLE_OPTION is the same for a member that `settings.table` has already. */
/* clang-format off */

/* Input */
TABLE_OPTION(COLUMNS, TEXT, columns, "--columns", "LIST",
    .help = "Use only these columns: names, numbers from 1 and ranges, as in 1,5-8,age. Without "
        "it, every numeric column is used.")
TABLE_OPTION(IGNORE, TEXT, ignore, "--ignore", "LIST", .help = "Leave these columns out.")
TABLE_OPTION(WEIGHTS, TEXT, weights, "--weights", "COLUMN",
    .help = "Take each row's weight from this column.")
OPTION(CATEGORIES, CHOICE, categories, "--categories", .preset = "auto",
    CHOICES({"auto", CATEGORIES_AUTO}, {"onehot", CATEGORIES_ONEHOT}, {"none", CATEGORIES_NONE}),
    .help = "onehot also uses the text columns of few values, with a 0 or 1 for each value. Each "
        "counts like one scaled number, and the default --scale becomes zscore. auto does so only "
        "for a table without numbers, and none never does.")
TABLE_OPTION(NOMINAL, TEXT, nominal, "--nominal", "LIST",
    .help = "Take these columns as categories although they hold numbers, such as the codes of "
        "stores. It implies --categories onehot.")
TABLE_OPTION(TRANSPOSE, NONE, transpose, "--transpose",
    .help = "Take the file's columns for the rows, as in a table with a column for each gene.")
OPTION(METRIC, CHOICE, metric, "--metric", .preset = "euclidean",
    CHOICES(METRICS_OF_VECTORS, {"rmsd", GLC_METRIC_RMSD}),
    .help = "Compare rows by a distance, by their angle or by their correlation. A row of zeros "
        "has no angle, and a constant one no correlation; they are labelled -1.")
OPTION(SCALE, CHOICE, scale, "--scale", .preset = "none",
    CHOICES({"none", GLC_SCALE_NONE}, {"zscore", GLC_SCALE_ZSCORE}, {"minmax", GLC_SCALE_MINMAX},
        {"robust", GLC_SCALE_ROBUST}),
    .help = "Keep any column from outweighing the others. zscore brings each to mean 0 and "
        "variance 1, minmax into 0 to 1, and robust to median 0 and interquartile range 1, which "
        "outliers do not sway. Centers are still written in the input's units.")
OPTION(MISSING, CHOICE, missing, "--missing", .preset = "error",
    CHOICES({"error", GLC_MISSING_ERROR}, {"drop", GLC_MISSING_DROP}, {"mean", GLC_MISSING_MEAN},
        {"median", GLC_MISSING_MEDIAN}),
    .help = "At a missing value, stop, label its row -1, or use the column's mean or median.")
OPTION(SHIFT, TEXT, shift, "--shift", "LIST|none",
    .help = "Subtract these numbers, one for each column used, before rounding to float32. Rarely "
        "needed: they are chosen from the first 4,096 rows.")
OPTION(UNIT, POSITIVE, unit, "--unit", "X",
    .help = "Then divide by X, rounded down to a power of two. Chosen likewise.")

/* Text files */
TABLE_OPTION(SEPARATOR, TEXT, separator, "--separator", "CHAR",
    .help = "What stands between fields: a character, tab, or space for runs of blanks.")
TABLE_OPTION(DECIMAL, TEXT, decimal, "--decimal", "CHAR",
    .help = "The decimal mark: a point or a comma.")
TABLE_OPTION(THOUSANDS, TEXT, thousands, "--thousands", "CHAR",
    .help = "What groups digits, as the comma in 1,234.5. Never guessed.")
TABLE_OPTION(HEADER, TEXT, header, "--header", "yes|no",
    .help = "Whether the first row names the columns.")
TABLE_OPTION(SKIP, TEXT, skip, "--skip", "N", .help = "Pass over N lines above the table.")
TABLE_OPTION(QUOTE, TEXT, quote, "--quote", "CHAR|none",
    .help = "What encloses a field that holds the separator.")
TABLE_OPTION(NA, TEXT, na, "--na", "LIST",
    .help = "More marks for a missing value, as in --na -200,n/a.")
TABLE_OPTION(ENCODING, TEXT, encoding, "--encoding", "NAME",
    .help = "The text encoding when it is not UTF-8, such as latin1.")

/* Running */
OPTION(ENGINE, CHOICE, engine, "--engine", .preset = "auto",
    CHOICES({"auto", GLC_ENGINE_AUTO}, {"raster", GLC_ENGINE_RASTER},
            {"compute", GLC_ENGINE_COMPUTE}, {"cpu", GLC_ENGINE_CPU},
            {"fastest", GLC_ENGINE_FASTEST}),
    .help = "raster is the depth and stencil method of 2007, compute uses compute shaders, and cpu "
        "the processor alone. fastest picks compute or cpu for the job. auto takes raster for jobs "
        "of up to about a second, and otherwise fastest. All give the same result; fcm and gmm "
        "agree within rounding.")
OPTION(DEVICE, INTEGER, device, "--device", "N", .max = INT32_MAX,
    .help = "A number from 'glcluster devices'. Without it, the first that can run the engine.")
OPTION(CONTEXT, CHOICE, platform, "--context",
    CHOICES({"egl", GLC_PLATFORM_EGL}, {"glfw", GLC_PLATFORM_GLFW}, {"gles", GLC_PLATFORM_GLES}),
    .help = "Open OpenGL headless, or through a hidden window, which needs a display; or "
        "open OpenGL ES. Without it, the first of egl and glfw that works.")
OPTION(THREADS, INTEGER, threads, "--threads", "N", .max = 1024, .preset = "0",
    .help = "Threads on the processor; 0 is one for each core.")
OPTION(MEMORY, BYTES, memory, "--memory", "SIZE",
    .help = "Hold at most this much on the GPU, or on the host if there is none, or in hac's "
        "matrix, as in 512M or 1.5G. Without it, what is free.")
OPTION(PRUNE, CHOICE, prune, "--prune", .preset = "on",
    CHOICES({"on", GLC_PRUNE_ON}, {"off", GLC_PRUNE_OFF}),
    .help = "off makes compute and cpu measure every row against every center, with the plain "
        "kernels. The result is the same.")
OPTION(PROFILE, CHOICE, profile, "--profile", .preset = "modern",
    CHOICES({"modern", GLC_PROFILE_MODERN}, {"2007", GLC_PROFILE_2007}),
    .help = "2007 runs the raster or cpu engine as that year's hardware did. On raster its 24-bit "
        "depth may change labels, and kmeans counts them.")
OPTION(SHADERS, PATH, shaders, "--shaders", "FOLDER",
    .help = "Read shaders from this copy of the project's shaders folder, in place of the built-in "
        "ones. 'glcluster verify' judges them.")
OPTION(SEED, INTEGER, seed, "--seed", "N", .max = UINT64_MAX, .preset = "0",
    .help = "Fixes every random choice, the same way on every machine.")

/* Fits */
OPTION(K, RANGE, k, "-k", "N", .min = 1, .max = GLC_MAX_CLUSTERS,
    .help = "The number of clusters. A range such as 2:12 tries each, compares their scores and "
        "keeps the best.")
OPTION(INIT, PATH, init, "--init", "FILE", .preset = "kmeans++",
    CHOICES({"kmeans++", GLC_INIT_KMEANSPP}, {"random", GLC_INIT_RANDOM},
            {"first", GLC_INIT_FIRST}),
    .help = "Start from rows spread well apart, random rows, the first k distinct rows, or the "
        "rows of FILE, which then gives k too.")
OPTION(RESTARTS, INTEGER, restarts, "--restarts", "N", .min = 1, .max = UINT32_MAX, .preset = "1",
    .help = "Fit from N random starts and keep the best.")
OPTION(CHOOSE, CHOICE, choose, "--choose", .preset = "objective",
    CHOICES({"objective", GLC_CHOOSE_OBJECTIVE}, {"dunn", GLC_CHOOSE_DUNN},
            {"davies-bouldin", GLC_CHOOSE_DAVIES_BOULDIN}),
    .help = "Of the restarts, keep the one with the least inertia, the greatest Dunn index or the "
        "least Davies-Bouldin index.")
OPTION(MAX_ITER, INTEGER, max_iter, "--max-iter", "N", .min = 1, .max = UINT32_MAX, .preset = "300",
    .help = "Stop after N iterations.")
OPTION(TOL, REAL, tol, "--tol", "X", .preset = "1e-4",
    .help = "Stop when the centers' total squared shift is at most X times the mean column "
        "variance; 0 runs until no label moves.")
OPTION(EMPTY, CHOICE, empty, "--empty", .preset = "relocate",
    CHOICES({"relocate", GLC_EMPTY_RELOCATE}, {"keep", GLC_EMPTY_KEEP}),
    .help = "Move a cluster that loses all its rows to the farthest row, or leave it.")
OPTION(REFINE, NONE, refine, "--refine",
    .help = "After the fit, move centers from where they help least to where the error is "
        "greatest, for as long as that lowers the inertia.")
OPTION(SUBSPACES, INTEGER, subspaces, "--subspaces", "M", .min = 1, .max = GLC_MAX_COLUMNS,
    .help = "Cut the columns into M equal runs and cluster each by itself, as product quantization "
        "does. --labels then has M columns, and --centers the M codebooks side by side.")
OPTION(UPDATE, CHOICE, update, "--update",
    CHOICES({"gpu", GLC_UPDATE_GPU}, {"cpu", GLC_UPDATE_CPU}),
    .help = "Where the new centers are summed. By default --engine compute uses the GPU, and "
        "--engine raster the CPU. The result is the same.")
OPTION(FUZZIFIER, REAL, fuzzifier, "--fuzzifier", "M", .alias = "-m", .preset = "2",
    .help = "How widely fcm shares rows among clusters: above 1, and near 1 as k-means does.")
OPTION(DISTANCE, CHOICE, distance, "--distance", .preset = "euclidean",
    CHOICES({"euclidean", GLC_FCM_DISTANCE_EUCLIDEAN},
            {"mahalanobis", GLC_FCM_DISTANCE_MAHALANOBIS},
            {"gk", GLC_FCM_DISTANCE_GUSTAFSON_KESSEL}),
    .help = "Make fuzzy clusters round, shaped like the whole data, or each an ellipsoid of its "
        "own (Gustafson-Kessel).")
OPTION(COVARIANCE, CHOICE, covariance, "--covariance", .preset = "full",
    CHOICES({"full", GLC_COVARIANCE_FULL}, {"diagonal", GLC_COVARIANCE_DIAGONAL}),
    .help = "Let a component lie at any angle, or only along the columns.")
OPTION(VARIANCE_FLOOR, POSITIVE, variance_floor, "--variance-floor", "X",
    .help = "Add X to every variance, after any --scale. Without this it is 1e-6, times the "
        "column's variance if that is below 1, and 0.05 for a category.")
OPTION(MERGE, NONE, merge, "--merge",
    .help = "In a range of k, start each fit from the one above, with its two closest components "
        "merged.")
OPTION(CRITERION, CHOICE, criterion, "--criterion", .preset = "bic",
    CHOICES({"bic", CRITERION_BIC}, {"aic", CRITERION_AIC}),
    .help = "What chooses k in a range.")
OPTION(RADIUS, REAL, radius, "--radius", "X",
    .help = "Add centers until every row is within X of one, after any scaling. -k is then the "
        "most that there may be.")
OPTION(FIRST_ROW, INTEGER, first_row, "--first-row", "N", .min = 1, .max = INT64_MAX,
    .help = "Make row N, counted from 1, the first center, in place of a random one.")
OPTION(EPS, REAL, eps, "--eps", "X",
    .help = "Rows at most X apart, after any scaling, are neighbors. Without this, X is the knee "
        "of --k-distances.")
OPTION(MIN_POINTS, INTEGER, min_points, "--min-points", "N", .min = 1, .max = UINT32_MAX,
    .preset = "5", .alias = "--min-samples",
    .help = "A row is core if it and its neighbors number, or weigh, at least N.")
OPTION(K_DISTANCES, PATH, k_distances, "--k-distances", "OUT",
    .help = "Plot the least eps that makes each row core, sorted, to a .svg or .png file. A good "
        "eps lies at the knee.")
OPTION(MIN_CLUSTER_SIZE, INTEGER, min_cluster_size, "--min-cluster-size", "N", .min = 2,
    .max = UINT32_MAX, .preset = "5", .help = "A group of fewer than N rows is not a cluster.")
OPTION(MAX_CLUSTER_SIZE, INTEGER, max_cluster_size, "--max-cluster-size", "N", .min = 2,
    .max = UINT32_MAX, .help = "Make --selection eom pass over clusters of more than N rows.")
OPTION(SELECTION, CHOICE, selection, "--selection", .preset = "eom",
    CHOICES({"eom", 0}, {"leaf", 1}),
    .help = "Take the clusters that last longest, by excess of mass, or the finest ones, which are "
        "the leaves of the condensed tree.")
OPTION(SELECTION_EPS, REAL, selection_eps, "--selection-eps", "X", .preset = "0",
    .help = "Keep together the clusters that part at a distance below X, after any scaling.")
OPTION(ALLOW_SINGLE_CLUSTER, NONE, allow_single_cluster, "--allow-single-cluster",
    .help = "Let the answer be one cluster, which is otherwise split or left as noise.")
OPTION(STRENGTHS, PATH, strengths, "--strengths", "OUT",
    .help = "Write how firmly each row belongs to its cluster, from 0 for noise to 1, to a .csv, "
        ".tsv or .npy file.")
OPTION(OUTLIER_SCORES, PATH, outlier_scores, "--outlier-scores", "OUT",
    .help = "Write each row's GLOSH score likewise: near 1 if it lies far out from its nearest "
        "cluster.")
OPTION(CONDENSED_TREE, PATH, condensed_tree, "--condensed-tree", "OUT",
    .help = "Draw how the clusters split and shrink as the density rises, in a .svg or .png file.")
OPTION(PRECOMPUTED, NONE, precomputed, "--precomputed",
    .help = "FILE is a square matrix of distances, with zeros on its diagonal. If it only looks "
        "like one, give --metric.")
OPTION(CLARA_ROWS, LIMIT, clara_rows, "--clara-rows", "N|all",
    .help = "Search samples of N rows, or all rows. Without it, or with 0, up to 30,000 rows are "
        "searched whole, and more in samples of 4,000 + 40 k.")
OPTION(CLARA_SAMPLES, INTEGER, clara_samples, "--clara-samples", "N", .min = 1, .max = UINT32_MAX,
    .preset = "5", .help = "How many samples each restart searches.")
OPTION(LINKAGE, CHOICE, linkage, "--linkage", .preset = "ward",
    CHOICES({"single", GLC_LINKAGE_SINGLE}, {"complete", GLC_LINKAGE_COMPLETE},
            {"average", GLC_LINKAGE_AVERAGE}, {"centroid", GLC_LINKAGE_CENTROID},
            {"ward", GLC_LINKAGE_WARD}, {"genie", GLC_LINKAGE_GENIE}),
    .help = "Two clusters are as far apart as their nearest rows, their farthest, their rows on "
        "average, or their means; or by the inertia that merging them would add. genie is "
        "single linkage that keeps the sizes even.")
OPTION(GINI, REAL, gini, "--gini", "X", .preset = "0.3",
    .help = "For genie: while the Gini index of the clusters' sizes is above X, a smallest cluster "
        "merges next. 1 gives single linkage.")
OPTION(HEIGHT, REAL, height, "--height", "X",
    .help = "In place of -k, keep the merges up to this distance, after any scaling.")
OPTION(TREE, PATH, tree, "--tree", "OUT",
    .help = "Write SciPy's linkage matrix to a .csv, .tsv or .npy file: for each merge its two "
        "clusters, its height and its number of rows.")
OPTION(DENDROGRAM, PATH, dendrogram, "--dendrogram", "OUT",
    .help = "Draw the tree in a .svg or .png file. Up to 150 rows are named, by the first column "
        "that is not clustered.")
OPTION(HEAT_MAP, PATH, heat_map, "--heat-map", "OUT",
    .help = "Draw it likewise, with each row's values in color beside its leaf.")
OPTION(GRID, TEXT, grid, "--grid", "COLUMNSxROWS",
    .help = "The map's size in nodes. Without it or -k, 10x10.")
OPTION(TOPOLOGY, CHOICE, topology, "--topology", .preset = "rectangular",
    CHOICES({"rectangular", GLC_TOPOLOGY_RECTANGULAR}, {"hexagonal", GLC_TOPOLOGY_HEXAGONAL}),
    .help = "Whether a node touches eight others, or six.")
OPTION(EPOCHS, INTEGER, epochs, "--epochs", "N", .min = 1, .max = 1000000, .preset = "30",
    .help = "Pass over the rows N times.")
OPTION(FIRST_WIDTH, POSITIVE, first_width, "--first-width", "X",
    .help = "The deviation of the Gaussian by which a row pulls the nodes around its own, in grid "
        "steps, in the first epoch. Without it, half the longer side.")
OPTION(LAST_WIDTH, REAL, last_width, "--last-width", "X", .preset = "1",
    .help = "It falls evenly to X. Less fits the rows more closely; more keeps the map smoother.")
OPTION(U_MATRIX, PATH, u_matrix, "--u-matrix", "OUT",
    .help = "Write each node's mean distance to its neighbors to a .csv, .tsv or .npy file, in the "
        "grid's shape.")

/* Neighbors */
OPTION(QUERIES, PATH, queries, "--queries", "FILE",
    .help = "Find the neighbors of this table's rows instead. Its columns are matched by name, and "
        "scaled as the data's are.")
OPTION(INDICES, PATH, indices, "--indices", "OUT",
    .help = "Write each row's neighbors, nearest first, as row numbers from 0, to a .csv, .tsv or "
        ".npy file; - is standard output.")
OPTION(DISTANCES, PATH, distances, "--distances", "OUT",
    .help = "Write the distances to them likewise, after any scaling.")

/* Streams and checkpoints */
OPTION(METHOD, CHOICE, method, "--method",
    CHOICES({"stream", GLC_STREAM_METHOD_STREAM}, {"clustream", GLC_STREAM_METHOD_CLUSTREAM},
            {"window", GLC_STREAM_METHOD_WINDOW}, {"local-search", GLC_STREAM_METHOD_LOCAL_SEARCH},
            {"birch", GLC_STREAM_METHOD_BIRCH}),
    .help = "What is kept of the past: weighted centers from k-means, micro-clusters, the latest "
        "rows, weighted centers from facility location, or a tree of subclusters.")
OPTION(BLOCK, INTEGER, block, "--block", "N", .min = 1, .max = 1 << 30,
    .help = "Work on N rows at a time; without it, the method chooses. 1 makes clustream go point "
        "by point. A window is fitted again every N rows.")
OPTION(BETA, INTEGER, beta, "--beta", "N", .min = 1, .max = GLC_MAX_CLUSTERS, .preset = "10",
    .help = "For clustream: keep N micro-clusters for each cluster.")
OPTION(HORIZON, INTEGER, horizon, "--horizon", "N", .min = 1, .max = INT64_MAX,
    .help = "For clustream: cluster about the latest N rows, and let micro-clusters go that have "
        "been idle for so long.")
OPTION(WINDOW, INTEGER, window, "--window", "N", .min = 1, .max = 1 << 30, .preset = "10000",
    .help = "For window: cluster the latest N rows.")
OPTION(THRESHOLD, REAL, threshold, "--threshold", "X", .preset = "0",
    .help = "For birch: a subcluster's greatest radius, after any scaling; 0 is the least that "
        "keeps the tree within bounds.")
OPTION(EVERY, INTEGER, every, "--every", "N", .min = 1, .max = INT64_MAX,
    .help = "Print the clusters as a line of JSON after every N rows, and at the end.")
OPTION(SUMMARIES, PATH, summaries, "--summaries", "OUT",
    .help = "Write what the clusters are made of, such as micro-clusters, to a .csv, .tsv or .npy "
        "file: each one's center, rows and radius.")
OPTION(CHECKPOINT, PATH, checkpoint, "--checkpoint", "FILE",
    .help = "Save the whole state here: now and then, at Ctrl-C, and when the run ends.")
OPTION(CHECKPOINT_EVERY, REAL, checkpoint_every, "--checkpoint-every", "SECONDS", .preset = "1",
    .help = "The least time between saves, which take at most a twentieth of the run; 0 saves at "
        "every step.")
OPTION(RESUME, NONE, resume, "--resume",
    .help = "Go on from the checkpoint, if there is one, with the same input and options.")
OPTION(CONTINUE, NONE, continues, "--continue",
    .help = "Go on from the checkpoint with an input that has only new rows.")
OPTION(BAD_ROWS, CHOICE, bad_rows, "--bad-rows", .preset = "stop",
    CHOICES({"stop", BAD_ROWS_STOP}, {"skip", BAD_ROWS_SKIP}),
    .help = "At a row that cannot be used, save and stop, or count it and go on.")

/* Joins */
OPTION(TIME, TEXT, time, "--time", "LIST",
    .help = "Rows arrive in the order of this column of numbers or ISO dates. Where the files call "
        "it differently, list the names, as in R.sent,S.seen. Without it, the files give a row "
        "each in turn.")
OPTION(STREAM, TEXT, stream, "--stream", "COLUMN", .preset = "stream",
    .help = "In one FILE of all the streams, the column that names each row's stream.")
OPTION(PROBABILITY, TEXT, probability, "--probability", "LIST",
    .help = "The column that holds each row's probability: q, or R.q,S.trust; or none. Without it, "
        "a column p if there is one.")
OPTION(TEXT, TEXT, text, "--text", "LIST",
    .help = "Compare these columns as they are spelled, so that 007 is not 7: id, or R.id for one "
        "stream's.")
OPTION(MIN_PROBABILITY, REAL, min_probability, "--min-probability", "X", .preset = "0",
    .help = "Keep the results whose probability is at least X.")
OPTION(COUNT_ONLY, NONE, count, "--count",
    .help = "Give only the number of results, a line for each query.")

/* Documents */
OPTION(ID, TEXT, id, "--id", "COLUMN",
    .help = "Name each document by this column or field. Without it, by one called id, or else by "
        "its number from 1.")
OPTION(LANGUAGE, TEXT, language, "--language", "NAME", .preset = "auto",
    .help = "Chooses the stemmer and stop words: english, german, another of Snowball's languages, "
        "or none. auto tells the first two apart.")
OPTION(NO_STEM, NONE, no_stem, "--no-stem",
    .help = "Keep words whole, so that market and markets are two terms.")
OPTION(STOP_WORDS, PATH, stop_words, "--stop-words", "FILE|none",
    .help = "Leave out the words in this UTF-8 file, in place of the language's own list.")
OPTION(WITHOUT, TEXT, more_stop_words, "--without", "LIST", .help = "Leave out these words too.")
OPTION(MIN_DF, TEXT, min_df, "--min-df", "N|SHARE",
    .help = "Keep terms that are in at least N documents, or in a share such as 0.01 or 1%. "
        "Without it, 2; but 1 for fewer than 100 documents.")
OPTION(MAX_DF, TEXT, max_df, "--max-df", "N|SHARE",
    .help = "Keep terms that are in at most so many. Without it, 90%; but all for fewer than 100 "
        "documents.")
OPTION(MAX_TERMS, INTEGER, max_terms, "--max-terms", "N", .min = 1, .max = GLC_MAX_SPARSE_COLUMNS,
    .preset = "1048576", .help = "Of those, keep the N that are in the most documents.")
OPTION(WEIGHTING, CHOICE, weighting, "--weighting", .preset = "sublinear",
    CHOICES({"tfidf", WEIGHTING_TFIDF}, {"sublinear", WEIGHTING_SUBLINEAR}),
    .help = "Geduldig's tf / max tf times ln(N / df), or 1 + ln tf times a smoothed idf, which "
        "lets a repeated word count for less.")
OPTION(REFERENCE, PATH, reference, "--reference", "FILE",
    .help = "Weigh by TF-ICF, with the document frequencies that --save-reference wrote.")
OPTION(SAVE_REFERENCE, PATH, save_reference, "--save-reference", "OUT",
    .help = "Write how many documents hold each term to a .json file. It needs no -k.")
OPTION(TOP, INTEGER, top, "--top", "N", .max = 1000, .preset = "10",
    .help = "Show each topic's N heaviest terms.")
OPTION(TYPICAL, INTEGER, typical, "--typical", "N", .max = 1000, .preset = "3",
    .help = "Show the N documents nearest to each topic's center.")
OPTION(STEPS, INTEGER, steps, "--steps", "N", .min = 1, .max = 100000, .preset = "200",
    .help = "Let the boids of --method flock fly for N steps.")

/* Scores */
OPTION(TRUTH, PATH, truth, "--truth", "COLUMN|FILE",
    .help = "Score the clusters against known classes: a column, which is then not clustered, or a "
        "file with one for each row.")
OPTION(SAMPLE, LIMIT, sample, "--sample", "N|all", .preset = "20000",
    .help = "Silhouette and Dunn compare every pair of rows, so they use at most N random rows; 0 "
        "leaves them out. Giving it asks for the scores.")

/* Made-up data, and experiments */
OPTION(N, INTEGER, n, "-n", "N", .min = 1, .max = INT64_MAX, .preset = "1000",
    .help = "The number of rows.")
OPTION(D, INTEGER, d, "-d", "N", .min = 1, .max = GLC_MAX_COLUMNS, .preset = "2",
    .help = "The number of columns.")
OPTION(DISTRIBUTION, CHOICE, distribution, "--distribution", .preset = "mixture",
    CHOICES({"mixture", GLC_DISTRIBUTION_MIXTURE}, {"uniform", GLC_DISTRIBUTION_UNIFORM}),
    .help = "Gaussian clouds around k means in the unit cube, or noise that fills the cube and is "
        "labelled -1.")
OPTION(SIGMA, REAL, sigma, "--sigma", "X", .preset = "0.1",
    .help = "The standard deviation of each cloud.")
OPTION(SHAPE, CHOICE, shape, "--shape",
    CHOICES({"kdd", SHAPE_KDD}, {"narrow", SHAPE_NARROW}, {"paper", SHAPE_PAPER},
            {"wide", SHAPE_WIDE}, {"index", SHAPE_INDEX}),
    .help = "A benchmark's -n, -d and -k, each of which you may still give.")
OPTION(DRIFT, INTEGER, drift, "--drift", "N", .min = 1, .max = INT64_MAX,
    .help = "Draw new means every N rows. Cao and Zhou's stream has 10000.")
OPTION(ENDLESS, NONE, endless, "--endless",
    .help = "Write rows to a pipe for as long as it is read.")
OPTION(NPY, NONE, npy, "--npy",
    .help = "Write the rows as .npy to standard output too, which is far quicker than text.")
OPTION(TYPE, CHOICE, type, "--type", CHOICES({"float32", GLC_FLOAT32}, {"float64", GLC_FLOAT64}),
    .help = "The type of the values. Without it, float32, unless that would blur the first rows, "
        "as it does timestamps.")
OPTION(DATA, PATH, data, "--data", "FILE",
    .help = "The paper's real data. Without it, the figures that need it are marked as not run.")
OPTION(FIGURE, INTEGER, figure, "--figure", "N", .max = UINT16_MAX,
    .help = "Only this figure, by the paper's number.")
OPTION(QUICK, NONE, quick, "--quick",
    .help = "Use small data, which even a software renderer gets through.")
OPTION(LARGE, NONE, large, "--large", .help = "Add the large workloads, which need a real GPU.")
OPTION(SWEEP, TEXT, sweep, "--sweep", "NAME=LIST",
    .help = "The points of the figures that vary NAME, as in K=4,16,64. NAME is N, d, K or another "
        "variable of the paper's.")
OPTION(BUDGET, REAL, budget, "--budget", "SECONDS",
    .help = "Spend at most this long on more runs where noise leaves a claim open. Without it, "
        "half as long as the first runs took, or 3 seconds.")
OPTION(MARKDOWN, NONE, markdown, "--markdown", .help = "Print the table of claims as Markdown.")

/* Output */
OPTION(OUTPUT, PATH, output, "-o", "OUT", .alias = "--output",
    .help = "Write the command's product to this file.")
OPTION(LABELS, PATH, labels, "--labels", "OUT",
    .help = "Write each row's cluster, counted from 0, to a .csv, .tsv or .npy file; - is standard "
        "output.")
OPTION(CENTERS, PATH, centers, "--centers", "OUT",
    .help = "Write the centers likewise, one a row, under the input's column names.")
OPTION(MEMBERSHIPS, PATH, memberships, "--memberships", "OUT",
    .help = "Write how much each row belongs to each cluster to a .csv, .tsv or .npy file, in k "
        "columns that sum to 1.")
OPTION(ANNOTATE, PATH, annotate, "--annotate", "OUT",
    .help = "Write the input's rows again, with a cluster column at the end.")
OPTION(RECOLOR, PATH, recolor, "--recolor", "OUT",
    .help = "Write the input, a PNG or JPEG picture, again as a .png file in which each pixel has "
        "the color of its cluster's center.")
OPTION(MODEL, PATH, model, "--model", "OUT",
    .help = "Save the fit, so that 'glcluster predict' can label new rows.")
OPTION(PLOT, PATH, plot, "--plot", "OUT",
    .help = "Draw the clusters, or the scores of a range of k, in a .svg or .png file.")
OPTION(REPORT, PATH, report, "--report", "OUT",
    .help = "Explain the clusters in one .html page, which needs no network and can be handed on. "
            "It shows a few rows, but no column that was ignored.")
OPTION(JSON, NONE, json, "--json", .help = "Print one JSON object, for a script to read.")
OPTION(QUIET, NONE, quiet, "--quiet", .alias = "-q",
    .help = "Print no summary, notes or progress. Warnings and errors remain.")
OPTION(HELP, NONE, help, "--help", .alias = "-h", .help = "Print this help.")

#undef OPTION
#undef TABLE_OPTION
