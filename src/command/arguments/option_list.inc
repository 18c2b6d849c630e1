/* Every option, once. OPTION(ID, KIND, member, "--flag", ...) makes the constant OPTION_ID, a
 * member of `settings` whose type suits VALUE_KIND, and a row of option_table, which takes the rest
 * of the arguments. TABLE_OPTION is the same for a member that `settings.table` has already. */
/* clang-format off */

/* Input */
TABLE_OPTION(COLUMNS, TEXT, columns, "--columns", "LIST",
    .help = "Use only these columns, given by name, by number from 1 or as ranges, as in "
        "1,5-8,age. By default every column of numbers is used, except those that hold "
        "identifiers.")
TABLE_OPTION(IGNORE, TEXT, ignore, "--ignore", "LIST",
    .help = "Leave these columns out. Give them by name, by number from 1 or as ranges.")
TABLE_OPTION(WEIGHTS, TEXT, weights, "--weights", "COLUMN",
    .help = "Take each row's weight from this column, which is then not clustered. A row of "
        "weight 2 counts as two rows. No weight may be negative.")
OPTION(CATEGORIES, CHOICE, categories, "--categories", .preset = "auto",
    CHOICES({"auto", CATEGORIES_AUTO}, {"onehot", CATEGORIES_ONEHOT}, {"none", CATEGORIES_NONE}),
    .help = "onehot also uses the text columns that have few different values. Each value "
        "becomes a column of 0 and 1, a whole text column counts as much as one scaled number, "
        "and the default of --scale becomes zscore. auto acts as onehot only for a table "
        "without numbers. none leaves all text out.")
TABLE_OPTION(NOMINAL, TEXT, nominal, "--nominal", "LIST",
    .help = "Treat these columns as categories although they hold numbers, such as postal "
        "codes. This implies --categories onehot.")
TABLE_OPTION(TRANSPOSE, NONE, transpose, "--transpose",
    .help = "Swap the rows and columns of the file, as for a table with a column for each gene.")
OPTION(METRIC, CHOICE, metric, "--metric", .preset = "euclidean",
    CHOICES(METRICS_OF_VECTORS, {"rmsd", GLC_METRIC_RMSD}),
    .help = "Choose how rows are compared. cosine compares their directions, pearson uses "
        "their correlation, and any other choice is a distance. A row of zeros has no "
        "direction and a constant row has no correlation, so such a row is labelled -1.")
OPTION(SCALE, CHOICE, scale, "--scale", .preset = "none",
    CHOICES({"none", GLC_SCALE_NONE}, {"zscore", GLC_SCALE_ZSCORE}, {"minmax", GLC_SCALE_MINMAX},
        {"robust", GLC_SCALE_ROBUST}),
    .help = "Scale the columns so that none outweighs the others. zscore gives each column "
        "mean 0 and variance 1. minmax brings it into the range 0 to 1. robust gives it median "
        "0 and interquartile range 1, which outliers do not sway. Distances are then in scaled "
        "units, but centers stay in the input's units.")
OPTION(MISSING, CHOICE, missing, "--missing", .preset = "error",
    CHOICES({"error", GLC_MISSING_ERROR}, {"drop", GLC_MISSING_DROP}, {"mean", GLC_MISSING_MEAN},
        {"median", GLC_MISSING_MEDIAN}),
    .help = "Choose what happens at a missing value. error stops the run. drop leaves the row "
        "out and labels it -1. mean and median fill in the column's mean or median.")
OPTION(SHIFT, TEXT, shift, "--shift", "LIST|none",
    .help = "Subtract these numbers, one for each column used, before the values are rounded "
        "to float32. By default they are chosen from the first 4,096 rows, so give them only "
        "when a message asks for them.")
OPTION(UNIT, POSITIVE, unit, "--unit", "X",
    .help = "Divide the values by X, rounded down to a power of two, before they are rounded "
        "to float32. By default X is chosen from the first 4,096 rows, so give it only when a "
        "message asks for it.")

/* Text files */
TABLE_OPTION(SEPARATOR, TEXT, separator, "--separator", "CHAR",
    .help = "Split fields at this character. Write tab for a tab, or space for any run of "
        "blanks. By default the separator is guessed.")
TABLE_OPTION(DECIMAL, TEXT, decimal, "--decimal", "CHAR",
    .help = "Read this character, a point or a comma, as the decimal mark. By default the mark "
        "is guessed.")
TABLE_OPTION(THOUSANDS, TEXT, thousands, "--thousands", "CHAR",
    .help = "Let this character group digits, as the comma does in 1,234.5. It may be a comma, "
        "a point, an apostrophe or the word space. It is never guessed.")
TABLE_OPTION(HEADER, TEXT, header, "--header", "yes|no",
    .help = "Say whether the first row names the columns. By default that is guessed.")
TABLE_OPTION(SKIP, TEXT, skip, "--skip", "N",
    .help = "Pass over exactly N lines above the table and its header. By default the number "
        "is guessed.")
TABLE_OPTION(QUOTE, TEXT, quote, "--quote", "CHAR|none",
    .help = "Let this character enclose a field that holds the separator. It may be a double "
        "quote, which is the default, a single quote or a backtick.")
TABLE_OPTION(NA, TEXT, na, "--na", "LIST",
    .help = "Take these words or numbers for missing values, as in --na -200,none. Empty cells "
        "and the usual marks, such as NA, are missing in any case.")
TABLE_OPTION(ENCODING, TEXT, encoding, "--encoding", "NAME",
    .help = "Read the text in this encoding, such as latin1, windows-1252 or UTF-16. By "
        "default it is UTF-8.")

/* Running */
OPTION(ENGINE, CHOICE, engine, "--engine", .preset = "auto",
    CHOICES({"auto", GLC_ENGINE_AUTO}, {"raster", GLC_ENGINE_RASTER},
            {"compute", GLC_ENGINE_COMPUTE}, {"cpu", GLC_ENGINE_CPU},
            {"fastest", GLC_ENGINE_FASTEST}),
    .help = "Choose where the work runs. raster uses the GPU's depth and stencil tests, which "
        "is the method of 2007. compute uses compute shaders, and cpu needs no GPU. fastest "
        "picks compute or cpu for the job. auto takes raster for a job of up to about a "
        "second, and otherwise acts as fastest. All give the same result, except that fcm and "
        "gmm agree only within rounding.")
OPTION(DEVICE, INTEGER, device, "--device", "N", .max = INT32_MAX,
    .help = "Use the GPU that 'glcluster devices' lists under this number. By default the "
        "first one that can run the engine is used.")
OPTION(CONTEXT, CHOICE, platform, "--context",
    CHOICES({"egl", GLC_PLATFORM_EGL}, {"glfw", GLC_PLATFORM_GLFW}, {"gles", GLC_PLATFORM_GLES}),
    .help = "Choose how OpenGL is opened. egl needs no display, glfw opens a hidden window on "
        "one, and gles opens OpenGL ES. By default egl is tried first, and then glfw.")
OPTION(THREADS, INTEGER, threads, "--threads", "N", .max = 1024, .preset = "0",
    .help = "Use N threads on the processor. 0 gives one for each core that the process may "
        "use.")
OPTION(MEMORY, BYTES, memory, "--memory", "SIZE",
    .help = "Let the engine hold at most this much on the GPU, or in main memory if it runs on "
        "the processor. Write it as 512M or 1.5G, in powers of 1,024. By default the limit is "
        "what is free.")
OPTION(PRUNE, CHOICE, prune, "--prune", .preset = "on",
    CHOICES({"on", GLC_PRUNE_ON}, {"off", GLC_PRUNE_OFF}),
    .help = "on lets the compute and cpu engines skip distances that cannot change the result. "
        "off turns those shortcuts off, which gives the same result and serves to compare "
        "speeds.")
OPTION(PROFILE, CHOICE, profile, "--profile", .preset = "modern",
    CHOICES({"modern", GLC_PROFILE_MODERN}, {"2007", GLC_PROFILE_2007}),
    .help = "2007 runs the raster or cpu engine within the limits of that year's hardware. On "
        "raster, its 24-bit depth buffer may change some labels. modern uses today's hardware "
        "in full.")
OPTION(SHADERS, PATH, shaders, "--shaders", "FOLDER",
    .help = "Read the shaders from this copy of the project's shaders folder, in place of the "
        "built-in ones. 'glcluster verify' checks edited shaders.")
OPTION(SEED, INTEGER, seed, "--seed", "N", .max = UINT64_MAX, .preset = "0",
    .help = "Start the random choices from N. The same seed gives the same choices on every "
        "machine.")

/* Fits */
OPTION(K, RANGE, k, "-k", "N", .min = 1, .max = GLC_MAX_CLUSTERS,
    .help = "Make N clusters, up to 65,536. A range such as 2:12 tries each number, compares "
        "the scores and keeps the best.")
OPTION(INIT, PATH, init, "--init", "FILE", .preset = "kmeans++",
    CHOICES({"kmeans++", GLC_INIT_KMEANSPP}, {"random", GLC_INIT_RANDOM},
            {"first", GLC_INIT_FIRST}),
    .help = "Choose the starting centers. kmeans++ draws rows that lie well apart, random "
        "draws any rows, and first takes the first k distinct rows. A FILE holds one center on "
        "each row, as --centers writes them, and makes -k needless.")
OPTION(RESTARTS, INTEGER, restarts, "--restarts", "N", .min = 1, .max = UINT32_MAX, .preset = "1",
    .help = "Fit N times from different random starts, and keep the best fit.")
OPTION(CHOOSE, CHOICE, choose, "--choose", .preset = "objective",
    CHOICES({"objective", GLC_CHOOSE_OBJECTIVE}, {"dunn", GLC_CHOOSE_DUNN},
            {"davies-bouldin", GLC_CHOOSE_DAVIES_BOULDIN}),
    .help = "Choose which of the restarts is kept. objective keeps the one with the least "
        "inertia, dunn the one with the greatest Dunn index, and davies-bouldin the one with "
        "the least Davies-Bouldin index.")
OPTION(MAX_ITER, INTEGER, max_iter, "--max-iter", "N", .min = 1, .max = UINT32_MAX, .preset = "300",
    .help = "Stop after N iterations at most.")
OPTION(TOL, REAL, tol, "--tol", "X", .preset = "1e-4",
    .help = "Stop when the squares of the centers' moves in one iteration add up to at most X "
        "times the mean variance of the columns. With 0 the fit runs until no label changes.")
OPTION(EMPTY, CHOICE, empty, "--empty", .preset = "relocate",
    CHOICES({"relocate", GLC_EMPTY_RELOCATE}, {"keep", GLC_EMPTY_KEEP}),
    .help = "Choose what happens to a cluster that loses all its rows. relocate moves its "
        "center to the row that is farthest from its own center, and keep leaves it in place.")
OPTION(REFINE, NONE, refine, "--refine",
    .help = "After each fit, move centers from where they help least to where the error is "
        "greatest, for as long as that lowers the inertia. With many clusters this gains more "
        "than restarts do.")
OPTION(SUBSPACES, INTEGER, subspaces, "--subspaces", "M", .min = 1, .max = GLC_MAX_COLUMNS,
    .help = "Cut the columns into M equal groups and cluster each group by itself, as product "
        "quantization does. --labels then has M columns, and --centers holds the M codebooks "
        "side by side.")
OPTION(UPDATE, CHOICE, update, "--update",
    CHOICES({"gpu", GLC_UPDATE_GPU}, {"cpu", GLC_UPDATE_CPU}),
    .help = "Choose where the new centers are summed in each iteration. By default the compute "
        "engine does it on the GPU, and the raster engine on the processor. The result is the "
        "same.")
OPTION(FUZZIFIER, REAL, fuzzifier, "--fuzzifier", "M", .alias = "-m", .preset = "2",
    .help = "Set how widely a row is shared among the clusters. M must be above 1, and near 1 "
        "the result is that of k-means. A table of many columns needs a small M, or all "
        "centers merge.")
OPTION(DISTANCE, CHOICE, distance, "--distance", .preset = "euclidean",
    CHOICES({"euclidean", GLC_FCM_DISTANCE_EUCLIDEAN},
            {"mahalanobis", GLC_FCM_DISTANCE_MAHALANOBIS},
            {"gk", GLC_FCM_DISTANCE_GUSTAFSON_KESSEL}),
    .help = "Choose the shape of the fuzzy clusters. euclidean makes them round, mahalanobis "
        "gives them all the shape of the whole data, and gk (Gustafson-Kessel) gives each an "
        "ellipsoid of its own.")
OPTION(COVARIANCE, CHOICE, covariance, "--covariance", .preset = "full",
    CHOICES({"full", GLC_COVARIANCE_FULL}, {"diagonal", GLC_COVARIANCE_DIAGONAL}),
    .help = "full lets each Gaussian lie at any angle. diagonal keeps its axes along the "
        "columns, which is quicker and needs fewer rows.")
OPTION(VARIANCE_FLOOR, POSITIVE, variance_floor, "--variance-floor", "X",
    .help = "Add X to every variance, after any scaling, so that no Gaussian collapses. By "
        "default X is 1e-6, times the column's variance if that is below 1, and it is 0.05 for "
        "a category.")
OPTION(MERGE, NONE, merge, "--merge",
    .help = "In a range of k, work downward, and start each fit from the previous one with its "
        "two closest Gaussians merged.")
OPTION(CRITERION, CHOICE, criterion, "--criterion", .preset = "bic",
    CHOICES({"bic", CRITERION_BIC}, {"aic", CRITERION_AIC}),
    .help = "Choose the score by which the best number of clusters is picked when -k is a "
        "range.")
OPTION(RADIUS, REAL, radius, "--radius", "X",
    .help = "Add centers until every row is within X of one, after any scaling. If -k is given "
        "as well, it limits the number of centers.")
OPTION(FIRST_ROW, INTEGER, first_row, "--first-row", "N", .min = 1, .max = INT64_MAX,
    .help = "Make row N, counted from 1, the first center. By default a random row is drawn.")
OPTION(EPS, REAL, eps, "--eps", "X",
    .help = "Take two rows for neighbors if they are at most X apart, after any scaling. By "
        "default X is read from the knee of the curve that --k-distances draws.")
OPTION(MIN_POINTS, INTEGER, min_points, "--min-points", "N", .min = 1, .max = UINT32_MAX,
    .preset = "5", .alias = "--min-samples",
    .help = "Take a row for a core row if it and its neighbors number at least N. With "
        "--weights, their weights must add up to N.")
OPTION(K_DISTANCES, PATH, k_distances, "--k-distances", "OUT",
    .help = "Draw, in a .svg or .png file, the sorted curve of the least --eps that makes each "
        "row a core row. A good value lies at the knee of the curve.")
OPTION(MIN_CLUSTER_SIZE, INTEGER, min_cluster_size, "--min-cluster-size", "N", .min = 2,
    .max = UINT32_MAX, .preset = "5",
    .help = "Take no group of fewer than N rows for a cluster.")
OPTION(MAX_CLUSTER_SIZE, INTEGER, max_cluster_size, "--max-cluster-size", "N", .min = 2,
    .max = UINT32_MAX,
    .help = "Under --selection eom, pass over clusters of more than N rows in favor of their "
        "parts.")
OPTION(SELECTION, CHOICE, selection, "--selection", .preset = "eom",
    CHOICES({"eom", 0}, {"leaf", 1}),
    .help = "Choose the clusters from the tree of dense groups. eom (excess of mass) takes "
        "those that last longest as the density rises. leaf takes the finest ones.")
OPTION(SELECTION_EPS, REAL, selection_eps, "--selection-eps", "X", .preset = "0",
    .help = "Do not split a cluster into parts that are less than X apart, after any scaling.")
OPTION(ALLOW_SINGLE_CLUSTER, NONE, allow_single_cluster, "--allow-single-cluster",
    .help = "Allow the answer to be a single cluster. By default such data is split or left as "
        "noise.")
OPTION(STRENGTHS, PATH, strengths, "--strengths", "OUT",
    .help = "Write how firmly each row belongs to its cluster to a .csv, .tsv or .npy file. "
        "The values run from 0, for noise, to 1.")
OPTION(OUTLIER_SCORES, PATH, outlier_scores, "--outlier-scores", "OUT",
    .help = "Write each row's GLOSH outlier score to a .csv, .tsv or .npy file. The score runs "
        "from 0 to near 1, for a row that lies far out from its nearest cluster.")
OPTION(CONDENSED_TREE, PATH, condensed_tree, "--condensed-tree", "OUT",
    .help = "Draw how the clusters split and shrink as the density rises, in a .svg or .png file.")
OPTION(PRECOMPUTED, NONE, precomputed, "--precomputed",
    .help = "Read FILE as a square matrix of distances, with zeros on its diagonal. For a "
        "table of rows that only looks like such a matrix, give --metric instead.")
OPTION(CLARA_ROWS, LIMIT, clara_rows, "--clara-rows", "N|all",
    .help = "Look for the medoids in random samples of N rows (the CLARA method), or in all "
        "rows. By default, and with 0, up to 30,000 rows are searched whole, and a larger "
        "table in samples of 4,000 + 40 k rows.")
OPTION(CLARA_SAMPLES, INTEGER, clara_samples, "--clara-samples", "N", .min = 1, .max = UINT32_MAX,
    .preset = "5",
    .help = "Search N samples in each restart, when the rows are sampled as --clara-rows "
        "describes.")
OPTION(LINKAGE, CHOICE, linkage, "--linkage", .preset = "ward",
    CHOICES({"single", GLC_LINKAGE_SINGLE}, {"complete", GLC_LINKAGE_COMPLETE},
            {"average", GLC_LINKAGE_AVERAGE}, {"centroid", GLC_LINKAGE_CENTROID},
            {"ward", GLC_LINKAGE_WARD}, {"genie", GLC_LINKAGE_GENIE}),
    .help = "Choose how far apart two clusters are. single goes by their nearest rows, "
        "complete by their farthest rows, average by all pairs of rows, and centroid by their "
        "means. ward goes by the inertia that merging them would add. genie is single linkage "
        "that keeps the sizes even. centroid and ward need the Euclidean metric.")
OPTION(GINI, REAL, gini, "--gini", "X", .preset = "0.3",
    .help = "Set how uneven --linkage genie lets the clusters' sizes grow, from 0 to 1. While "
        "their Gini index is above X, a smallest cluster merges next. With 1 the result is "
        "single linkage.")
OPTION(HEIGHT, REAL, height, "--height", "X",
    .help = "Cut the tree at this height, after any scaling, and not by -k. The merges up to X "
        "are kept.")
OPTION(TREE, PATH, tree, "--tree", "OUT",
    .help = "Write the tree to a .csv, .tsv or .npy file as SciPy's linkage matrix. Each row "
        "of it holds the two clusters of a merge, its height and its number of rows.")
OPTION(DENDROGRAM, PATH, dendrogram, "--dendrogram", "OUT",
    .help = "Draw the tree in a .svg or .png file. If there are at most 150 rows, the first "
        "column that is not clustered names them.")
OPTION(HEAT_MAP, PATH, heat_map, "--heat-map", "OUT",
    .help = "Draw the tree in a .svg or .png file, with each row's values in color beside its "
        "leaf.")
OPTION(GRID, TEXT, grid, "--grid", "COLUMNSxROWS",
    .help = "Give the map this many columns and rows of nodes, up to 65,536 nodes in all. "
        "Without --grid or -k, the map is 10x10.")
OPTION(TOPOLOGY, CHOICE, topology, "--topology", .preset = "rectangular",
    CHOICES({"rectangular", GLC_TOPOLOGY_RECTANGULAR}, {"hexagonal", GLC_TOPOLOGY_HEXAGONAL}),
    .help = "Choose how the nodes are laid out. On a rectangular map a node touches eight "
        "others, and on a hexagonal map six.")
OPTION(EPOCHS, INTEGER, epochs, "--epochs", "N", .min = 1, .max = 1000000, .preset = "30",
    .help = "Train the map in N passes over the rows.")
OPTION(FIRST_WIDTH, POSITIVE, first_width, "--first-width", "X",
    .help = "Set how far a row pulls the nodes around its own in the first epoch. X is the "
        "standard deviation of a Gaussian, in steps of the grid. By default it is half the "
        "grid's longer side.")
OPTION(LAST_WIDTH, REAL, last_width, "--last-width", "X", .preset = "1",
    .help = "Set how far a row pulls the nodes around its own in the last epoch, in steps of "
        "the grid. The width falls evenly from --first-width to X. A smaller X fits the rows "
        "more closely, and a larger one keeps the map smoother. About 0.5 suits a map of up to "
        "16 nodes.")
OPTION(U_MATRIX, PATH, u_matrix, "--u-matrix", "OUT",
    .help = "Write each node's mean distance to its neighbors to a .csv, .tsv or .npy file, in the "
        "grid's shape.")

/* Neighbors */
OPTION(QUERIES, PATH, queries, "--queries", "FILE",
    .help = "Find neighbors for the rows of this second table, among the rows of the first. "
        "Its columns are matched by name, and scaled as those of the first table are.")
OPTION(INDICES, PATH, indices, "--indices", "OUT",
    .help = "Write the row numbers of each row's neighbors, counted from 0 and nearest first, "
        "to a .csv, .tsv or .npy file, or to standard output for -.")
OPTION(DISTANCES, PATH, distances, "--distances", "OUT",
    .help = "Write each row's distances to its neighbors, after any scaling, to a .csv, .tsv "
        "or .npy file.")

/* Streams and checkpoints */
OPTION(METHOD, CHOICE, method, "--method",
    CHOICES({"stream", GLC_STREAM_METHOD_STREAM}, {"clustream", GLC_STREAM_METHOD_CLUSTREAM},
            {"window", GLC_STREAM_METHOD_WINDOW}, {"local-search", GLC_STREAM_METHOD_LOCAL_SEARCH},
            {"birch", GLC_STREAM_METHOD_BIRCH}),
    .help = "Choose what is kept of past rows. stream keeps weighted centers that k-means "
        "finds in each block, and is the quickest. local-search finds such centers by facility "
        "location. birch keeps a tree of small subclusters. clustream keeps micro-clusters and "
        "their history. window keeps the latest rows themselves.")
OPTION(BLOCK, INTEGER, block, "--block", "N", .min = 1, .max = 1 << 30,
    .help = "Work on N rows at a time. By default the method chooses N. With 1, clustream "
        "takes the rows one by one, as its paper does. The method window fits its clusters "
        "again after every block.")
OPTION(BETA, INTEGER, beta, "--beta", "N", .min = 1, .max = GLC_MAX_CLUSTERS, .preset = "10",
    .help = "Under --method clustream, keep N micro-clusters for each cluster.")
OPTION(HORIZON, INTEGER, horizon, "--horizon", "N", .min = 1, .max = INT64_MAX,
    .help = "Under --method clustream, cluster about the latest N rows, and let go of "
        "micro-clusters that took in none of those rows. By default all rows are clustered.")
OPTION(WINDOW, INTEGER, window, "--window", "N", .min = 1, .max = 1 << 30, .preset = "10000",
    .help = "Under --method window, cluster exactly the latest N rows.")
OPTION(THRESHOLD, REAL, threshold, "--threshold", "X", .preset = "0",
    .help = "Under --method birch, keep the radius of a subcluster within X, after any "
        "scaling. 0 stands for the least radius that keeps the tree within its size limit.")
OPTION(EVERY, INTEGER, every, "--every", "N", .min = 1, .max = INT64_MAX,
    .help = "Print the clusters as a line of JSON after every N rows, and once more at the "
        "end. Each line costs a fit, so a very small N is slow.")
OPTION(SUMMARIES, PATH, summaries, "--summaries", "OUT",
    .help = "Write the summaries that the clusters are made of, such as micro-clusters, to a "
        ".csv, .tsv or .npy file. Each row holds a summary's center, its number of rows and "
        "its radius.")
OPTION(CHECKPOINT, PATH, checkpoint, "--checkpoint", "FILE",
    .help = "Save the whole state of the run in FILE from time to time, at Ctrl-C and at the "
        "end. A FILE that exists already is refused, unless the run goes on from it.")
OPTION(CHECKPOINT_EVERY, REAL, checkpoint_every, "--checkpoint-every", "SECONDS", .preset = "1",
    .help = "Wait at least this long between two saves of --checkpoint. The wait grows so that "
        "saving takes at most a twentieth of the run. With 0, every step is saved.")
OPTION(RESUME, NONE, resume, "--resume",
    .help = "Go on from the file of --checkpoint, or start afresh if it does not exist. Give "
        "the same input and options as before.")
OPTION(CONTINUE, NONE, continues, "--continue",
    .help = "Go on from the file of --checkpoint with an input that holds only new rows.")
OPTION(BAD_ROWS, CHOICE, bad_rows, "--bad-rows", .preset = "stop",
    CHOICES({"stop", BAD_ROWS_STOP}, {"skip", BAD_ROWS_SKIP}),
    .help = "Choose what happens at a row that cannot be used. stop saves any checkpoint and "
        "ends the run. skip counts the row, labels it -1 and goes on.")

/* Joins */
OPTION(TIME, TEXT, time, "--time", "LIST",
    .help = "Let the rows arrive in the order of this column, which holds numbers or ISO "
        "dates. If the files name it differently, list the names, as in R.sent,S.seen. By "
        "default the files take turns, a row at a time.")
OPTION(STREAM, TEXT, stream, "--stream", "COLUMN", .preset = "stream",
    .help = "When one FILE holds all the streams, read the name of each row's stream from this "
        "column.")
OPTION(PROBABILITY, TEXT, probability, "--probability", "LIST",
    .help = "Read each row's probability from this column. Give one name, or one for each "
        "stream as in R.q,S.trust, or the word none. By default a column called p is used if "
        "there is one.")
OPTION(TEXT, TEXT, text, "--text", "LIST",
    .help = "Compare these columns as they are spelled, so that 007 differs from 7. Write id "
        "for that column of every stream, or R.id for that of one stream.")
OPTION(MIN_PROBABILITY, REAL, min_probability, "--min-probability", "X", .preset = "0",
    .help = "Keep only the results whose probability is at least X.")
OPTION(COUNT_ONLY, NONE, count, "--count",
    .help = "Print only the number of results, on one line for each query.")

/* Documents */
OPTION(ID, TEXT, id, "--id", "COLUMN",
    .help = "Name each document by this column or field. By default the one called id is used, "
        "or else the document's number from 1.")
OPTION(LANGUAGE, TEXT, language, "--language", "NAME", .preset = "auto",
    .help = "Use the stemmer and stop words of this language: english, german, another of "
        "Snowball's languages, or none. auto decides between English and German.")
OPTION(NO_STEM, NONE, no_stem, "--no-stem",
    .help = "Keep words whole, so that market and markets are two terms. By default words are "
        "cut to their stems.")
OPTION(STOP_WORDS, PATH, stop_words, "--stop-words", "FILE|none",
    .help = "Leave out the words that this UTF-8 file lists, in place of the language's own "
        "stop words. none keeps all words.")
OPTION(WITHOUT, TEXT, more_stop_words, "--without", "LIST",
    .help = "Leave out these words, separated by commas, in addition to the stop words.")
OPTION(MIN_DF, TEXT, min_df, "--min-df", "N|SHARE",
    .help = "Keep only the terms that occur in at least N documents, or in a share of them "
        "such as 0.01 or 1%. By default N is 2, or 1 if there are fewer than 100 documents.")
OPTION(MAX_DF, TEXT, max_df, "--max-df", "N|SHARE",
    .help = "Keep only the terms that occur in at most N documents, or in a share of them such "
        "as 0.5 or 50%. By default the share is 90%, or all if there are fewer than 100 "
        "documents.")
OPTION(MAX_TERMS, INTEGER, max_terms, "--max-terms", "N", .min = 1, .max = GLC_MAX_SPARSE_COLUMNS,
    .preset = "1048576",
    .help = "Keep at most N terms, and prefer those that occur in the most documents.")
OPTION(WEIGHTING, CHOICE, weighting, "--weighting", .preset = "sublinear",
    CHOICES({"tfidf", WEIGHTING_TFIDF}, {"sublinear", WEIGHTING_SUBLINEAR}),
    .help = "Choose how a term is weighted, from its count in the document (tf) and the number "
        "of documents that hold it (df, out of N). tfidf is tf / max tf times ln(N / df). "
        "sublinear is 1 + ln tf times a smoothed idf, so that a repeated word counts for less.")
OPTION(REFERENCE, PATH, reference, "--reference", "FILE",
    .help = "Weight the terms by how common they are in another collection (TF-ICF). FILE is "
        "what --save-reference wrote for that collection.")
OPTION(SAVE_REFERENCE, PATH, save_reference, "--save-reference", "OUT",
    .help = "Write the number of documents that hold each term to a .json file, for a later "
        "--reference. This needs no -k.")
OPTION(TOP, INTEGER, top, "--top", "N", .max = 1000, .preset = "10",
    .help = "Show the N terms that weigh most in each topic.")
OPTION(TYPICAL, INTEGER, typical, "--typical", "N", .max = 1000, .preset = "3",
    .help = "Show the N documents nearest to each topic's center.")
OPTION(STEPS, INTEGER, steps, "--steps", "N", .min = 1, .max = 100000, .preset = "200",
    .help = "Under --method flock, let the documents fly for N steps.")

/* Scores */
OPTION(TRUTH, PATH, truth, "--truth", "COLUMN|FILE",
    .help = "Score the clusters against known classes. Give a column of the input, which is "
        "then not clustered, or a file with one class for each row.")
OPTION(SAMPLE, LIMIT, sample, "--sample", "N|all", .preset = "20000",
    .help = "Print the scores, and compute the silhouette and the Dunn index from at most N "
        "random rows, since these two compare every pair of rows. 0 leaves the two out. The "
        "limit also holds for the scores that --truth or a range of k brings.")

/* Made-up data, and experiments */
OPTION(N, INTEGER, n, "-n", "N", .min = 1, .max = INT64_MAX, .preset = "1000",
    .help = "Make N rows.")
OPTION(D, INTEGER, d, "-d", "N", .min = 1, .max = GLC_MAX_COLUMNS, .preset = "2",
    .help = "Give each row N columns.")
OPTION(DISTRIBUTION, CHOICE, distribution, "--distribution", .preset = "mixture",
    CHOICES({"mixture", GLC_DISTRIBUTION_MIXTURE}, {"uniform", GLC_DISTRIBUTION_UNIFORM}),
    .help = "mixture makes Gaussian clouds around k random means in the unit cube. uniform "
        "fills the cube with noise, whose true labels are all -1.")
OPTION(SIGMA, REAL, sigma, "--sigma", "X", .preset = "0.1",
    .help = "Give each cloud the standard deviation X.")
OPTION(SHAPE, CHOICE, shape, "--shape",
    CHOICES({"kdd", SHAPE_KDD}, {"narrow", SHAPE_NARROW}, {"paper", SHAPE_PAPER},
            {"wide", SHAPE_WIDE}, {"index", SHAPE_INDEX}),
    .help = "Take -n, -d and -k from one of the benchmark's shapes. You may still give any of "
        "the three yourself.")
OPTION(DRIFT, INTEGER, drift, "--drift", "N", .min = 1, .max = INT64_MAX,
    .help = "Draw new means after every N rows, so that the clusters move. The stream in Cao "
        "and Zhou's paper has 10000.")
OPTION(ENDLESS, NONE, endless, "--endless",
    .help = "Write rows to a pipe for as long as it is read, in place of -n rows.")
OPTION(NPY, NONE, npy, "--npy",
    .help = "Write the rows in NumPy's .npy format whatever the output is called. In a pipe "
        "this is far quicker than text.")
OPTION(TYPE, CHOICE, type, "--type", CHOICES({"float32", GLC_FLOAT32}, {"float64", GLC_FLOAT64}),
    .help = "Store the values in this type. By default it is float32, or float64 if float32 "
        "would blur the first rows, as it does timestamps.")
OPTION(DATA, PATH, data, "--data", "FILE",
    .help = "Read the real data of cao2007, KDD Cup 1999, from this file. By default the "
        "figures that need it are marked as not run.")
OPTION(FIGURE, INTEGER, figure, "--figure", "N", .max = UINT16_MAX,
    .help = "Run only the figure that has this number in the paper.")
OPTION(QUICK, NONE, quick, "--quick",
    .help = "Use small data, so that the run is short even without a GPU.")
OPTION(LARGE, NONE, large, "--large", .help = "Add the large workloads, which need a real GPU.")
OPTION(SWEEP, TEXT, sweep, "--sweep", "NAME=LIST",
    .help = "Measure at these values in the figures that vary NAME, as in K=4,16,64. NAME is "
        "N, d, K or another variable of the paper.")
OPTION(BUDGET, REAL, budget, "--budget", "SECONDS",
    .help = "Spend at most this long on further runs where noise leaves a claim undecided. By "
        "default the budget is half as long as the first runs took, or 3 seconds.")
OPTION(MARKDOWN, NONE, markdown, "--markdown", .help = "Print the table of claims as Markdown.")

/* Output */
OPTION(OUTPUT, PATH, output, "-o", "OUT", .alias = "--output",
    .help = "Write the result to this file. Each command that takes the option says which "
        "formats it writes.")
OPTION(LABELS, PATH, labels, "--labels", "OUT",
    .help = "Write each row's cluster, counted from 0, to a .csv, .tsv or .npy file, or to "
        "standard output for -. The rows keep their order, and one that is in no cluster gets "
        "-1.")
OPTION(CENTERS, PATH, centers, "--centers", "OUT",
    .help = "Write each cluster's center to a .csv, .tsv or .npy file, one on each row, in the "
        "input's units and under its column names.")
OPTION(MEMBERSHIPS, PATH, memberships, "--memberships", "OUT",
    .help = "Write how much each row belongs to each cluster to a .csv, .tsv or .npy file. "
        "Each row has k values, which add up to 1.")
OPTION(ANNOTATE, PATH, annotate, "--annotate", "OUT",
    .help = "Write the input's rows again to a .csv, .tsv or .jsonl file, with all their "
        "columns and a cluster column at the end.")
OPTION(RECOLOR, PATH, recolor, "--recolor", "OUT",
    .help = "When the input is a PNG or JPEG picture, write it again as a .png file in which "
        "each pixel has the color of its cluster's center.")
OPTION(MODEL, PATH, model, "--model", "OUT",
    .help = "Save the fit in this file, so that 'glcluster predict' can label new rows.")
OPTION(PLOT, PATH, plot, "--plot", "OUT",
    .help = "Draw the clusters in a .svg or .png file. More than two columns are shown by "
        "their two principal components. For a range of k, the scores are drawn instead.")
OPTION(REPORT, PATH, report, "--report", "OUT",
    .help = "Explain the clusters in one .html page, which needs no network and can be handed "
        "on. The page shows a few rows, but never a column that --ignore names.")
OPTION(JSON, NONE, json, "--json",
    .help = "Print the result as one JSON object, for a script to read.")
OPTION(QUIET, NONE, quiet, "--quiet", .alias = "-q",
    .help = "Print no summary, notes or progress bar. Warnings, errors and any output that you "
        "ask for remain.")
OPTION(HELP, NONE, help, "--help", .alias = "-h", .help = "Print this help.")

#undef OPTION
#undef TABLE_OPTION
