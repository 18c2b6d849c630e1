#include "command/arguments/options.h"

#include "command/text/vocabulary.h"
#include "library/os/caseless.h"

#include <glcluster/glcluster.h>

const option option_table[OPTION_COUNT] = {
#define OPTION(id, type, member, ...)                                                              \
    [OPTION_##id] = {__VA_ARGS__, .kind = VALUE_##type, .field = offsetof(settings, member)},
#define TABLE_OPTION(id, type, member, ...) OPTION(id, type, table.member, __VA_ARGS__)
#include "command/arguments/option_list.inc"
};

const option_group input_options =
    GROUP("Input", OPTION_COLUMNS, OPTION_IGNORE, OPTION_CATEGORIES, OPTION_NOMINAL, OPTION_WEIGHTS,
          OPTION_TRANSPOSE, OPTION_SCALE, OPTION_MISSING, OPTION_SHIFT, OPTION_UNIT);
const option_group unweighted_input_options =
    GROUP("Input", OPTION_COLUMNS, OPTION_IGNORE, OPTION_CATEGORIES, OPTION_NOMINAL,
          OPTION_TRANSPOSE, OPTION_SCALE, OPTION_MISSING, OPTION_SHIFT, OPTION_UNIT);
const option_group text_options =
    GROUP("Layout of a text file", OPTION_SEPARATOR, OPTION_DECIMAL, OPTION_THOUSANDS,
          OPTION_HEADER, OPTION_SKIP, OPTION_QUOTE, OPTION_NA, OPTION_ENCODING);
const option_group running_options =
    GROUP("Running", OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS, OPTION_MEMORY,
          OPTION_PRUNE, OPTION_PROFILE, OPTION_SHADERS, OPTION_SEED);
const option_group checkpoint_options =
    GROUP("Long runs", OPTION_CHECKPOINT, OPTION_CHECKPOINT_EVERY, OPTION_RESUME);
const option_group score_options = GROUP("Scores", OPTION_TRUTH, OPTION_SAMPLE);
const option_group result_options =
    GROUP("Output", OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE, OPTION_RECOLOR, OPTION_MODEL,
          OPTION_PLOT, OPTION_REPORT, OPTION_JSON, OPTION_QUIET);
const option_group soft_result_options =
    GROUP("Output", OPTION_LABELS, OPTION_MEMBERSHIPS, OPTION_CENTERS, OPTION_ANNOTATE,
          OPTION_RECOLOR, OPTION_MODEL, OPTION_PLOT, OPTION_REPORT, OPTION_JSON, OPTION_QUIET);
const option_group pairwise_result_options =
    GROUP("Output", OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE, OPTION_PLOT, OPTION_REPORT,
          OPTION_JSON, OPTION_QUIET);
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
