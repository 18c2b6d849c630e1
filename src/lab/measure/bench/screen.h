/* A record as one screen of plain ASCII, to paste anywhere. */
#ifndef GLC_LAB_MEASURE_BENCH_SCREEN_H
#define GLC_LAB_MEASURE_BENCH_SCREEN_H

#include "lab/measure/bench/record.h"

#include <stdio.h>

void record_print(const record *r, FILE *to);

#endif
