/* The paper's cost model, calibrated on one cell of the grid and applied to all. */
#ifndef GLC_LAB_PAPERS_DROBIAZKO2012_MODEL_H
#define GLC_LAB_PAPERS_DROBIAZKO2012_MODEL_H

#include "lab/papers/paper.h"

/* Fills in Q_MODEL over the grid. */
void model_derive(study *s);

/* The constants, and how the model fares over the whole grid. */
sentence model_remark_on_serial(const study *s);
sentence model_remark_on_hybrid(const study *s);

#endif
