/** Groups: k-means, fuzzy c-means or a mixture over the rows of several processes, the *ranks*.
 *
 *  Give each rank's context a group, and each rank's data set its own rows, which may be none. The
 *  whole is the ranks' rows in rank order, and k-means gives the bits that one machine would. The
 *  ranks may differ in engine, threads and memory, but not in byte order or in other options.
 *
 *  All ranks make these calls together and in the same order: glc_context_create(),
 *  glc_data_from_matrix() or glc_data_finish(), glc_kmeans(), glc_fcm(), glc_gmm(), a data set's
 *  first glc_data_summarize(), and glc_group_agree(). When one fails or is canceled on any rank, it
 *  fails on all with the same status and message, and so does every later one. Other methods refuse
 *  such a data set, and glc_data_read() reads the rank's own rows.
 *
 *  Every rank's result has the centers and totals. Only rank 0's has labels, of all the rows. */
#ifndef GLCLUSTER_GROUP_H
#define GLCLUSTER_GROUP_H

#include <glcluster/context.h>

/** The callbacks run on the calling thread, with at most 2^24 values or 2^27 bytes, and return
 *  false if the transport failed. They are MPI_Allreduce() and MPI_Bcast(). */
struct glc_group {
    size_t size;           /* set by you, to its sizeof; zero what you do not set */
    uint32_t rank;         /* 0..count - 1 */
    uint32_t count;        /* of ranks */
    uint32_t host_ranks;   /* that share this machine's free memory; 0 counts as 1 */
    uint32_t device_ranks; /* and this rank's GPU's */
    void *user;            /* passed to both callbacks */
    /** Replaces each value by its sum over all ranks, modulo 2^64. */
    bool (*sum)(void *user, uint64_t *values, size_t count);
    /** Replaces every rank's bytes by those of rank `root`. */
    bool (*broadcast)(void *user, void *bytes, size_t size, uint32_t root);
};

/** Shares the outcome of work of your own. With a failure it may stand in for whichever joint call
 *  the other ranks are making, and ends it. All ranks return the lowest failing rank's status, and
 *  find its `message` (NULL: the context's own) in glc_error_message(). Once the group has failed
 *  it returns that failure at once. Without a group it returns `status`. */
GLC_API glc_status glc_group_agree(glc_context *ctx, glc_status status, const char *message);

#endif
