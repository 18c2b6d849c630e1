/* --report: one offline page for a reader who never saw the command. This is its frame and the
 * small parts that all sections share; sections.h has the sections.
 *
 * Write markup with PAGE_PUT(&r->page, "<p>{}</p>", text), which keeps any text as text. Pass a
 * user's text through report_cut() first, and bound every list, so that the page stays small. The
 * classes are those of style.css. */
#ifndef GLC_COMMAND_REPORT_REPORT_H
#define GLC_COMMAND_REPORT_REPORT_H

#include "command/arguments/options.h"
#include "command/plots/page.h"
#include "command/profile/wording.h"

#define REPORT_CLUSTERS 256 /* the most that a page lists */
#define REPORT_HEADINGS_LISTED 16
#define REPORT_CARDS 30 /* the most that it describes in full */

/* It must stay at one address. All zero is closed. */
typedef struct report_page {
    page page;
    const settings *settings;
    const char *noun; /* what was clustered: "row", "document" or "pixel" */
    size_t k;
    const uint64_t *sizes;          /* k, borrowed */
    uint64_t total;                 /* what shares are of: the sizes and the noise */
    size_t listed[REPORT_CLUSTERS]; /* in order, or the largest first if some get no card */
    size_t listed_count;
    marker *looks;   /* k, and then the noise's */
    bool own_colors; /* the looks are a picture's colors, which a plot keeps */
    size_t picture_bytes;
    phrase headings[REPORT_HEADINGS_LISTED]; /* for the contents */
    size_t heading_count;
    size_t contents_at; /* in the page's bytes */
} report_page;

/* Plans a .html file; "-" is standard output. A NULL `path` gives a NULL `*out`. */
bool report_plan(output_set *outputs, const char *path, output **out, io_error *error);

/* Starts a page headed "3 clusters in NAME". `noise` counts the rows that the method left without
 * a cluster. Destroy the report, on failure too. */
bool report_open(report_page *r, const settings *s, const char *name, const char *noun, size_t k,
                 const uint64_t *sizes, uint64_t noise, io_error *error);

/* Ends the page with the command that made it, and writes it. */
bool report_save(report_page *r, output *out, io_error *error);
void report_destroy(report_page *r);

/* How many of `listed` a page describes in full. */
static inline size_t report_card_count(const report_page *r) {
    return r->listed_count < REPORT_CARDS ? r->listed_count : REPORT_CARDS;
}

/* False once the page has grown so large that a list of clusters should stop, and say so. */
bool report_has_room(const report_page *r);

/* A section's heading, and a paragraph below it unless `introduction` is NULL. */
void report_heading(report_page *r, const char *title, const char *introduction);

/* A user's text within a sentence, which a script that runs from right to left cannot reorder. */
void report_text(report_page *r, const char *text);

/* After a section that had room for only `shown` clusters, says so. */
void report_omitted_clusters(report_page *r, size_t shown);

/* A cluster's marker and "Cluster 3". Cluster k is the noise. */
void report_cluster_name(report_page *r, size_t cluster);

/* A bar in the cluster's color. `share` and `whole` are from 0 to 1, and a NaN `whole` has no tick.
 * It is hidden from screen readers, so write the number beside it. */
void report_bar(report_page *r, size_t cluster, double share, double whole);

/* Inside a table: a row of headings, up to NULL. One that starts with > is aligned to the right. */
#define REPORT_HEADINGS(r, ...) report_headings(r, (const char *const[]){__VA_ARGS__, NULL})
void report_headings(report_page *r, const char *const *headings);

/* At most `characters` of a text (120 at most), with an ellipsis if there was more. */
text_line report_cut(span text, size_t characters);

/* A name or a cell, cut to the page's usual length. */
text_line report_name(const char *text);

#endif
