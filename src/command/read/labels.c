/* A column of words has no numbers to guess a layout from, so text is read here, a label a line. */
#include "command/read/labels.h"

#include "command/read/array.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/layout/layout.h"

typedef struct collector {
    reading job;
    dictionary classes;
    label_file *out;
    size_t capacity;
    header_choice header; /* HEADER_NO once it has been passed */
    size_t width;         /* 2 with row names; 0 before the first line */
    layout layout;
    uint64_t gap_line; /* the last of the first empty lines below a label */
    size_t labels_above_gap;
} collector;

static bool add(collector *c, span cell, io_error *error) {
    label_file *out = c->out;
    return array_reserve(&out->ids, &c->capacity, out->count + 1, sizeof *out->ids, error) &&
           reading_class(&c->job, &c->classes, cell, &out->ids[out->count++], error);
}

static bool read_array(collector *c, io_error *error) {
    reading *job = &c->job;
    c->header = HEADER_NO;
    if (!reading_begin(job, error)) return false;
    if (job->columns.count != 1)
        return io_fail(error, "%s: it has %zu columns, and a file of labels has one", job->file,
                       job->columns.count);
    job->columns.at[0].kind = COLUMN_NUMBERS;
    job->words_are_missing = true;
    job->told_of_lost_digits = true; /* labels keep theirs */
    if (!columns_choose(&job->columns, &job->options, job->file, error) ||
        !job->format->start(job, error))
        return false;
    for (table_batch batch;;) {
        if (!reading_next(job, &batch, error)) return false;
        if (batch.features.n == 0) return true;
        for (size_t i = 0; i < batch.features.n; i++) {
            span cell;
            if (!reading_cell(job, i, 0, &cell, error) || !add(c, cell, error)) return false;
        }
    }
}

static bool is_number(span text) {
    double value = 0;
    return number_parse(text, '.', 0, &value);
}

static bool is_several_numbers(span text) {
    const span first = span_take_word(&text);
    return is_number(first) && is_number(span_take_word(&text));
}

/* Labels may hold spaces, so only these can show a second column. */
static char separator_in(span line) {
    if (span_has(line, '\t')) return '\t';
    return span_has(line, ';') ? ';' : ',';
}

static bool read_line(collector *c, record line, io_error *error) {
    const span text = span_trim(line.text);
    if (span_starts(text, "# ") || span_is(text, "#") || span_starts(text, "```")) return true;
    fields *row = &c->layout.row;
    const split_status status =
        fields_split(row, line.text, (dialect){separator_in(line.text), '"', false});
    if (status != SPLIT_OK) return record_fail_split(c->job.file, line.line, status, true, error);
    if (fields_filled(row) == 0 && !span_has(text, '"')) {
        if (c->gap_line == 0 || c->labels_above_gap == c->out->count) {
            c->gap_line = c->out->count > 0 ? line.line : 0;
            c->labels_above_gap = c->out->count;
        }
        return true;
    }
    if (c->width == 0) { /* R and pandas leave the name of their row names empty */
        c->width = row->count == 2 && row->at[0].length == 0 ? 2 : 1;
        if (c->width == 2) c->header = HEADER_YES;
    }
    if (row->count < c->width || fields_trimmed_count(row) > c->width ||
        is_several_numbers(row->at[c->width - 1]))
        return io_fail_at(error, c->job.file, line.line,
                          "'%s' is not one label; a file of labels has one column, with quotes "
                          "around text that holds commas",
                          excerpt(text).text);
    if (c->header != HEADER_YES) return add(c, row->at[c->width - 1], error);
    c->header = HEADER_NO;
    return true;
}

static bool read_text(collector *c, io_error *error) {
    c->job.content = CONTENT_TEXT;
    if (!layout_open(&c->layout, &c->job, error)) return false;
    c->header = c->layout.syntax.header;
    for (record line; records_next(&c->layout.text, (dialect){',', '"', false}, &line, error);) {
        if (!line.text.text) return true;
        if (!read_line(c, line, error)) break;
    }
    return false;
}

static bool starts_with_lone_word(const collector *c) {
    const label_file *out = c->out;
    if (out->count < 2 || out->ids[0] != 0) return false;
    for (size_t i = 1; i < out->count; i++)
        if (out->ids[i] == 0) return false;
    return !is_number(span_of(c->classes.entries[0].text));
}

static bool check_for_title(const collector *c, size_t expected_count, io_error *error) {
    enum { TITLE_LINES = 4 };
    const size_t count = c->out->count;
    if (c->gap_line == 0 || c->labels_above_gap > TITLE_LINES || c->labels_above_gap == count ||
        count == expected_count || count == expected_count + 1 || !starts_with_lone_word(c))
        return true;
    return io_fail_at(
        error, c->job.file, c->gap_line,
        "an empty line follows '%s'; remove a title with it, or write NA for a missing label",
        excerpt(span_of(c->classes.entries[0].text)).text);
}

static bool starts_with_header(const collector *c, size_t expected_count) {
    static const char *const usual[] = {"label",    "labels", "class",  "classes", "cluster",
                                        "clusters", "truth",  "target", "group",   "category",
                                        "species",  "x",      "y",      NULL};
    const label_file *out = c->out;
    if (c->header != HEADER_GUESS || out->count == expected_count || !starts_with_lone_word(c))
        return false;
    const span first = span_of(c->classes.entries[0].text);
    if (out->count == expected_count + 1 || span_is_any(first, usual)) return true;
    for (size_t id = 1; id < c->classes.count; id++)
        if (!is_number(span_of(c->classes.entries[id].text))) return false;
    return true;
}

static bool finish(collector *c, size_t expected_count, io_error *error) {
    label_file *out = c->out;
    const size_t header = starts_with_header(c, expected_count);
    if (out->count == 0) return io_fail(error, "%s: there are no labels in it", c->job.file);
    out->count -= header;
    for (size_t i = 0; header && i < out->count; i++)
        out->ids[i] = out->ids[i + 1] < 0 ? -1 : out->ids[i + 1] - 1;
    out->names = (char **)calloc(c->classes.count + 1, sizeof *out->names);
    if (!out->names) return io_fail_memory(error);
    for (size_t id = header; id < c->classes.count; id++) {
        out->names[out->class_count++] = c->classes.entries[id].text;
        c->classes.entries[id].text = NULL;
    }
    return true;
}

bool label_file_read(const char *path, const table_options *options, size_t expected_count,
                     label_file *out, io_error *error) {
    const table_options given = options ? *options : (table_options){0};
    const table_options own = {.header = given.header,
                               .skip = given.skip,
                               .encoding = given.encoding,
                               .na = given.na,
                               .note = given.note,
                               .user = given.user,
                               .allow_missing = true};
    *out = (label_file){0};
    collector c = {.out = out};
    source *input = NULL;
    const bool ok = source_open(path, &input, error) &&
                    reading_recognize(&c.job, input, &own, error) &&
                    (c.job.format == &delimited_format ? read_text : read_array)(&c, error) &&
                    check_for_title(&c, expected_count, error) && finish(&c, expected_count, error);
    reading_close(&c.job);
    source_close(input);
    dictionary_free(&c.classes);
    layout_close(&c.layout);
    if (!ok) label_file_free(out);
    return ok;
}

void label_file_free(label_file *labels) {
    for (size_t id = 0; id < labels->class_count; id++) free(labels->names[id]);
    free((void *)labels->names);
    free(labels->ids);
    *labels = (label_file){0};
}
