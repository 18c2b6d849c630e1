#include "lab/papers/paper.h"

/* Their own headers name their indices alike, so no file includes two. */
extern const paper cao2007, drobiazko2012, geduldig2014, jiang2014;

const paper *const papers[] = {&cao2007, &drobiazko2012, &geduldig2014, &jiang2014, NULL};

size_t grid_count(const grid *g) {
    size_t count = 0;
    while (g->x[count] > 0) count++;
    return count;
}

size_t grid_rows(const grid *g, size_t point) {
    return g->rows ? g->rows : (size_t)g->x[point];
}
