/* The rows of a cluster that lie nearest to its center, and farthest from it. */
#ifndef GLC_COMMAND_PROFILE_EXAMPLES_H
#define GLC_COMMAND_PROFILE_EXAMPLES_H

#include "command/profile/profile.h"
#include "command/profile/rows.h"

enum { DETAIL_EXAMPLES = 3 }; /* typical rows of a cluster, and as many far ones */

typedef struct example_row {
    uint64_t row;  /* among the table's rows, from 1; 0 in a sample, which has only lines */
    uint64_t line; /* of the file; 0 in a format without lines */
    /* From its cluster's center, after any scaling. A row with gaps is measured in the columns that
     * it has, as if the rest were like them. */
    double distance;
    char **cells; /* as the file spells them, but for excerpt_copy(); then NULL */
} example_row;

/* The most typical first, and the farthest first. No row is in both. There are none where the
 * columns give no distance, as under --precomputed. All zero is empty. */
typedef struct examples {
    size_t typical_count, farthest_count;
    example_row typical[DETAIL_EXAMPLES], farthest[DETAIL_EXAMPLES];
    double ranks[2][DETAIL_EXAMPLES]; /* of the two lists; the least comes first */
} examples;

/* What is needed to measure and copy rows. Close it, on failure too. */
typedef struct example_finder {
    const profile *profile;
    const glc_result *result;
    const size_t *columns; /* of the file, whose cells are kept; of a sample, its features */
    size_t column_count;
    double *scales, *row; /* NULL if rows cannot be measured */
} example_finder;

bool example_finder_open(example_finder *f, io_error *error);
void example_finder_close(example_finder *f);

/* Show it each row of the cluster, while the table is at that row's batch. */
bool examples_offer(examples *of, const example_finder *f, const labeled_row *row, io_error *error);

/* After the last row. */
void examples_finish(examples *of);

void examples_free(examples *of);

#endif
