/* LIBSVM and SVMlight: "+1 1:0.7 3:-1" is a label, then the values that are not zero. The columns
 * are named after their indexes, and the label comes last, so that index 3 is column 3. Nothing
 * states the width: a first pass finds it, unless a model has named its indexes. */
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"
#include "command/read/formats/lines.h"

#include <stdio.h>

enum { LAST_INDEX = GLC_MAX_COLUMNS - 2 }; /* leaves room for index 0 and the label */

typedef struct libsvm_reader {
    line_reader lines;
    size_t first_index; /* 1, or 0 as scikit-learn writes */
    size_t end_index;   /* one past the last */
} libsvm_reader;

/* A walk along one line. */
typedef struct pairs {
    span rest;
    span label;
    span word; /* the latest pair; empty at the end */
    size_t index;
    span value;
    size_t least_index;
} pairs;

static pairs pairs_of(span line) {
    const char *comment = memchr(line.text, '#', line.length);
    pairs p = {.rest = comment ? span_between(line.text, comment) : line};
    span after = p.rest;
    p.label = span_take_word(&after);
    if (span_has(p.label, ':'))
        p.label.length = 0; /* a row of a multi-label file may have none */
    else
        p.rest = after;
    return p;
}

/* False at the end, and at a word that is no pair with a higher index than the last. */
static bool next_pair(pairs *p) {
    do {
        p->word = span_take_word(&p->rest);
    } while (span_starts(p->word, "qid:"));
    const char *colon = memchr(p->word.text, ':', p->word.length);
    if (!colon || !number_parse_index(span_between(p->word.text, colon), &p->index)) return false;
    p->value = span_between(colon + 1, span_end(p->word));
    if (p->index < p->least_index || p->value.length == 0) return false;
    p->least_index = p->index + 1;
    return true;
}

static bool check_ended(const reading *job, uint64_t line, const pairs *p, io_error *error) {
    return p->word.length == 0 ||
           io_fail_at(error, job->file, line,
                      "LIBSVM wants INDEX:VALUE with rising indexes, not '%s'; if this is "
                      "delimited text, name its --separator",
                      excerpt(p->word).text);
}

/* As 9:30 or 45:07 is, unless it follows the index 1 as 2:30 may. */
static bool may_be_time(const pairs *p, size_t previous_index) {
    return p->word.length <= 5 && p->value.length == 2 && is_digit(p->value.text[0]) &&
           p->value.text[0] < '6' && is_digit(p->value.text[1]) &&
           !(previous_index == 1 && p->index == 2);
}

/* The first pair that cannot be a time decides, since "7 12:30" is a number and a time. */
static bool libsvm_recognizes(const reading *job, span start) {
    cursor window = lines_preview(start);
    record line;
    while (!job->options.separator && lines_next_in(&window, '#', &line)) {
        pairs p = pairs_of(line.text);
        double value = 0;
        if (!number_scan(p.label.text, span_end(p.label), '.', &value)) return false;
        for (size_t previous = 0; next_pair(&p); previous = p.index)
            if (!may_be_time(&p, previous)) return number_parse(p.value, '.', 0, &value);
        if (p.word.length > 0) return false;
    }
    return false;
}

static void include_index(libsvm_reader *r, size_t index) {
    if (index < r->first_index) r->first_index = index;
    if (index >= r->end_index) r->end_index = index + 1;
}

/* True if the features asked for are all named by their indexes. */
static bool include_names(libsvm_reader *r, const table_options *o) {
    for (size_t i = 0; o->feature_names && i < o->feature_count; i++) {
        size_t index = 0;
        if (!number_parse_index(span_of(o->feature_names[i]), &index) || index > LAST_INDEX)
            return false;
        include_index(r, index);
    }
    return o->feature_names != NULL;
}

static void include_numbers(libsvm_reader *r, const table_options *o) {
    for (size_t i = 0; !o->feature_names && o->feature_numbers && i < o->feature_count; i++)
        if (o->feature_numbers[i] >= 1 && o->feature_numbers[i] <= LAST_INDEX)
            include_index(r, r->first_index + o->feature_numbers[i] - 1);
}

static bool include_file(libsvm_reader *r, io_error *error) {
    const reading *job = r->lines.job;
    const bool has_model = job->options.feature_count > 0 || job->options.fitted_count > 0;
    if (job->options.streaming && !has_model && source_is_pipe(job->input))
        return io_fail(error,
                       "%s: LIBSVM's width is known only at its end, so it cannot be streamed from "
                       "a pipe; give a file",
                       job->file);
    if (!source_keep(job->input, error) || !records_open(&r->lines.text, job->input, error))
        return false;
    for (record line;;) {
        if (!lines_next(&r->lines, &line, error)) return false;
        if (line.text.length == 0) break;
        pairs p = pairs_of(line.text);
        while (next_pair(&p)) {
            if (p.index > LAST_INDEX)
                return io_fail_at(error, job->file, line.line,
                                  "the index in '%s' is above the limit of %d",
                                  excerpt(p.word).text, LAST_INDEX);
            include_index(r, p.index);
        }
        if (!check_ended(job, line.line, &p, error)) return false;
    }
    records_close(&r->lines.text);
    return source_rewind(job->input, error);
}

static bool name_columns(const libsvm_reader *r, reading *job, io_error *error) {
    const size_t d = r->end_index - r->first_index;
    if (!columns_create(&job->columns, d + 1, job->file, error)) return false;
    for (size_t j = 0; j <= d; j++) {
        char index[24];
        (void)snprintf(index, sizeof index, "%zu", r->first_index + j);
        if (!columns_name(&job->columns, j, span_of(j < d ? index : "label"), job->file, 0, error))
            return false;
    }
    job->columns.at[d].kind = COLUMN_LABEL;
    job->columns.has_header = true;
    return true;
}

static bool libsvm_cut(line_reader *lines, record line, io_error *error) {
    const libsvm_reader *r = (libsvm_reader *)lines;
    const size_t d = r->end_index - r->first_index;
    pairs p = pairs_of(line.text);
    for (size_t j = 0; j < d; j++) lines->cells[j] = span_of("0");
    lines->cells[d] = p.label;
    while (next_pair(&p))
        if (p.index >= r->first_index && p.index < r->end_index)
            lines->cells[p.index - r->first_index] = p.value;
    return check_ended(lines->job, line.line, &p, error);
}

static bool libsvm_open(reading *job, io_error *error) {
    libsvm_reader *r = job->reader;
    *r = (libsvm_reader){{.job = job, .comment = '#', .cut = libsvm_cut}, 1, 1};
    const bool width_is_known = include_names(r, &job->options) && !job->options.rewindable;
    if (!width_is_known && !include_file(r, error)) return false;
    include_numbers(r, &job->options);
    io_note(&job->options, "%s: read as LIBSVM, with indexes %zu to %zu", job->file, r->first_index,
            r->end_index - 1);
    return name_columns(r, job, error) && records_open(&r->lines.text, job->input, error);
}

const format libsvm_format = {.reader_size = sizeof(libsvm_reader),
                              .recognizes = libsvm_recognizes,
                              .open = libsvm_open,
                              .start = lines_start,
                              .read = lines_read,
                              .cell = lines_cell,
                              .close = lines_close};
