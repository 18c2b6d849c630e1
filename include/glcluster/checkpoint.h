/** Checkpoints of k-means, fuzzy c-means and Gaussian mixtures. */
#ifndef GLCLUSTER_CHECKPOINT_H
#define GLCLUSTER_CHECKPOINT_H

#include <glcluster/base.h>

/** How a fit saves its state, and where it goes on from. The bytes hold nothing for each row, and
 *  suit any engine, memory budget and number of ranks. Those of other data are refused with
 *  GLC_ERR_DATA, and those of other options with GLC_ERR_ARGUMENT.
 *
 *  Members that you leave zero do nothing. In a group, every rank passes one, but only rank 0's
 *  members are used. The callbacks must use neither the context nor OpenGL. */
typedef struct glc_checkpoint {
    size_t size;        /* set by you, to its sizeof */
    const void *resume; /* bytes that `save` once received, or NULL to start afresh */
    size_t resume_size;
    /* Asked after each k-means++ seed, iteration and restart: save now? NULL means always. */
    bool (*due)(void *user);
    /* Receives the state when it is due, and when the last restart has ended. Returning false ends
     * the fit with GLC_ERR_CANCELED. NULL saves nothing. */
    bool (*save)(void *user, const void *bytes, size_t size);
    void *user;
} glc_checkpoint;

#endif
