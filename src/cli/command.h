/* A command is data: its words for --help, the option groups it takes, and one function. */
#ifndef GLC_CLI_COMMAND_H
#define GLC_CLI_COMMAND_H

#include "cli/options.h"
#include "output/output.h"

typedef struct example {
    const char *purpose; /* NULL ends a list */
    const char *line;
} example;

typedef struct command {
    const char *name;
    const char *summary;
    const char
        *operand; /* "FILE" or "MODEL FILE"; in brackets when optional; NULL when it takes none */
    const char *description;
    const example *examples;
    const option_group *const *groups; /* up to NULL */
    /* Plans and writes its files in `outputs`, which the caller commits if it succeeds. */
    bool (*run)(const settings *s, output_set *outputs, io_error *error);
} command;

extern const command bench_command, cast_command, hac_command, compare_command, convert_command,
    dbscan_command, devices_command, documents_command, explain_command, fcm_command,
    generate_command, gmm_command, help_command, join_command, kcenters_command, kmeans_command,
    kmedoids_command, predict_command, reproduce_command, score_command, som_command,
    stream_command, verify_command;

/* In the order that --help lists them, up to NULL. */
extern const command *const commands[];

/* NULL for an unknown name, with an error that suggests the nearest. */
const command *command_find(const char *name, io_error *error);

bool command_takes(const command *cmd, option_id id);

#endif
