/* Synthetic documents, and the steps of the thesis's k-means on the host. A center is the sum of
 * its documents, and shaders/geduldig2014/assign.comp says how centers are ranked. */
#ifndef GLC_LAB_PAPERS_GEDULDIG2014_CORPUS_H
#define GLC_LAB_PAPERS_GEDULDIG2014_CORPUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum layout { ROW_MAJOR, DIMENSION_MAJOR, LAYOUT_COUNT } layout;

typedef struct corpus {
    size_t n, d, k;             /* d is a multiple of 8, and k is at most n */
    float *terms[LAYOUT_COUNT]; /* the same counts, from 0 to 7, in each layout */
} corpus;

/* Fills in the terms. False without memory; free it either way. */
bool corpus_generate(corpus *c, uint64_t seed);
void corpus_free(corpus *c);

/* The first k documents, which are as random as any. */
void corpus_start(const corpus *c, int32_t *centers);

/* The sequential loops: the labels of the first `count` documents, and the centers of all. */
void corpus_assign(const corpus *c, const int32_t *centers, size_t count, int32_t *labels);
void corpus_update(const corpus *c, const int32_t *labels, int32_t *centers);

/* All the labels that corpus_assign() would give, many times sooner. False without memory. */
bool corpus_assign_quickly(const corpus *c, const int32_t *centers, int32_t *labels);

#endif
