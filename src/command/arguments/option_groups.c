/* The groups of options that commands share. */
#include "command/arguments/options.h"

const option_group input_options = {
    "Input",
    (const option_id[]){OPTION_COLUMNS, OPTION_IGNORE, OPTION_WEIGHTS, OPTION_TRANSPOSE,
                        OPTION_SCALE, OPTION_MISSING, OPTION_SHIFT, OPTION_UNIT, OPTION_END}};

const option_group unweighted_input_options = {
    "Input", (const option_id[]){OPTION_COLUMNS, OPTION_IGNORE, OPTION_TRANSPOSE, OPTION_SCALE,
                                 OPTION_MISSING, OPTION_SHIFT, OPTION_UNIT, OPTION_END}};

const option_group text_options = {
    "Text files (to override a guess)",
    (const option_id[]){OPTION_SEPARATOR, OPTION_DECIMAL, OPTION_THOUSANDS, OPTION_HEADER,
                        OPTION_SKIP, OPTION_QUOTE, OPTION_NA, OPTION_ENCODING, OPTION_END}};

const option_group running_options = {
    "Running",
    (const option_id[]){OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS, OPTION_MEMORY,
                        OPTION_PRUNE, OPTION_PROFILE, OPTION_SHADERS, OPTION_SEED, OPTION_END}};

const option_group checkpoint_options = {
    "Long runs",
    (const option_id[]){OPTION_CHECKPOINT, OPTION_CHECKPOINT_EVERY, OPTION_RESUME, OPTION_END}};

const option_group score_options = {"Scores",
                                    (const option_id[]){OPTION_TRUTH, OPTION_SAMPLE, OPTION_END}};

const option_group result_options = {
    "Output", (const option_id[]){OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE, OPTION_MODEL,
                                  OPTION_PLOT, OPTION_JSON, OPTION_QUIET, OPTION_END}};

const option_group soft_result_options = {
    "Output",
    (const option_id[]){OPTION_LABELS, OPTION_MEMBERSHIPS, OPTION_CENTERS, OPTION_ANNOTATE,
                        OPTION_MODEL, OPTION_PLOT, OPTION_JSON, OPTION_QUIET, OPTION_END}};

const option_group pairwise_result_options = {
    "Output", (const option_id[]){OPTION_LABELS, OPTION_CENTERS, OPTION_ANNOTATE, OPTION_PLOT,
                                  OPTION_JSON, OPTION_QUIET, OPTION_END}};

const option_group pairwise_running_options = {
    "Running",
    (const option_id[]){OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS, OPTION_MEMORY,
                        OPTION_PRUNE, OPTION_SHADERS, OPTION_SEED, OPTION_END}};
