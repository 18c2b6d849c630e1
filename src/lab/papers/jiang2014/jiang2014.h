/* Jiang, Qian and Chen 2014, "GPU based window joins over uncertain data streams": the indices
 * that its tables share. */
#ifndef GLC_LAB_PAPERS_JIANG2014_JIANG2014_H
#define GLC_LAB_PAPERS_JIANG2014_JIANG2014_H

#include "lab/papers/paper.h"

enum { RIG_COMPUTE, RIG_HOST };

enum {
    Q_TOTAL,
    Q_TRANSFER, /* this and the next are its parts, in the paper's design */
    Q_KERNEL,
    Q_TIMED_ARRIVALS,
    Q_RESULTS, /* of the timed arrivals */
    Q_SPEEDUP, /* from here on, derived once all is measured */
    Q_PRINTED_TRANSFER,
    Q_PRINTED_KERNEL
};

enum { BY_ARRIVALS, BY_WINDOW };

/* Contestants. The first one's answer is the one that the others must give. */
enum { SERIAL, ONE_AT_A_TIME, BATCHED, INDEXED };

extern const paper jiang2014;
extern const experiment jiang2014_experiments[];

#endif
