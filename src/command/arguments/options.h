/* Every option of every command, each defined once, so that it is alike wherever it is taken.
 * Parsing, --help and its defaults all come from these tables. */
#ifndef GLC_COMMAND_ARGUMENTS_OPTIONS_H
#define GLC_COMMAND_ARGUMENTS_OPTIONS_H

#include "command/read/table.h"

typedef enum option_id {
    OPTION_END = 0, /* ends a list */
    OPTION_COLUMNS,
    OPTION_IGNORE,
    OPTION_WEIGHTS,
    OPTION_TRANSPOSE,
    OPTION_METRIC,
    OPTION_SCALE,
    OPTION_MISSING,
    OPTION_SHIFT,
    OPTION_UNIT,
    OPTION_SEPARATOR,
    OPTION_DECIMAL,
    OPTION_THOUSANDS,
    OPTION_HEADER,
    OPTION_SKIP,
    OPTION_QUOTE,
    OPTION_NA,
    OPTION_ENCODING,
    OPTION_ENGINE,
    OPTION_DEVICE,
    OPTION_CONTEXT,
    OPTION_THREADS,
    OPTION_MEMORY,
    OPTION_PRUNE,
    OPTION_PROFILE,
    OPTION_SHADERS,
    OPTION_SEED,
    OPTION_K,
    OPTION_INIT,
    OPTION_RESTARTS,
    OPTION_CHOOSE,
    OPTION_MAX_ITER,
    OPTION_TOL,
    OPTION_EMPTY,
    OPTION_UPDATE,
    OPTION_FUZZIFIER,
    OPTION_DISTANCE,
    OPTION_COVARIANCE,
    OPTION_VARIANCE_FLOOR,
    OPTION_MERGE,
    OPTION_CRITERION,
    OPTION_RADIUS,
    OPTION_FIRST_ROW,
    OPTION_EPS,
    OPTION_MIN_POINTS,
    OPTION_K_DISTANCES,
    OPTION_PRECOMPUTED,
    OPTION_CLARA_ROWS,
    OPTION_CLARA_SAMPLES,
    OPTION_LINKAGE,
    OPTION_HEIGHT,
    OPTION_TREE,
    OPTION_DENDROGRAM,
    OPTION_HEAT_MAP,
    OPTION_GRID,
    OPTION_TOPOLOGY,
    OPTION_EPOCHS,
    OPTION_FIRST_WIDTH,
    OPTION_LAST_WIDTH,
    OPTION_U_MATRIX,
    OPTION_METHOD,
    OPTION_BLOCK,
    OPTION_BETA,
    OPTION_HORIZON,
    OPTION_WINDOW,
    OPTION_THRESHOLD,
    OPTION_EVERY,
    OPTION_SUMMARIES,
    OPTION_CHECKPOINT,
    OPTION_CHECKPOINT_EVERY,
    OPTION_RESUME,
    OPTION_CONTINUE,
    OPTION_BAD_ROWS,
    OPTION_TIME,
    OPTION_STREAM,
    OPTION_PROBABILITY,
    OPTION_TEXT,
    OPTION_MIN_PROBABILITY,
    OPTION_COUNT_ONLY,
    OPTION_ID,
    OPTION_LANGUAGE,
    OPTION_NO_STEM,
    OPTION_STOP_WORDS,
    OPTION_WITHOUT,
    OPTION_MIN_DF,
    OPTION_MAX_DF,
    OPTION_MAX_TERMS,
    OPTION_WEIGHTING,
    OPTION_REFERENCE,
    OPTION_SAVE_REFERENCE,
    OPTION_TOP,
    OPTION_TYPICAL,
    OPTION_STEPS,
    OPTION_TRUTH,
    OPTION_SAMPLE,
    OPTION_N,
    OPTION_D,
    OPTION_DISTRIBUTION,
    OPTION_SIGMA,
    OPTION_SHAPE,
    OPTION_DRIFT,
    OPTION_ENDLESS,
    OPTION_NPY,
    OPTION_TYPE,
    OPTION_DATA,
    OPTION_FIGURE,
    OPTION_QUICK,
    OPTION_MARKDOWN,
    OPTION_OUTPUT,
    OPTION_LABELS,
    OPTION_CENTERS,
    OPTION_MEMBERSHIPS,
    OPTION_ANNOTATE,
    OPTION_MODEL,
    OPTION_PLOT,
    OPTION_JSON,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_COUNT
} option_id;

typedef enum benchmark_shape {
    SHAPE_NONE = 0,
    SHAPE_KDD,
    SHAPE_NARROW,
    SHAPE_PAPER,
    SHAPE_WIDE,
    SHAPE_INDEX
} benchmark_shape;

typedef enum topic_method { TOPICS_BY_KMEANS = 0, TOPICS_BY_FLOCKING } topic_method;

typedef enum k_criterion {
    CRITERION_SILHOUETTE = 0,
    CRITERION_BIC,
    CRITERION_AIC,
    CRITERION_MDL
} k_criterion;

typedef enum bad_row_rule { BAD_ROWS_STOP = 0, BAD_ROWS_SKIP } bad_row_rule;

/* "3", or "2:12". */
typedef struct integer_range {
    uint64_t first, last;
    bool is_range;
} integer_range;

enum { MAX_OPERANDS = 80 }; /* a join's queries and streams */

/* A parsed command line. An option that is absent and has no default leaves zero. */
typedef struct settings {
    const char *operands[MAX_OPERANDS]; /* what is not an option, such as FILE */
    bool given[OPTION_COUNT];

    table_options table;
    int metric;  /* glc_metric */
    int scale;   /* glc_scale */
    int missing; /* glc_missing */
    const char *shift;
    double unit;

    int engine;   /* glc_engine */
    int platform; /* glc_platform */
    const char *shaders;
    int prune;   /* glc_prune */
    int profile; /* glc_profile */
    uint64_t device, threads, memory, seed;

    integer_range k;
    uint64_t restarts, max_iter;
    const char *init;
    double tol;
    int choose; /* glc_choose */
    int empty;  /* glc_empty */
    int update; /* glc_update */

    double fuzzifier;
    int distance; /* glc_fcm_distance */

    int topology; /* glc_topology */
    const char *grid, *u_matrix;
    uint64_t epochs;
    double first_width, last_width;

    double radius;
    uint64_t first_row;

    double eps;
    uint64_t min_points;
    const char *k_distances;

    uint64_t clara_rows, clara_samples;

    double height;
    const char *tree, *dendrogram, *heat_map;
    int linkage; /* glc_linkage */

    int covariance; /* glc_covariance */
    int criterion;  /* k_criterion */
    double variance_floor;

    int method;   /* glc_stream_method, or topic_method */
    int bad_rows; /* bad_row_rule */
    uint64_t block, beta, horizon, window, every;
    double threshold;
    const char *summaries, *checkpoint;
    double checkpoint_every;

    const char *time, *stream, *probability, *text;
    double min_probability;

    const char *id, *language, *stop_words, *more_stop_words, *min_df, *max_df;
    const char *reference, *save_reference;
    uint64_t max_terms, top, typical, steps;
    int weighting; /* weighting */

    const char *truth;
    uint64_t sample;

    uint64_t n, d;
    int type;         /* glc_type */
    int distribution; /* glc_distribution */
    int shape;        /* benchmark_shape */
    double sigma;
    uint64_t drift;

    const char *data;
    uint64_t figure;

    const char *output, *labels, *centers, *memberships, *annotate, *model, *plot;
    bool resume, continues, endless, npy, precomputed;
    bool merge, no_stem, count;
    bool haversine;    /* dbscan sets it, and takes plain degrees under the Euclidean metric */
    bool keep_doubles; /* set by the commands that decide close calls from the doubles */
    bool quick, markdown, json, quiet, help;
} settings;

/* What an option takes, and so the type of its field in `settings`. */
typedef enum value_kind {
    VALUE_NONE,     /* bool */
    VALUE_TEXT,     /* const char *, checked by whoever uses it */
    VALUE_PATH,     /* const char *: a file, or one of `choices` */
    VALUE_CHOICE,   /* int */
    VALUE_INTEGER,  /* uint64_t, from `min` to `max` */
    VALUE_RANGE,    /* integer_range, likewise */
    VALUE_LIMIT,    /* uint64_t; "all" is UINT64_MAX */
    VALUE_BYTES,    /* uint64_t */
    VALUE_REAL,     /* double: finite, and not negative */
    VALUE_POSITIVE, /* double: finite, and above 0 */
} value_kind;

typedef struct choice {
    const char *word; /* NULL ends a list */
    int value;
} choice;

typedef struct option {
    const char *flag;
    const char *placeholder; /* for the value in --help, after any choices */
    value_kind kind;
    size_t field; /* offset in `settings` */
    const char *help;
    const char *preset; /* the default, as a user would type it */
    const char *alias;  /* another spelling of the flag */
    const choice *choices;
    uint64_t min, max;
} option;

typedef struct option_group {
    const char *title;
    const option_id *members; /* up to OPTION_END */
} option_group;

extern const option option_table[OPTION_COUNT];

/* The groups that commands share. */
extern const option_group input_options, unweighted_input_options, text_options, running_options,
    score_options, result_options, soft_result_options, checkpoint_options;

/* For methods that work on pairs of rows: without --model and --profile. */
extern const option_group pairwise_result_options, pairwise_running_options;

/* Parts of --metric's choices: those under which a mean is the best center, and all but rmsd. */
extern const choice metrics_with_means[], metrics_of_vectors[];

/* The choice of `o` that is spelled `word`, in any letter case, or NULL. */
const choice *option_choice(const option *o, const char *word);

/* How the choice `value` of option `id` is spelled. */
const char *option_word(option_id id, int value);

#endif
