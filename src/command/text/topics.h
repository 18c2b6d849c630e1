/* What a person reads of a cluster: the terms that weigh most in its center, and the documents
 * nearest to that and farthest from it. */
#ifndef GLC_COMMAND_TEXT_TOPICS_H
#define GLC_COMMAND_TEXT_TOPICS_H

#include "command/text/vectors.h"

#include <glcluster/result.h>

/* The best few of many candidates, highest first. A tie goes to the lower index. */
typedef struct ranking {
    struct ranked {
        size_t index; /* of a column, or of a document */
        double score; /* its weight in the center, or its cosine with it */
        /* Of a term: the shares of the cluster's documents, and of all, that hold it. */
        double share, overall;
    } * at;
    size_t count, room;
} ranking;

typedef struct topic {
    ranking terms, typical;
    ranking farthest; /* as many as are typical, the lowest cosine first; none is both */
} topic;

/* One for each cluster, in a single block for free(); NULL without memory. */
topic *topics_describe(const glc_sparse_matrix *x, const glc_result *result, size_t terms,
                       size_t typical);

#endif
