/* The result file, in JSON. docs/bench.md lists its keys. */
#ifndef GLC_LAB_MEASURE_BENCH_FILE_H
#define GLC_LAB_MEASURE_BENCH_FILE_H

#include "command/base/error.h"
#include "lab/measure/bench/record.h"

/* One line, or indented for a file that people review. Yours to free; NULL without memory. */
char *record_to_json(const record *r, bool indented);

/* Fills a zeroed record. "-" is standard input. */
bool record_read(const char *path, record *r, io_error *error);

#endif
