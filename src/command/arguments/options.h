/* The options of all commands, from option_list.inc. Each is alike wherever it is taken, and
 * parsing, --help and its defaults all come from these tables. */
#ifndef GLC_COMMAND_ARGUMENTS_OPTIONS_H
#define GLC_COMMAND_ARGUMENTS_OPTIONS_H

#include "command/read/table.h"

typedef enum option_id {
    OPTION_END = 0, /* ends a list */

#define OPTION(id, ...) OPTION_##id,
#define TABLE_OPTION OPTION
#include "command/arguments/option_list.inc"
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

/* What an option takes, and the type of its member of `settings`. */
typedef enum value_kind {
    VALUE_NONE,
    VALUE_TEXT,    /* checked by whoever uses it */
    VALUE_PATH,    /* a file, or one of `choices` */
    VALUE_CHOICE,  /* the value of one of `choices` */
    VALUE_INTEGER, /* from `min` to `max` */
    VALUE_RANGE,   /* likewise */
    VALUE_LIMIT,   /* "all" is UINT64_MAX */
    VALUE_BYTES,
    VALUE_REAL,     /* finite, and not negative */
    VALUE_POSITIVE, /* finite, and above 0 */
} value_kind;

typedef bool type_NONE;
typedef const char *type_TEXT, *type_PATH;
typedef int type_CHOICE;
typedef uint64_t type_INTEGER, type_LIMIT, type_BYTES;
typedef integer_range type_RANGE;
typedef double type_REAL, type_POSITIVE;

/* A parsed command line. An option that is absent and has no default leaves zero. */
typedef struct settings { /* NOLINT(clang-analyzer-optin.performance.Padding): there is one */
    const char *operands[MAX_OPERANDS]; /* what is not an option, such as FILE */
    const char *command_name;
    char *const *arguments; /* as typed after that name, up to NULL */
    bool given[OPTION_COUNT];
    table_options table;
#define OPTION(id, kind, member, ...) type_##kind member;
#define TABLE_OPTION(...)
#include "command/arguments/option_list.inc"
    bool haversine;    /* dbscan sets it, and takes plain degrees under the Euclidean metric */
    bool keep_doubles; /* set by the commands that decide close calls from the doubles */
} settings;

typedef struct choice {
    const char *word; /* NULL ends a list */
    int value;
} choice;

#define CHOICES(...)                                                                               \
    .choices = (const choice[]) {                                                                  \
        __VA_ARGS__, {                                                                             \
            0                                                                                      \
        }                                                                                          \
    }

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

#define GROUP(title, ...)                                                                          \
    {                                                                                              \
        title, (const option_id[]) {                                                               \
            __VA_ARGS__, OPTION_END                                                                \
        }                                                                                          \
    }

extern const option option_table[OPTION_COUNT];

/* The groups that commands share. */
extern const option_group input_options, unweighted_input_options, text_options, running_options,
    score_options, result_options, soft_result_options, checkpoint_options;

/* For methods that work on pairs of rows: without --model and --profile. */
extern const option_group pairwise_result_options, pairwise_running_options;

/* Parts of --metric's choices: those under which a mean is the best center, and all but rmsd. */
/* clang-format off */
#define METRICS_OF_ANGLES {"cosine", GLC_METRIC_COSINE}, {"pearson", GLC_METRIC_PEARSON}
#define METRICS_WITH_MEANS {"euclidean", GLC_METRIC_EUCLIDEAN}, METRICS_OF_ANGLES
#define METRICS_OF_VECTORS {"euclidean", GLC_METRIC_EUCLIDEAN},                                    \
    {"manhattan", GLC_METRIC_MANHATTAN}, {"chebyshev", GLC_METRIC_CHEBYSHEV}, METRICS_OF_ANGLES
/* clang-format on */

/* The choice of `o` that is spelled `word`, in any letter case, or NULL. */
const choice *option_choice(const option *o, const char *word);

/* How the choice `value` of option `id` is spelled. */
const char *option_word(option_id id, int value);

#endif
