/* The summary's first lines: what was read, which columns were used, and which rows were not. */
#include "command/job/summary.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/read/image/image.h"
#include "command/read/palette.h"
#include "command/runtime/library.h"

#include <string.h>

enum {
    HEADING_WIDTH = 10,
    LIST_WIDTH = 400 /* where a list of columns is cut short */
};

/* Columns being printed, one at a time. Those without names gather into runs, as in 3-8. */
typedef struct column_list {
    FILE *to;
    const dataset *input;
    int width, line_start; /* of all the text so far, and of that on earlier lines */
    size_t unshown;
    size_t first, last; /* of the run being gathered, from 1; 0 when there is none */
} column_list;

static void end_run(column_list *list) {
    if (list->last > list->first) list->width += fprintf(list->to, "-%zu", list->last);
    list->first = list->last = 0;
}

/* Prints a space, or starts a line unless `width` more and a comma fit on this one. */
static void make_room(column_list *list, int width) {
    if (HEADING_WIDTH + list->width - list->line_start + width < summary_width(list->to)) {
        fputc(' ', list->to);
        return;
    }
    fprintf(list->to, "\n%*s", HEADING_WIDTH, "");
    list->line_start = list->width;
}

static void list_add(column_list *list, size_t index) {
    char number[24];
    const char *name = dataset_column_name(list->input, index, number);
    const bool nameless = name == number;
    if (nameless && list->last > 0 && list->last == index) {
        list->last++;
        return;
    }
    end_run(list);
    if (list->width >= LIST_WIDTH) {
        list->unshown++;
        return;
    }
    if (list->width > 0) {
        fputc(',', list->to);
        make_room(list, nameless ? (int)strlen("65535-65536") : console_text_width(name));
    }
    console_print_plain(list->to, name);
    list->width += 2 + console_text_width(name);
    if (nameless) list->first = list->last = index + 1;
}

static void list_end(column_list *list) {
    end_run(list);
    if (list->unshown) {
        make_room(list, (int)strlen("and 65,536 more"));
        fprintf(list->to, "and %s more", grouped(list->unshown).text);
    }
    fputs(list->width ? "\n" : "no columns\n", list->to);
}

static void print_columns(FILE *to, const dataset *input) {
    fputs("Columns   ", to);
    column_list used = {.to = to, .input = input};
    for (size_t j = 0; j < input->d; j++) /* a category's indicators share their column */
        if (j == 0 || input->numbers[j] != input->numbers[j - 1])
            list_add(&used, input->numbers[j] - 1);
    list_end(&used);
    fputs("Left out  ", to);
    column_list left_out = {.to = to, .input = input};
    for (size_t j = 0; j < table_column_count(input->source); j++)
        if (!input->used[j]) list_add(&left_out, j);
    list_end(&left_out);
}

static const char *rule_for_filling(const settings *s) {
    if (s->missing == GLC_MISSING_MEDIAN) return "; a missing value is its column's median";
    return s->missing == GLC_MISSING_MEAN ? "; a missing value is its column's mean" : "";
}

void summary_print_input(FILE *to, const dataset *input, const settings *s) {
    fputs("Data      ", to);
    console_print_plain(to, input_name(input->path));
    const image *picture = table_image(input->source);
    size_t columns = 0;
    for (size_t j = 0; j < table_column_count(input->source); j++) columns += input->used[j];
    if (picture)
        fprintf(to, ": %s x %s pixels", grouped(picture->width).text,
                grouped(picture->height).text);
    else
        fprintf(to, ": %s, %s", counted(input->rows, "row").text, counted(columns, "column").text);
    size_t numbers = 0;
    for (size_t j = 0; j < input->d; j++) numbers += table_feature_value(input->source, j) == NULL;
    if (numbers < columns)
        fprintf(to, " (%s as %s)", grouped(columns - numbers).text,
                columns - numbers == 1 ? "a category" : "categories");
    if (s->table.transpose) fputs(", transposed", to);
    if (input->scaled) fprintf(to, ", scaled by %s", option_word(OPTION_SCALE, (int)input->scale));
    if (input->metric != GLC_METRIC_EUCLIDEAN)
        fprintf(to, ", compared by %s", option_word(OPTION_METRIC, (int)input->metric));
    if (s->table.weights) fprintf(to, ", weighted by column %s", s->table.weights);
    fputc('\n', to);
    if (palette_applies(input->source, input->metric)) {
        if (input->dropped)
            fprintf(to, "Dropped   %s%s\n",
                    counted(input->dropped, "wholly transparent pixel").text,
                    input->is_stream ? "" : ", labelled -1");
        return;
    }
    print_columns(to, input);
    if (input->dropped)
        fprintf(to, "Dropped   %s with %s%s\n", counted(input->dropped, "row").text,
                dataset_reason_for_dropping(input, s),
                input->is_stream ? (s->table.weights ? " or no weight" : "") : ", labelled -1");
    else
        fprintf(to, "Dropped   no rows%s\n", rule_for_filling(s));
    if (input->filled)
        fprintf(to, "Filled    %s of %s\n", grouped(input->filled).text,
                counted((uint64_t)input->rows * columns, "value").text);
}

void summary_print_labeling(FILE *to, const char *heading, const labeling *l) {
    if (!l->source) return;
    fprintf(to, "%-9s %s ", heading, l->is_file ? "from" : "column");
    console_print_plain(to, input_name(l->source));
    fputc('\n', to);
}
