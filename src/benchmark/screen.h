/* A record as one screen of plain ASCII, to paste anywhere. */
#ifndef GLC_BENCHMARK_SCREEN_H
#define GLC_BENCHMARK_SCREEN_H

#include "benchmark/record.h"

#include <stdio.h>

void record_print(const record *r, FILE *to);

#endif
