#include "command/arguments/arguments.h"

#include "command/base/numbers.h"
#include "command/base/suggest.h"
#include "library/os/caseless.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Adds the commands that take the option and, unless it is NULL, its choice `text`. */
static bool fail_with_takers(option_id id, const char *text, io_error *error) {
    const char *joint = "; it is for ";
    for (const command *const *cmd = commands; *cmd; cmd++) {
        const option theirs = command_option(*cmd, id);
        if (!command_takes(*cmd, id)) continue;
        if (text && (!theirs.choices || !option_choice(&theirs, text))) continue;
        const io_error so_far = *error;
        io_fail_usage(error, "%s%s%s", so_far.message, joint, (*cmd)->name);
        joint = ", ";
    }
    return false;
}

bool arguments_fail_choice(const option *o, const char *text, io_error *error) {
    const bool or_file = o->kind == VALUE_PATH;
    suggestion nearest = {.typed = text};
    char list[256] = "";
    for (const choice *c = o->choices; c->word; c++) {
        const char *joint = c[1].word || or_file ? ", " : " or ";
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%s", used ? joint : "", c->word);
        suggestion_consider(&nearest, c->word);
    }
    char hint[64] = "";
    if (nearest.word) snprintf(hint, sizeof hint, "; did you mean '%s'?", nearest.word);
    if (glc_strcasecmp(text, "gpu") == 0 && option_choice(o, "raster")) /* and not 'cpu' */
        snprintf(hint, sizeof hint, "; raster and compute run on the GPU");
    return io_fail_usage(error, "%s is '%s', expected %s%s%s", o->flag, text, list,
                         or_file ? " or a file that exists" : "", hint);
}

static bool store_choice(const option *o, const char *text, int *field, io_error *error) {
    const choice *chosen = option_choice(o, text);
    if (!chosen) return arguments_fail_choice(o, text, error);
    *field = chosen->value;
    return true;
}

static bool store_integer(const option *o, const char *text, uint64_t *field, io_error *error) {
    if (parse_integer(text, field) && *field >= o->min && *field <= o->max) return true;
    return io_fail_usage(error,
                         "%s is '%s', expected a whole number from %s to %s, in plain digits",
                         o->flag, text, grouped(o->min).text, grouped(o->max).text);
}

static bool store_range(const option *o, const char *text, integer_range *field, io_error *error) {
    field->is_range = parse_range(text, &field->first, &field->last);
    if (field->is_range && o->min <= field->first && field->first <= field->last &&
        field->last <= o->max)
        return true;
    if (!field->is_range && !strpbrk(text + 1, ":-,") && !strstr(text, "..") && text[0] != ':')
        return store_integer(o, text, &field->first, error);
    return io_fail_usage(error,
                         "%s is '%s', expected a number or a rising range such as 2:12, within %s "
                         "to %s",
                         o->flag, text, grouped(o->min).text, grouped(o->max).text);
}

static bool store_limit(const option *o, const char *text, uint64_t *field, io_error *error) {
    *field = UINT64_MAX;
    return glc_strcasecmp(text, "all") == 0 || parse_integer(text, field) ||
           io_fail_usage(error, "%s is '%s', expected all or a whole number, in plain digits",
                         o->flag, text);
}

static bool store_real(const option *o, const char *text, double *field, io_error *error) {
    const bool zero_allowed = o->kind == VALUE_REAL;
    if (parse_real(text, field) && (*field > 0 || (*field == 0 && zero_allowed))) return true;
    return io_fail_usage(error, "%s is '%s', expected a number %s, such as 0.5 or 1e-4", o->flag,
                         text, zero_allowed ? "of at least 0" : "above 0");
}

static bool store(const option *o, const char *text, settings *s, io_error *error) {
    void *field = (char *)s + o->field;
    switch (o->kind) {
    case VALUE_NONE: *(bool *)field = true; break;
    case VALUE_TEXT:
    case VALUE_PATH: *(const char **)field = text; break;
    case VALUE_CHOICE: return store_choice(o, text, field, error);
    case VALUE_INTEGER: return store_integer(o, text, field, error);
    case VALUE_RANGE: return store_range(o, text, field, error);
    case VALUE_LIMIT: return store_limit(o, text, field, error);
    case VALUE_REAL:
    case VALUE_POSITIVE: return store_real(o, text, field, error);
    case VALUE_BYTES:
        return parse_bytes(text, field) ||
               io_fail_usage(error, "%s is '%s', expected a size such as 512M or 1.5G", o->flag,
                             text);
    }
    return true;
}

/* Whether `argument` is `flag`, perhaps with a value attached, which `*value` then points to. */
static bool spells(const char *flag, const char *argument, const char **value) {
    if (!flag || strncmp(flag, argument, strlen(flag)) != 0) return false;
    const char *rest = argument + strlen(flag);
    /* Only a number may touch a short flag: -output is a slip, not -o utput. */
    const bool touching = flag[1] != '-' && isdigit((unsigned char)*rest);
    if (*rest == '=' || touching) *value = touching ? rest : rest + 1;
    return *rest == '\0' || *rest == '=' || touching;
}

static option_id find_option(const char *argument, const char **value) {
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++)
        if (spells(option_table[id].flag, argument, value) ||
            spells(option_table[id].alias, argument, value))
            return id;
    return OPTION_END;
}

/* Flags that are no slip but a fair guess, and what to say if the command takes `instead`. */
static const struct {
    const char *flag;
    option_id instead;
    const char *advice;
} guesses[] = {{"-o", OPTION_LABELS, "each output has its own, as in --labels OUT"},
               {"--output", OPTION_LABELS, "each output has its own, as in --labels OUT"},
               {"--clusters", OPTION_K, "did you mean -k?"},
               {"--n-clusters", OPTION_K, "did you mean -k?"}};

static bool fail_unknown(const command *cmd, const char *argument, io_error *error) {
    char flag[64];
    snprintf(flag, sizeof flag, "%.*s", (int)strcspn(argument, "="), argument);
    for (size_t i = 0; i < sizeof guesses / sizeof *guesses; i++)
        if (strcmp(flag, guesses[i].flag) == 0 && command_takes(cmd, guesses[i].instead))
            return io_fail_usage(error, "%s has no option %s; %s", cmd->name, flag,
                                 guesses[i].advice);
    suggestion nearest = {.typed = flag};
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) {
        if (!command_takes(cmd, id)) continue;
        suggestion_consider(&nearest, option_table[id].flag);
        if (option_table[id].alias) suggestion_consider(&nearest, option_table[id].alias);
    }
    /* Another command's flag is no slip, unless it is the start of one here, as --distance is. */
    const char *unused = NULL;
    const option_id known = find_option(flag, &unused);
    if (nearest.word && (!known || strncmp(nearest.word, flag, strlen(flag)) == 0))
        return io_fail_usage(error, "%s has no option %s; did you mean %s?", cmd->name, flag,
                             nearest.word);
    io_fail_usage(error, "%s has no option %s", cmd->name, flag);
    return known && fail_with_takers(known, NULL, error);
}

/* Takes the option at `**next` and its value, and leaves `*next` on the last argument taken. */
static bool take_option(const command *cmd, char *const **next, settings *s, io_error *error) {
    const char *value = NULL;
    const option_id id = find_option(**next, &value);
    if (!command_takes(cmd, id)) return fail_unknown(cmd, **next, error);
    const option own = command_option(cmd, id);
    const option *o = &own;
    if (o->kind == VALUE_NONE) {
        if (value) return io_fail_usage(error, "%s takes no value", o->flag);
    } else {
        const char *following = (*next)[1];
        const char *unused = NULL;
        if (!value && following && !find_option(following, &unused)) value = *++*next;
        if (!value || !*value) return io_fail_usage(error, "%s needs a value", o->flag);
    }
    /* A later setting overrides an earlier one, but nobody means to discard a list or a file. */
    if (s->given[id] && (o->kind == VALUE_TEXT || o->kind == VALUE_PATH) && !o->choices)
        return io_fail_usage(error, "%s is given twice; give it once%s", o->flag,
                             strstr(o->placeholder, "LIST") ? ", with commas between the items"
                                                            : "");
    s->given[id] = true;
    return store(o, value, s, error) || fail_with_takers(id, value, error);
}

static size_t operand_count(const command *cmd) {
    return strchr(cmd->operand, ' ') ? 2 : 1;
}

static bool take_operand(const command *cmd, const char *argument, settings *s, io_error *error) {
    if (!cmd->operand)
        return io_fail_usage(error, "%s takes only options, but got '%s'", cmd->name, argument);
    size_t count = 0;
    while (count < MAX_OPERANDS && s->operands[count]) count++;
    if (count == MAX_OPERANDS)
        return io_fail_usage(error, "%s takes at most %d arguments", cmd->name, MAX_OPERANDS);
    if (count == operand_count(cmd) && !strstr(cmd->operand, "..."))
        return io_fail_usage(error, "%s takes only %s, but got '%s' and '%s'", cmd->name,
                             cmd->operand, s->operands[count - 1], argument);
    s->operands[count] = argument;
    return true;
}

static bool check_operands(const command *cmd, const settings *s, io_error *error) {
    if (!cmd->operand || cmd->operand[0] == '[' || s->operands[operand_count(cmd) - 1]) return true;
    const example *own = cmd->examples; /* the first may be another command, which prepares it */
    while (!strstr(own->line, cmd->name)) own++;
    return io_fail_usage(error, "%s needs %s%s, as in '%s'", cmd->name,
                         operand_count(cmd) == 1 ? "a " : "", cmd->operand, own->line);
}

bool arguments_parse(const command *cmd, char *const *arguments, settings *s, io_error *error) {
    *s = (settings){.command_name = cmd->name, .arguments = arguments};
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) {
        const option o = command_option(cmd, id);
        if (o.preset && !store(&o, o.preset, s, error)) return false;
    }
    bool options_ended = false;
    for (char *const *next = arguments; *next && !s->help; next++) {
        const bool is_option = !options_ended && (*next)[0] == '-' && (*next)[1] != '\0';
        if (is_option && strcmp(*next, "--") == 0)
            options_ended = true;
        else if (!(is_option ? take_option(cmd, &next, s, error)
                             : take_operand(cmd, *next, s, error)))
            return false;
    }
    return s->help || check_operands(cmd, s, error);
}
