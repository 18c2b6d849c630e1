/* What a join's queries compare, so that the command can tell when its cells do not suit that. */
#ifndef GLC_METHODS_JOIN_COMPARISONS_H
#define GLC_METHODS_JOIN_COMPARISONS_H

#include <glcluster/join.h>

/* A column that meets a constant stands on both sides. */
typedef struct glc_comparison {
    size_t streams[2], columns[2];
    bool is_ordered;  /* by <, <=, >, >= or abs() */
    bool is_distance; /* by abs() */
    bool has_constant;
    const char *text; /* NULL, or the constant that is text; lives as long as the join */
} glc_comparison;

/* Returns their number, and writes them as the queries order them, unless `list` is NULL. */
size_t glc_join_comparisons(const glc_join *join, glc_comparison *list);

#endif
