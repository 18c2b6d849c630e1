#include "command/arguments/usage.h"

#include <string.h>

enum { PAGE_WIDTH = 80, HELP_COLUMN = 24 };

const char usage_table_formats[] =
    "A table may be CSV or other delimited text, JSON, JSON Lines, ARFF, LIBSVM, .npy or "
    ".fvecs, or a PNG or JPEG picture, whose pixels are the rows. It may be gzipped, and - in "
    "place of its name is standard input.";

const char usage_conventions[] =
    "Options may stand before or after the file, as --tol 0 or --tol=0, and -- ends them. A "
    "LIST is separated by commas. A repeated setting takes its last value, but a list or a "
    "file may be given only once.\n\n"
    "Results go to standard output, and notes, warnings and errors to standard error. The exit "
    "status is 0 on success, 1 after a failed run or bad data, and 2 after bad usage.";

static const example first_steps[] = {
    {"Find three clusters in a table, and save each row's cluster",
     "glcluster kmeans data.csv -k 3 --labels labels.csv"},
    {"Not sure how many? Compare 2 to 8", "glcluster kmeans data.csv -k 2:8"},
    {"No data at hand? Make some", "glcluster generate -n 10000 -k 5 | glcluster kmeans - -k 5"},
    {"Explain the clusters in a page that you can hand on",
     "glcluster kmeans data.csv -k 3 --scale zscore --report clusters.html"},
    {"Learn a command, with examples", "glcluster help kmeans"},
    {0}};

/* Continues a line that has reached `indent`, folding the text at that column. */
static void print_folded(FILE *to, const char *text, int indent) {
    int column = indent;
    while (*text) {
        const int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > PAGE_WIDTH)
            column = fprintf(to, "\n%*s", indent, "") - 1;
        column += fprintf(to, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') column = fprintf(to, "\n%*s", indent, "") - 1;
        if (*text) text++;
    }
    fputc('\n', to);
}

static void print_examples(FILE *to, const example *examples) {
    fputs("\nExamples:\n", to);
    for (const example *e = examples; e->purpose; e++)
        fprintf(to, "%s  # %s\n  %s\n", e == examples ? "" : "\n", e->purpose, e->line);
}

/* Prints "  --init kmeans++|random|first|FILE", and returns its width. */
static int print_synopsis(FILE *to, const option *o) {
    int width = fprintf(to, "  %s", o->flag);
    if (o->alias) width += fprintf(to, ", %s", o->alias);
    char joint = ' ';
    for (const choice *c = o->choices; c && c->word; c++, joint = '|')
        width += fprintf(to, "%c%s", joint, c->word);
    if (o->placeholder) width += fprintf(to, "%c%s", joint, o->placeholder);
    return width;
}

static void print_option(FILE *to, const option *o) {
    const int width = print_synopsis(to, o);
    if (width + 2 > HELP_COLUMN)
        fprintf(to, "\n%*s", HELP_COLUMN, "");
    else
        fprintf(to, "%*s", HELP_COLUMN - width, "");
    char help[1024];
    if (o->preset) snprintf(help, sizeof help, "%s Default: %s", o->help, o->preset);
    print_folded(to, o->preset ? help : o->help, HELP_COLUMN);
}

void usage_print_overview(FILE *to) {
    fputs("glcluster clusters data on any OpenGL GPU, or without one.\n\n"
          "Usage: glcluster COMMAND [FILE] [options]\n"
          "       glcluster --help | --version\n\n"
          "Start with kmeans, as in the examples below. 'glcluster help COMMAND' explains\n"
          "a command and all its options.\n",
          to);
#define HEADING(title) fputs("\n" title ":\n", to);
#define COMMAND(name) fprintf(to, "  %-11s %s\n", #name, name##_command.summary);
#include "command/arguments/command_list.inc"
#undef COMMAND
    print_examples(to, first_steps);
    fputc('\n', to);
    print_folded(to, usage_conventions, 0);
}

void usage_print_command(FILE *to, const command *cmd) {
    fprintf(to, "Usage: glcluster %s", cmd->name);
    if (cmd->operand) fprintf(to, " %s", cmd->operand);
    fputs(cmd->groups[0] ? " [options]\n\n" : "\n\n", to);
    print_folded(to, cmd->description, 0);
    if (command_takes(cmd, OPTION_TRANSPOSE)) {
        fputc('\n', to);
        print_folded(to, usage_table_formats, 0);
    }
    print_examples(to, cmd->examples);
    for (const option_group *const *group = cmd->groups; *group; group++) {
        fprintf(to, "\n%s:\n", (*group)->title);
        for (const option_id *id = (*group)->members; *id; id++) {
            const option o = command_option(cmd, *id);
            print_option(to, &o);
        }
    }
}
