#include "command/read/formats/delimited/advice.h"

#include "command/read/formats/delimited/parse.h"

#include <stdio.h>
#include <stdlib.h>

typedef enum outcome { FAILS, READS, LOSES_ROWS } outcome;

static outcome try_rows(const layout *l, cursor top, cursor start) {
    sample rows = l->rows;
    io_error unheard;
    double weight = 0;
    const row_target to = {calloc(l->job->columns.feature_count, sizeof(double)), &weight};
    outcome result = to.features ? READS : FAILS;
    for (record r; result == READS && cursor_next(&top, (dialect){0}, &r) && r.line < start.line;)
        if (row_parse(l, r, rows.row, to, &unheard) == ROW_READ ||
            row_is_mostly_numbers(l->job, r.text, rows.row, l->syntax.how))
            result = LOSES_ROWS;
    bool has_rows = false;
    for (bool in_footer = false; result == READS && sample_next(&rows);) {
        if (row_parse(l, rows.record, rows.row, to, &unheard) != ROW_FAULTY) {
            has_rows = true;
            if (in_footer) result = FAILS;
        } else {
            in_footer = row_is_prose(l->job, l->syntax.how, rows.record, rows.row,
                                     in_footer || rows.after_gap);
            if (!in_footer) result = FAILS;
        }
    }
    free(to.features);
    return result == READS && !has_rows ? FAILS : result;
}

/* Missing values are let through, since they are no matter of layout. */
static outcome try_syntax(const reading *original, syntax s, cursor top, cursor start) {
    reading job = *original;
    job.columns = (columns){0};
    job.options.note = NULL;
    job.options.allow_missing = true;
    io_error unheard;
    layout l = {.job = &job, .syntax = s};
    l.rows = (sample){.next = start, .how = s.how, .missing = &job.missing, .row = &l.row};
    outcome result = FAILS;
    if (layout_settle(&l, &unheard) &&
        columns_choose(&job.columns, &job.options, job.file, &unheard)) {
        if (!s.decimal) decimal_guess(&job, l.rows, &l.syntax);
        result = try_rows(&l, top, start);
    }
    columns_free(&job.columns);
    layout_close(&l);
    return result;
}

static void append(io_error *error, const char *condition, const char *option) {
    const size_t length = strlen(error->message);
    if (!strstr(error->message, option))
        (void)snprintf(error->message + length, sizeof error->message - length, ". If %s, use %s",
                       condition, option);
}

bool advice_add(const reading *job, const syntax *given, cursor top, io_error *error) {
    enum { MOST_SKIPPED = 60 };
    if (error->usage || try_syntax(job, *given, top, top) == READS) return false;
    syntax s = *given;
    s.how.quote = 0;
    if (span_has(top.rest, given->how.quote) && try_syntax(job, s, top, top) == READS) {
        append(error, "quotes are plain text here", "--quote none");
        return false;
    }
    s.how.quote = '\'';
    if (span_has(top.rest, '\'') && try_syntax(job, s, top, top) == READS)
        append(error, "text stands in single quotes", "--quote \"'\"");
    s = *given;
    s.header = HEADER_YES;
    if (try_syntax(job, s, top, top) == READS)
        append(error, "the first row names the columns", "--header yes");
    s = *given;
    s.has_skip = true;
    cursor start = top;
    outcome result = FAILS;
    for (record r; result == FAILS && start.line < top.line + MOST_SKIPPED &&
                   cursor_next(&start, (dialect){0}, &r);)
        result = try_syntax(job, s, top, start);
    if (result != READS) return false;
    phrase condition;
    phrase option;
    (void)snprintf(condition.text, sizeof condition.text, "the table starts on line %" PRIu64,
                   start.line);
    (void)snprintf(option.text, sizeof option.text, "--skip %" PRIu64, start.line - 1);
    append(error, condition.text, option.text);
    return false;
}
