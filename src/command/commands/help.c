#include "command/arguments/usage.h"

static bool run(const settings *s, output_set *outputs, io_error *error) {
    (void)outputs;
    if (!s->operands[0]) {
        usage_print_overview(stdout);
        return true;
    }
    const command *cmd = command_find(s->operands[0], error);
    if (cmd) usage_print_command(stdout, cmd);
    return cmd != NULL;
}

/* clang-format off */
const command help_command = {
    .name = "help",
    .summary = "Explain a command, with examples",
    .operand = "[COMMAND]",
    .description = "Lists the commands, or explains COMMAND with examples and all its options.",
    .examples = EXAMPLES(
        {"The same as 'glcluster kmeans --help'", "glcluster help kmeans"}),
    .groups = (const option_group *const[]){NULL},
    .run = run,
};
