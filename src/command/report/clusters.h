/* The sections on a table's clusters: their profiles, the text columns, and example rows. */
#ifndef GLC_COMMAND_REPORT_CLUSTERS_H
#define GLC_COMMAND_REPORT_CLUSTERS_H

#include "command/report/table.h"

/* A report_describer for a table_page. */
void report_describe_cluster(report_page *r, size_t cluster, const void *user);

/* A color needs no profile, and a matrix of distances has none. */
static inline size_t report_profile_count(const report_page *r, const table_page *t) {
    return t->is_picture || t->profile->d == 0 ? 0 : report_card_count(r);
}

void report_profiles_section(report_page *r, const table_page *t);
void report_examples_section(report_page *r, const table_page *t);

/* Nothing if `d` has no mixes. */
void report_mixes_section(report_page *r, const details *d);

#endif
