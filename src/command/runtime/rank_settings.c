#include "command/runtime/rank_settings.h"

#include "command/runtime/ranks.h"

#include <glcluster/kmeans.h>

#include <string.h>

/* Each rank's own business, since the result does not depend on them. */
static const option_id own[] = {OPTION_ENGINE, OPTION_DEVICE, OPTION_CONTEXT, OPTION_THREADS,
                                OPTION_MEMORY, OPTION_PRUNE,  OPTION_SHADERS, OPTION_UPDATE,
                                OPTION_QUIET,  OPTION_END};

/* Rank 0's, which the others may repeat or leave out. */
static const option_id outputs[] = {
    OPTION_LABELS, OPTION_CENTERS,  OPTION_MEMBERSHIPS, OPTION_MODEL, OPTION_PLOT,
    OPTION_REPORT, OPTION_ANNOTATE, OPTION_RECOLOR,     OPTION_JSON,  OPTION_END};

static bool is_among(const option_id *list, option_id id) {
    while (*list && *list != id) list++;
    return *list == id;
}

static size_t field_size(value_kind kind) {
    switch (kind) {
    case VALUE_NONE: return sizeof(bool);
    case VALUE_CHOICE: return sizeof(int);
    case VALUE_TEXT:
    case VALUE_PATH: return sizeof(const char *);
    case VALUE_RANGE: return offsetof(integer_range, is_range);
    default: return sizeof(uint64_t); /* or of a double */
    }
}

static bool compare_text(const char *text, bool *same, io_error *error) {
    return ranks_compare(text, text ? strlen(text) + 1 : 0, same, error);
}

static bool require_same(bool same, const char *what, io_error *error) {
    return same || io_fail_usage(error,
                                 "%s differs between ranks 0 and %u; ranks may differ only in how "
                                 "they run, as by --engine, --device, --threads and --memory",
                                 what, (unsigned)ranks_place()->rank);
}

static bool check_option(const settings *s, option_id id, io_error *error) {
    const option *o = &option_table[id];
    const void *field = (const char *)s + o->field;
    bool same = true;
    const bool compared = o->kind == VALUE_TEXT || o->kind == VALUE_PATH
                              ? compare_text(*(const char *const *)field, &same, error)
                              : ranks_compare(field, field_size(o->kind), &same, error);
    return compared &&
           require_same(same || (is_among(outputs, id) && !s->given[id]), o->flag, error);
}

static bool refuse(const char *what, const char *remedy, io_error *error) {
    return io_fail_usage(error, "%s cannot run over several ranks; %s", what, remedy);
}

static bool check_possible(const command *cmd, const settings *s, io_error *error) {
    static const char score[] = "save --labels, and give them to 'glcluster score'";
    static const char alone[] = "run it without mpirun";
    if (cmd != &kmeans_command && cmd != &fcm_command && cmd != &gmm_command)
        return refuse(cmd->name, "kmeans, fcm and gmm can, and the others run without mpirun",
                      error);
    if (s->table.transpose)
        return refuse("--transpose", "give it to 'glcluster convert' first", error);
    if (s->truth) return refuse("--truth", score, error);
    if (s->given[OPTION_SAMPLE]) return refuse("--sample", score, error);
    if (s->choose != GLC_CHOOSE_OBJECTIVE)
        return refuse("--choose", "leave it out to keep the least inertia", error);
    if (s->k.is_range && cmd == &kmeans_command)
        return refuse("a range of -k, which kmeans judges by silhouette,", "give one k", error);
    if (s->subspaces) return refuse("--subspaces", alone, error);
    if (s->distances || s->given[OPTION_TOP])
        return refuse(s->distances ? "--distances" : "--top",
                      "save --model, and give it to 'glcluster predict'", error);
    if (s->report) return refuse("--report", alone, error);
    if (s->plot && !s->k.is_range) return refuse("--plot", alone, error);
    if (strcmp(s->init, "-") == 0) return refuse("--init -", "name a file", error);
    if (strcmp(s->operands[0], "-") == 0)
        return refuse("standard input", "'glcluster convert' makes a .npy file of it", error);
    return true;
}

bool rank_settings_check_name(const char *name, io_error *error) {
    bool same = true;
    return compare_text(name, &same, error) && require_same(same, "the command", error);
}

bool rank_settings_settle(const command *cmd, settings *s, io_error *error) {
    if (!ranks_are_several()) return true;
    bool same = true;
    if (!check_option(s, OPTION_HELP, error)) return false;
    if (s->help || cmd == &help_command) return true;
    if (!check_possible(cmd, s, error) || !compare_text(s->operands[0], &same, error) ||
        !require_same(same, "FILE", error))
        return false;
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++)
        if (command_takes(cmd, id) && !is_among(own, id) && !check_option(s, id, error))
            return false;
    for (const option_id *id = outputs; *id && !ranks_is_first(); id++)
        memset((char *)s + option_table[*id].field, 0, field_size(option_table[*id].kind));
    return true;
}
