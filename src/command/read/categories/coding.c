#include "command/read/categories/coding.h"

#include "command/read/array.h"
#include "command/read/cell/number.h"
#include "library/os/command/process.h"

#include <stdio.h>

enum { MOST_NAMED_VALUES = 5 };

category *coding_add(coding *c, io_error *error) {
    if (!array_reserve(&c->at, &c->capacity, c->count + 1, sizeof *c->at, error)) return NULL;
    c->at[c->count] = (category){0};
    return &c->at[c->count++];
}

bool coding_add_value(coding *c, category *to, span text, io_error *error) {
    span key;
    int32_t id = 0;
    return value_key(&c->buffer, text, &key, error) &&
           dictionary_add(&to->values, key, text, &id, error);
}

static span take_line(span *text) {
    const char *end = memchr(text->text, '\n', text->length);
    const span line = end ? span_between(text->text, end) : *text;
    *text = span_after(*text, line.length + (end != NULL));
    return line;
}

bool coding_parse(coding *c, span text, io_error *error) {
    for (size_t least = 0; text.length > 0;) {
        const span line = take_line(&text);
        category *one = coding_add(c, error);
        if (!one) return false;
        if (!span_starts(line, CODING_CATEGORY) || !span_starts(text, CODING_VALUE) ||
            !number_parse_index(span_after(line, strlen(CODING_CATEGORY)), &one->place) ||
            one->place < least || one->place >= GLC_MAX_COLUMNS)
            return io_fail(error,
                           "the model's list of categories is damaged; fit it again with --model");
        least = one->place + 1;
        while (span_starts(text, CODING_VALUE))
            if (!coding_add_value(c, one, span_after(take_line(&text), strlen(CODING_VALUE)),
                                  error))
                return false;
    }
    return true;
}

static bool write_text(coding *c, io_error *error) {
    size_t size = 0;
    FILE *to = os_memory_open(&c->text, &size);
    if (!to) return io_fail_memory(error);
    for (const category *one = c->at; one < c->at + c->count; one++) {
        fprintf(to, CODING_CATEGORY "%zu\n", one->place);
        for (size_t v = 0; v < one->values.count; v++)
            fprintf(to, CODING_VALUE "%s\n", one->values.entries[v].text);
    }
    return (os_memory_close(to) && c->text) || io_fail_memory(error);
}

size_t coding_extra_features(const coding *c) {
    size_t count = 0;
    for (size_t i = 0; i < c->count; i++) count += c->at[i].values.count - 1;
    return count;
}

static void free_category(category *one) {
    dictionary_free(&one->values);
    dictionary_free(&one->unseen_values);
}

bool coding_bind(coding *c, const reading *job, io_error *error) {
    const columns *all = &job->columns;
    const size_t places = all->feature_count + all->category_count;
    size_t *chosen = calloc(places, sizeof *chosen);
    c->number_features = calloc(places, sizeof *c->number_features);
    if (!chosen || !c->number_features) {
        free(chosen);
        return io_fail_memory(error);
    }
    for (size_t i = 0; i < all->count; i++)
        if (column_is_chosen(&all->at[i])) chosen[all->at[i].place] = i;
    size_t bound = 0;
    for (size_t place = 0; place < places; place++) {
        const column *from = &all->at[chosen[place]];
        if (from->role == ROLE_FEATURE) {
            c->number_features[from->feature] = c->feature_count++;
            continue;
        }
        category *one = &c->at[bound++];
        one->column = chosen[place];
        one->place = place;
        one->first = c->feature_count;
        c->feature_count += one->values.count;
    }
    free(chosen);
    while (c->count > bound) free_category(&c->at[--c->count]); /* --columns chose too few */
    if (c->feature_count > GLC_MAX_COLUMNS)
        return io_fail(error,
                       "%s: with an indicator for each value it has %zu columns, and the limit is "
                       "%d; choose fewer with --columns or --ignore",
                       job->file, c->feature_count, GLC_MAX_COLUMNS);
    return c->count == 0 || write_text(c, error);
}

static bool note_unseen(coding *c, category *one, const reading *job, size_t row, span text,
                        span key, table_batch *batch, io_error *error) {
    const size_t size = batch->features.n * c->feature_count;
    if (!batch->unseen) {
        if (!array_reserve(&c->unseen, &c->unseen_capacity, size, sizeof *c->unseen, error))
            return false;
        batch->unseen = memset(c->unseen, 0, size * sizeof *c->unseen);
    }
    for (size_t v = 0; v < one->values.count; v++)
        c->unseen[row * c->feature_count + one->first + v] = true;
    if (one->unseen++ == 0 && job->options.streaming && source_is_pipe(job->input))
        io_note(&job->options, "%s, line %" PRIu64 ", column %s: the fit has not seen '%s'",
                job->file, job->batch.records[row].line,
                column_label(one->column, job->columns.at[one->column].name).text,
                excerpt(text).text);
    int32_t id = 0;
    return one->unseen_values.count > MOST_NAMED_VALUES ||
           dictionary_add(&one->unseen_values, key, text, &id, error);
}

/* Returns whether the row has any number. */
static bool copy_numbers(const coding *c, const glc_matrix *numbers, size_t row, double *to) {
    bool has_any = false;
    for (size_t j = 0, at = row * numbers->d; j < numbers->d; j++, at++) {
        const double value = numbers->type == GLC_FLOAT32 ? ((const float *)numbers->values)[at]
                                                          : ((const double *)numbers->values)[at];
        to[c->number_features[j]] = value;
        has_any |= !isnan(value);
    }
    return has_any;
}

static void fill(double *values, size_t count, double value) {
    for (size_t i = 0; i < count; i++) values[i] = value;
}

/* Leaves the indicators of the unanswered categories NaN, and counts those. */
static bool code_answers(coding *c, reading *job, size_t row, table_batch *batch, size_t *blanks,
                         io_error *error) {
    for (category *one = c->at; one < c->at + c->count; one++) {
        double *indicators = c->rows + row * c->feature_count + one->first;
        span text;
        span key;
        if (!reading_cell(job, row, one->column, &text, error) ||
            !value_tidy(&c->buffer, text, &text, error) ||
            !value_key(&c->buffer, text, &key, error))
            return false;
        const int32_t id = dictionary_find(&one->values, key);
        const bool is_blank_cell = id < 0 && is_missing_word(&job->missing, text);
        *blanks += is_blank_cell;
        fill(indicators, one->values.count, is_blank_cell ? NAN : 0);
        if (id >= 0)
            indicators[id] = 1;
        else if (!is_blank_cell && !note_unseen(c, one, job, row, text, key, batch, error))
            return false;
    }
    return true;
}

static bool settle_blanks(coding *c, reading *job, size_t row, io_error *error) {
    const unanswered_rule rule = job->options.unanswered;
    for (category *one = c->at; one < c->at + c->count; one++) {
        double *indicators = c->rows + row * c->feature_count + one->first;
        if (!isnan(*indicators) || (rule == UNANSWERED_MISSING && !is_flag(one))) continue;
        fill(indicators, one->values.count, 0);
        if (is_flag(one)) continue;
        one->unanswered++;
        span cell;
        if (rule == UNANSWERED_ERROR)
            return reading_cell(job, row, one->column, &cell, error) &&
                   reading_fail_cell(job, job->batch.records[row].line, one->column, cell, error,
                                     "is a missing value; without --missing error it counts as "
                                     "none of the column's values");
    }
    return true;
}

static void tell_of_unseen(const category *one, const reading *job) {
    char list[(MOST_NAMED_VALUES + 1) * sizeof(phrase)];
    const dictionary *values = &one->unseen_values;
    for (size_t v = 0, length = 0; v < values->count; v++)
        length += (size_t)snprintf(list + length, sizeof list - length,
                                   v == MOST_NAMED_VALUES ? "%sothers" : "%s'%s'",
                                   v == 0                  ? ""
                                   : v + 1 < values->count ? ", "
                                                           : " and ",
                                   excerpt(span_of(values->entries[v].text)).text);
    io_note(&job->options,
            "%s, column %s: %" PRIu64 " row%s a value that the fit has not seen, so this column "
            "does not count toward their labels: %s",
            job->file, column_label(one->column, job->columns.at[one->column].name).text,
            one->unseen, one->unseen == 1 ? " has" : "s have", list);
}

static void tell(coding *c, const reading *job) {
    uint64_t unanswered = 0;
    for (const category *one = c->at; !c->has_told && one < c->at + c->count; one++) {
        unanswered += one->unanswered;
        if (one->unseen > 0) tell_of_unseen(one, job);
    }
    if (unanswered > 0)
        io_note(&job->options,
                "%s: the categories have %" PRIu64 " missing value%s, and such a cell counts as "
                "none of its column's values",
                job->file, unanswered, plural(unanswered));
    c->has_told = true;
}

bool coding_apply(coding *c, reading *job, table_batch *batch, io_error *error) {
    const glc_matrix numbers = batch->features;
    if (!array_reserve(&c->rows, &c->row_capacity, numbers.n * c->feature_count, sizeof *c->rows,
                       error))
        return false;
    bool blank_is_answer = numbers.d == 0;
    for (size_t i = 0; i < c->count; i++) blank_is_answer &= is_flag(&c->at[i]);
    for (size_t row = 0; row < numbers.n; row++) {
        size_t blanks = 0;
        const bool has_number = copy_numbers(c, &numbers, row, c->rows + row * c->feature_count);
        if (!code_answers(c, job, row, batch, &blanks, error)) return false;
        const bool is_empty = !has_number && blanks == c->count && !blank_is_answer;
        if (blanks > 0 && !is_empty && !settle_blanks(c, job, row, error)) return false;
    }
    batch->features = (glc_matrix){c->rows, numbers.n, c->feature_count, 0, GLC_FLOAT64};
    if (numbers.n == 0) tell(c, job);
    return true;
}

void coding_free(coding *c) {
    for (size_t i = 0; i < c->count; i++) free_category(&c->at[i]);
    free(c->at);
    free(c->number_features);
    free(c->text);
    free(c->rows);
    free(c->unseen);
    value_buffer_free(&c->buffer);
    *c = (coding){0};
}
