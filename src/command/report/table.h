/* What the sections of a table's report draw on. */
#ifndef GLC_COMMAND_REPORT_TABLE_H
#define GLC_COMMAND_REPORT_TABLE_H

#include "command/profile/details.h"
#include "command/report/sections.h"

typedef struct table_page {
    const settings *settings;
    const dataset *input;
    const glc_result *result;
    const profile *profile;
    const details *details;    /* all zero leaves out what it would give */
    const char *name;          /* of the input */
    const char *const *labels; /* of its columns */
    const char *preface;       /* a sentence for the top, or NULL */
    const report_curve *curve; /* NULL without a range of k */
    const report_truth *truth; /* NULL without --truth */
    double silhouette;         /* NaN if there is none */
    bool is_picture;           /* the rows are pixels, and the centers colors */
} table_page;

/* The name of the file's column `index`, cut for the page; "column 3" if it has none. */
static inline text_line table_page_column(const table_page *t, size_t index) {
    const char *name = table_column_name(t->input->source, index);
    text_line line = report_name(name);
    if (!*line.text) snprintf(line.text, sizeof line.text, "column %zu", index + 1);
    return line;
}

static inline text_line table_page_feature(const table_page *t, size_t feature) {
    return table_page_column(t, t->input->numbers[feature] - 1);
}

#endif
