#include "command/dataset/model_columns.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/base/unicode.h"
#include "command/dataset/notation.h"
#include "command/runtime/library.h"

static bool both_have_names(const dataset *input, const glc_model *model) {
    return input->has_header && model->names;
}

static const char *nameless_side(const dataset *input, const glc_model *model) {
    return !input->has_header ? "the table has no header"
           : !model->names    ? "the original table had no header"
                              : NULL;
}

/* --columns and --ignore are the user's own match, which only has to make sense. */
static bool check_chosen(const dataset *input, const settings *s, const glc_model *model,
                         io_error *error) {
    if (input->d != model->d)
        return io_fail_usage(error, "%s: %s leaves %s, expected the model's %s%s",
                             input_name(input->path), s->table.columns ? "--columns" : "--ignore",
                             counted(input->d, "column").text, grouped(model->d).text,
                             model->categories ? ", counting one for each value of a category"
                                               : "");
    for (size_t j = 0; both_have_names(input, model) && j < model->d; j++) {
        if (unicode_same_letters(span_of(input->names[j]), span_of(model->names[j]))) continue;
        io_fail_usage(error,
                      "%s: column '%s' stands where the model has '%s'; without %s, they are "
                      "matched by name",
                      input_name(input->path), input->names[j], model->names[j],
                      s->table.columns ? "--columns" : "--ignore");
        if (!s->table.columns) return false;
        console_warning(error->message);
        break;
    }
    return true;
}

/* With columns to spare, the same numbers may well mean other things. */
static void tell_of_numbers(const dataset *input, const settings *s, const glc_model *model) {
    if (both_have_names(input, model)) return;
    size_t used = 0;
    for (size_t i = 0; i < table_column_count(input->source); i++) used += input->used[i];
    const size_t known = used + (labeling_column(&input->classes) != NULL);
    const bool spare = table_column_count(input->source) > known;
    if (!spare && !input->has_header && !model->names) return;
    (spare ? console_warningf : console_notef)(
        "%s: %s, so %s of its %s were taken by the numbers they had before%s",
        input_name(input->path), nameless_side(input, model), grouped(used).text,
        counted(table_column_count(input->source), "column").text,
        s->queries ? "" : "; --columns chooses them yourself");
}

/* A table of just the model's columns, without the labels or ids that stood between them. */
static bool open_by_position(dataset *input, const char *path, table_options options,
                             labeling classes, const glc_model *model) {
    io_error unused;
    options.note = NULL;
    dataset_close(input);
    if (!input_can_reopen(path) || !dataset_open(input, path, options, classes, &unused) ||
        both_have_names(input, model) || input->d != model->d)
        return false;
    for (size_t j = 1; j < model->d; j++)
        if (model->numbers[j] < model->numbers[j - 1]) return false; /* in which order, then? */
    console_warningf("%s: %s, so its %s were matched by position", input_name(path),
                     nameless_side(input, model), counted(input->d, "numeric column").text);
    return true;
}

bool model_columns_open(dataset *input, const char *path, const settings *s, table_options options,
                        const glc_model *model, io_error *error) {
    const labeling classes = labeling_from(s->truth, false, &s->table);
    if (!s->given[OPTION_MISSING]) options.allow_missing = model->missing != GLC_MISSING_ERROR;
    const notation fitted = notation_from_note(model->note);
    if (!options.na) options.na = fitted.na;
    options.fitted_marks = fitted.marks;
    options.fitted_names = model->names;
    options.fitted_count = model->d;
    options.fitted_coding = fitted.coding;
    options.categories = CATEGORIES_NONE;
    options.nominal = NULL;
    options.unanswered = dataset_unanswered_rule(
        s, s->given[OPTION_MISSING] ? (glc_missing)s->missing : model->missing);
    if (options.columns || options.ignore)
        return dataset_open(input, path, options, classes, error) &&
               check_chosen(input, s, model, error);

    table_options as_fitted = options;
    as_fitted.feature_names = model->names;
    as_fitted.feature_numbers = model->numbers;
    as_fitted.feature_count = model->d;
    if (!dataset_open(input, path, as_fitted, classes, error))
        return open_by_position(input, path, options, classes, model);
    tell_of_numbers(input, s, model);
    return true;
}
