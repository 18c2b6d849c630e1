#include "command/job/summary_input.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"

enum { LIST_WIDTH = 400 }; /* where a list of columns is cut short */

/* Columns being printed, one at a time. Those without names gather into runs, as in 3-8. */
typedef struct column_list {
    FILE *to;
    const dataset *input;
    int width;
    size_t unshown;
    size_t first, last; /* of the run being gathered, from 1; 0 when there is none */
} column_list;

static void end_run(column_list *list) {
    if (list->last > list->first) list->width += fprintf(list->to, "-%zu", list->last);
    list->first = list->last = 0;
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
    if (list->width > 0) fputs(", ", list->to);
    console_print_plain(list->to, name);
    list->width += 2 + console_text_width(name);
    if (nameless) list->first = list->last = index + 1;
}

static void list_end(column_list *list) {
    end_run(list);
    if (list->unshown) fprintf(list->to, " and %s more", grouped(list->unshown).text);
    fputs(list->width ? "\n" : "no columns\n", list->to);
}

static void print_columns(FILE *to, const dataset *input) {
    fputs("Columns   ", to);
    column_list used = {.to = to, .input = input};
    for (size_t j = 0; j < input->d; j++) list_add(&used, input->numbers[j] - 1);
    list_end(&used);
    fputs("Left out  ", to);
    column_list left_out = {.to = to, .input = input};
    for (size_t j = 0; j < table_column_count(input->source); j++)
        if (!input->used[j]) list_add(&left_out, j);
    list_end(&left_out);
}

static const char *reason_for_dropping(const dataset *input, const settings *s) {
    if (input->empty == input->dropped) return "no values";
    if (input->empty && s->missing != GLC_MISSING_DROP && input->metric == GLC_METRIC_PEARSON)
        return "no values or only equal ones";
    if (input->empty && s->missing != GLC_MISSING_DROP && input->metric == GLC_METRIC_COSINE)
        return "no values or only zeros";
    if (input->metric == GLC_METRIC_PEARSON)
        return s->missing == GLC_MISSING_DROP ? "a missing value or only equal ones"
                                              : "only equal values";
    if (input->metric != GLC_METRIC_COSINE) return "a missing value";
    return s->missing == GLC_MISSING_DROP ? "a missing value or only zeros" : "only zeros";
}

void summary_print_input(FILE *to, const dataset *input, const settings *s) {
    fputs("Data      ", to);
    console_print_plain(to, input_name(input->path));
    fprintf(to, ": %s, %s", counted(input->rows, "row").text, counted(input->d, "column").text);
    if (s->table.transpose) fputs(", transposed", to);
    if (input->scaled) fprintf(to, ", scaled by %s", option_word(OPTION_SCALE, s->scale));
    if (input->metric != GLC_METRIC_EUCLIDEAN)
        fprintf(to, ", compared by %s", option_word(OPTION_METRIC, (int)input->metric));
    if (s->table.weights) fprintf(to, ", weighted by column %s", s->table.weights);
    fputc('\n', to);
    print_columns(to, input);
    if (input->dropped)
        fprintf(to, "Dropped   %s with %s%s\n", counted(input->dropped, "row").text,
                reason_for_dropping(input, s),
                input->is_stream ? (s->table.weights ? " or no weight" : "") : ", labelled -1");
    else
        fprintf(to, "Dropped   no rows%s\n",
                s->missing == GLC_MISSING_MEAN ? "; a missing value is its column's mean" : "");
    if (input->filled)
        fprintf(to, "Filled    %s of %s\n", grouped(input->filled).text,
                counted((uint64_t)input->rows * input->d, "value").text);
}

void summary_print_labeling(FILE *to, const char *heading, const labeling *l) {
    if (!l->source) return;
    fprintf(to, "%-9s %s ", heading, l->is_file ? "from" : "column");
    console_print_plain(to, input_name(l->source));
    fputc('\n', to);
}
