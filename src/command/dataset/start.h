/* --init, -k and the options of Lloyd's loop, for the commands that start as kmeans does. */
#ifndef GLC_COMMAND_DATASET_START_H
#define GLC_COMMAND_DATASET_START_H

#include "command/dataset/start_file.h"
#include "command/write/output.h"

#include <glcluster/kmeans.h>

glc_init start_method(const settings *s);

/* Whether the options agree, and -k or --init gives k. `name` is the command's. */
bool start_check(const settings *s, const char *name, io_error *error);

/* The part of that which is about a start file. */
bool start_check_file(const settings *s, io_error *error);

/* Reads the file, if --init names one. Free `start->values`, on failure too. */
bool start_read(const settings *s, const output_set *outputs, const dataset *input,
                start_file *start, io_error *error);

/* For a fit's options: NULL unless a file was read. */
const glc_matrix *start_centers(const start_file *start);

glc_kmeans_options start_kmeans_options(const settings *s, uint32_t k, const start_file *start);

#endif
