/* The sections of a report that do not need a table's profile. Each writes its own heading. */
#ifndef GLC_COMMAND_REPORT_SECTIONS_H
#define GLC_COMMAND_REPORT_SECTIONS_H

#include "command/plots/scatter/cluster_plot.h"
#include "command/report/report.h"

/* Writes a few words on a cluster, as inline markup. */
typedef void (*report_describer)(report_page *r, size_t cluster, const void *user);

/* The list that opens a page, without a heading: each cluster's size and description. With
 * `linked` above 0, the first so many link to their report_card_open(). */
void report_overview(report_page *r, report_describer describe, const void *user, size_t linked);

/* A cluster's own part of the page, with its name and size. */
void report_card_open(report_page *r, size_t cluster);
void report_card_close(report_page *r);

/* An SVG in the page. `description` is for those who cannot see it. */
void report_picture(report_page *r, const picture *image, const char *description);

/* A drawing and what its axes mean, waiting for its place in the page. All zero is none. */
typedef struct report_plot {
    picture image;
    plot_axis axes[2];
    size_t d;
} report_plot;

/* Gives the report the drawing's colors, so call it straight after report_open(). The plot's names
 * must outlive `*out`, which is yours, for picture_destroy(&out->image). */
bool report_plot_draw(report_page *r, cluster_plot plot, report_plot *out, io_error *error);

/* `explanation` takes the place of the words on the axes, unless it is NULL. */
void report_plot_section(report_page *r, const report_plot *plot, const char *explanation);

typedef struct report_truth {
    const char *source;              /* the column or file */
    size_t n;                        /* rows */
    const int32_t *labels, *classes; /* n each; negative for none */
    const char *const *class_names;  /* class_count of them; NULL numbers the classes from 1 */
    size_t class_count;
    double adjusted_rand, purity; /* NaN leaves one out */
} report_truth;

bool report_truth_section(report_page *r, const report_truth *truth, io_error *error);

/* The score that chose among several k. */
typedef struct report_curve {
    const char *score; /* its name */
    bool lower_is_better;
    bool chosen_is_best; /* false if something else overruled a better score */
    size_t count, chosen;
    const double *k, *values; /* `count` each; a value is NaN where undefined */
} report_curve;

bool report_curve_section(report_page *r, const report_curve *curve, io_error *error);

#endif
