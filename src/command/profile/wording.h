/* A profile's numbers as people read them, the same in the summary and on the page. */
#ifndef GLC_COMMAND_PROFILE_WORDING_H
#define GLC_COMMAND_PROFILE_WORDING_H

#include "command/base/numbers.h"
#include "command/profile/profile.h"

/* "5,076", "47.5", "1.25e-25": the digits that matter in a column with this standard deviation. */
phrase amount_text(double value, double deviation);

/* The same in a table's column, with the decimals of its largest value. */
phrase amount_text_beside(double value, double largest, double deviation);

/* "83%", "0.4%", "<0.1%". Only none is "0%", and only all is "100%". */
phrase share_text(double share);

/* The trait's mean and the whole's, as amounts or as shares. */
phrase trait_mean_text(const trait *t);
phrase trait_overall_text(const trait *t);

/* A cluster that is most of the whole hardly differs from it, and is set against the other rows. */
static inline bool cluster_is_most(const cluster_profile *c) {
    return c->weight_share > 0.75;
}

/* What follows the trait's column or, for a share, its value: "5,076 (all: 4,202)", or
 * "in 83% (all: 44%)". It adds the other rows' mean where the cluster is most of the whole, and
 * says so where the mean is of only some of the cluster's rows. */
typedef struct trait_phrase {
    char text[384];
} trait_phrase;
trait_phrase trait_figures(const cluster_profile *c, const trait *t);

/* The text with a NUL, for free(). Beyond 120 bytes it is cut between characters, and ends in an
 * ellipsis. NULL when memory runs out. */
char *excerpt_copy(span text);

#endif
