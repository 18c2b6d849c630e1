/* A build tool that makes the man page and the bash completion. It copies a template from standard
 * input, and fills each line such as @man_options@ from the tables of commands and options. */
#include "command/arguments/command.h"
#include "command/arguments/usage.h"

#include <glcluster/base.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Prints text so that roff shows it as it is, and flags and quotes survive being copied. */
static void roff(const char *text) {
    fputs("\\&", stdout); /* a leading dot is no request */
    for (; *text; text++) {
        switch (*text) {
        case '-': fputs("\\-", stdout); break;
        case '\\': fputs("\\e", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '\n': fputs("\n.br\n\\&", stdout); break;
        default: putchar(*text);
        }
    }
}

static void roff_between(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    roff(text);
    fputs(after, stdout);
}

static void man_title(void) {
    puts(".TH GLCLUSTER 1 \"\" \"glcluster " GLC_VERSION "\" \"User Commands\"");
}

static void man_synopsis(void) {
    for (const command *const *cmd = commands; *cmd; cmd++) {
        roff_between("\\fBglcluster ", (*cmd)->name, "\\fR");
        if ((*cmd)->operand) roff_between(" \\fI", (*cmd)->operand, "\\fR");
        puts((*cmd)->groups[0] ? " [\\fIoptions\\fR]\n.br" : "\n.br");
    }
}

static void man_conventions(void) {
    roff_between(".PP\n", usage_table_formats, "\n");
    roff_between(".PP\n", usage_conventions, "\n");
}

static void man_group(const option_group *group) {
    roff_between(".TP\n", group->title, ":\n");
    for (const option_id *id = group->members; *id; id++)
        roff_between("\\fB", option_table[*id].flag, id[1] ? "\\fR,\n" : "\\fR\n");
}

static void man_option(const option *o) {
    roff_between(".TP\n\\fB", o->flag, "\\fR");
    if (o->alias) roff_between(", \\fB", o->alias, "\\fR");
    for (const choice *c = o->choices; c && c->word; c++)
        roff_between(c == o->choices ? " " : "|", c->word, "");
    if (o->placeholder) roff_between(o->choices ? "|\\fI" : " \\fI", o->placeholder, "\\fR");
    roff_between("\n", o->help, "\n");
    if (o->preset) roff_between("Default: ", o->preset, "\n");
}

static void man_commands(void) {
    for (const command *const *cmd = commands; *cmd; cmd++) {
        roff_between(".SS ", (*cmd)->name, "\n");
        roff_between("", (*cmd)->description, "\n");
        for (const option_group *const *group = (*cmd)->groups; *group; group++) man_group(*group);
        for (const option_variant *v = (*cmd)->variants; v && v->id; v++) {
            const option own = command_option(*cmd, v->id);
            man_option(&own);
        }
        for (const example *e = (*cmd)->examples; e->purpose; e++) {
            roff_between(".TP 4\n", e->purpose, ":\n");
            roff_between("\\fB", e->line, "\\fR\n");
        }
    }
}

static void man_options(void) {
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) man_option(&option_table[id]);
}

static void bash_commands(void) {
    fputs("    commands='", stdout);
    for (const command *const *cmd = commands; *cmd; cmd++) printf(" %s", (*cmd)->name);
    puts("'\n    case $1 in");
    for (const command *const *cmd = commands; *cmd; cmd++) {
        printf("    %s) operand='%s' flags='", (*cmd)->name,
               (*cmd)->operand ? (*cmd)->operand : "");
        for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) {
            if (!command_takes(*cmd, id)) continue;
            printf(" %s", option_table[id].flag);
            if (option_table[id].alias) printf(" %s", option_table[id].alias);
        }
        puts("' ;;");
    }
    puts("    esac");
}

/* In a placeholder such as CHAR|none, what is in lower case is typed as it stands. */
static void bash_choices(const option *o) {
    for (const choice *c = o->choices; c && c->word; c++) printf(" %s", c->word);
    for (const char *part = o->placeholder; part && *part; part += *part == '|') {
        const int length = (int)strcspn(part, "|");
        if (*part >= 'a' && *part <= 'z') printf(" %.*s", length, part);
        part += length;
    }
}

/* A case for COMMAND:FLAG. */
static void bash_value(const char *name, const option *o) {
    if (o->kind == VALUE_NONE) return;
    printf("    %s:%s", name, o->flag);
    if (o->alias) printf(" | %s:%s", name, o->alias);
    fputs(") choices='", stdout);
    bash_choices(o);
    puts(o->kind == VALUE_PATH ? "' files=yes ;;" : "' ;;");
}

static void bash_values(void) {
    puts("    case $2:$1 in");
    for (const command *const *cmd = commands; *cmd; cmd++)
        for (const option_variant *v = (*cmd)->variants; v && v->id; v++) {
            const option own = command_option(*cmd, v->id);
            if (v->choices) bash_value((*cmd)->name, &own);
        }
    for (option_id id = OPTION_END + 1; id < OPTION_COUNT; id++) bash_value("*", &option_table[id]);
    puts("    *) return 1 ;;\n    esac");
}

static const struct {
    const char *line;
    void (*print)(void);
} blanks[] = {{"@man_title@\n", man_title},
              {"@man_synopsis@\n", man_synopsis},
              {"@man_conventions@\n", man_conventions},
              {"@man_commands@\n", man_commands},
              {"@man_options@\n", man_options},
              {"@bash_commands@\n", bash_commands},
              {"@bash_values@\n", bash_values}};

static bool fill(const char *line) {
    for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++) {
        if (strcmp(line, blanks[i].line) != 0) continue;
        blanks[i].print();
        return true;
    }
    fprintf(stderr, "the template has an unknown blank: %s", line);
    return false;
}

int main(void) {
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        if (line[0] != '@')
            fputs(line, stdout);
        else if (!fill(line))
            return EXIT_FAILURE;
    }
    return fflush(stdout) == 0 && !ferror(stdout) && !ferror(stdin) ? EXIT_SUCCESS : EXIT_FAILURE;
}
