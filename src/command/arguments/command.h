/* A command is data: its words for --help, the option groups it takes, and one function. */
#ifndef GLC_COMMAND_ARGUMENTS_COMMAND_H
#define GLC_COMMAND_ARGUMENTS_COMMAND_H

#include "command/arguments/options.h"
#include "command/write/output.h"

typedef struct example {
    const char *purpose; /* NULL ends a list */
    const char *line;
} example;

/* Where a command's option differs from the table's. A NULL member is as in the table. */
typedef struct option_variant {
    option_id id;       /* OPTION_END ends a list */
    const char *preset; /* NO_PRESET for none */
    const choice *choices;
    const char *help;
} option_variant;

#define NO_PRESET ""

typedef struct command {
    const char *name;
    const char *summary;
    const char *operand; /* "FILE" or "MODEL FILE"; in brackets when optional; or NULL */
    const char *description;
    const example *examples;
    const option_group *const *groups; /* up to NULL */
    const option_variant *variants;    /* or NULL */
    /* Plans and writes its files in `outputs`, which the caller commits if it succeeds. */
    bool (*run)(const settings *s, output_set *outputs, io_error *error);
} command;

/* The lists of a command, written in place. */
#define EXAMPLES(...)                                                                              \
    (const example[]) {                                                                            \
        __VA_ARGS__, {                                                                             \
            0                                                                                      \
        }                                                                                          \
    }
#define GROUPS(...)                                                                                \
    (const option_group *const[]) {                                                                \
        __VA_ARGS__, NULL                                                                          \
    }
#define OWN_GROUP(...) &(const option_group)GROUP(__VA_ARGS__)
#define VARIANTS(...)                                                                              \
    (const option_variant[]) {                                                                     \
        __VA_ARGS__, {                                                                             \
            0                                                                                      \
        }                                                                                          \
    }

#define COMMAND(name) extern const command name##_command;
#include "command/arguments/command_list.inc"
#undef COMMAND

/* In the order that --help lists them, up to NULL. */
extern const command *const commands[];

/* NULL for an unknown name, with an error that suggests the nearest. */
const command *command_find(const char *name, io_error *error);

bool command_takes(const command *cmd, option_id id);

/* The option as `cmd` takes it. */
option command_option(const command *cmd, option_id id);

#endif
