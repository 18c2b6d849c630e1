#include "experiments/paper.h"

#include "experiments/cao2007/cao2007.h"

const paper *const papers[] = {&cao2007, NULL};

size_t grid_count(const grid *g) {
    size_t count = 0;
    while (g->x[count] > 0) count++;
    return count;
}

size_t grid_rows(const grid *g, size_t point) {
    return g->rows ? g->rows : (size_t)g->x[point];
}
