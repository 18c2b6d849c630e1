/* The contexts that a study runs on, and the description of their machine. */
#ifndef GLC_LAB_PAPERS_LAB_H
#define GLC_LAB_PAPERS_LAB_H

#include "lab/papers/study.h"

/* All zero is closed. */
typedef struct lab {
    glc_context *contexts[MAX_RIGS];
} lab;

/* Opens each of the paper's rigs, and fills in `s->machine`. Close the lab, on failure too. */
bool lab_open(lab *l, study *s, io_error *error);
void lab_close(lab *l);

#endif
