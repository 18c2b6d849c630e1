/* The whole report on a table, from its profile. */
#ifndef GLC_COMMAND_REPORT_TABLE_PAGE_H
#define GLC_COMMAND_REPORT_TABLE_PAGE_H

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

bool table_page_write(const table_page *t, output *out, io_error *error);

/* A section on the mixes of `d` that were not clustered; nothing if it has none. */
void report_mixes_section(report_page *r, const details *d);

#endif
