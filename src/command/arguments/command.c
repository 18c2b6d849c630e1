#include "command/arguments/command.h"

#include "command/base/suggest.h"

#include <string.h>

const command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "command/arguments/command_list.inc"
#undef COMMAND
    NULL};

const command *command_find(const char *name, io_error *error) {
    suggestion nearest = {.typed = name};
    for (const command *const *cmd = commands; *cmd; cmd++) {
        if (strcmp((*cmd)->name, name) == 0) return *cmd;
        suggestion_consider(&nearest, (*cmd)->name);
    }
    if (nearest.word)
        io_fail_usage(error, "unknown command '%s'; did you mean '%s'?", name, nearest.word);
    else
        io_fail_usage(error,
                      "unknown command '%s'; the command comes first, as in "
                      "'glcluster kmeans data.csv -k 3'",
                      name);
    return NULL;
}

bool command_takes(const command *cmd, option_id id) {
    for (const option_group *const *group = cmd->groups; *group; group++)
        for (const option_id *member = (*group)->members; *member; member++)
            if (*member == id) return true;
    return id == OPTION_HELP;
}

option command_option(const command *cmd, option_id id) {
    option o = option_table[id];
    const option_variant *v = cmd->variants;
    while (v && v->id && v->id != id) v++;
    if (!v || !v->id) return o;
    if (v->preset) o.preset = *v->preset ? v->preset : NULL;
    if (v->choices) o.choices = v->choices;
    if (v->help) o.help = v->help;
    return o;
}
