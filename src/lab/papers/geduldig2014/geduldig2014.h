/* Geduldig 2014, "Parallelisierung des k-Means-Algorithmus zum Clustern von Dokumenten": the
 * indices that its tables share. */
#ifndef GLC_LAB_PAPERS_GEDULDIG2014_GEDULDIG2014_H
#define GLC_LAB_PAPERS_GEDULDIG2014_GEDULDIG2014_H

#include "lab/papers/geduldig2014/device.h"
#include "lab/papers/paper.h"

enum { RIG_COMPUTE, RIG_HOST };

enum {
    Q_TOTAL, /* the upload and THESIS_ITERATIONS iterations */
    Q_UPLOAD,
    Q_ITERATION, /* the next two are its parts */
    Q_ASSIGN,
    Q_UPDATE,
    Q_TIMED_ROWS,
    Q_SPEEDUP, /* from here on, derived once all is measured */
    Q_PRINTED_TOTAL,
    Q_PRINTED_ITERATION,
    Q_PRINTED_SPEEDUP
};

enum { STRATEGIES, LAYOUTS, BY_D, BY_K, BY_N };

/* Contestants: of the three sweeps, and of LAYOUTS. Those of STRATEGIES follow `strategy`. */
enum { SEQUENTIAL, THESIS, LIBRARY_HYBRID, LIBRARY };
enum { PER_DIMENSION_ROW_MAJOR = PER_DIMENSION + 1 };

enum { TIMED_ITERATIONS = 2, THESIS_ITERATIONS = 50 };

extern const paper geduldig2014;
extern const experiment geduldig2014_experiments[];

#endif
