/* The attributes that the queries need, so that an engine only ever compares two keys.
 *
 * - Columns that are compared with each other form a *domain*, whose keys are in its values' order.
 * - A comparison within one tuple is decided on the host, and becomes a *flag*.
 * - abs(a - b) against a bound is a *band*, with a domain of its own. The partners near a value are
 *   a run of keys, so each tuple also carries that run's *edges*: its first key, and the key after
 *   its last.
 *
 * Beyond 2^52, subtraction rounds an integer beside a real but not beside an integer, and the near
 * partners are no longer one run. A band that meets such values is split into two *parts*: the
 * integers take the low keys, the reals the high ones, and each part has its own edges. */
#ifndef GLC_METHODS_JOIN_ATTRIBUTES_H
#define GLC_METHODS_JOIN_ATTRIBUTES_H

#include "library/methods/join/query.h"
#include "library/methods/join/window.h"

typedef enum glc_attribute_kind {
    GLC_ATTRIBUTE_COLUMN,
    GLC_ATTRIBUTE_FLAG,
    GLC_ATTRIBUTE_BAND,
    GLC_ATTRIBUTE_EDGE
} glc_attribute_kind;

typedef struct glc_attribute {
    glc_attribute_kind kind;
    uint32_t stream, column;
    uint32_t number;            /* among its stream's attributes */
    const glc_query_node *node; /* of all but a column */
    struct glc_attribute
        *domain;    /* of a column or band: the attribute that speaks for it, by these two: */
    bool ordered;   /* the keys' order matters, and not only their equality */
    bool ranked;    /* the keys are ranks, since one of the attributes is too wide */
    bool too_wide;  /* it has had a value that cannot be its own key */
    uint32_t *keys; /* by slot */
} glc_attribute;

/* The attributes that a comparison reads, for its left and right column. */
typedef struct glc_leaf {
    glc_attribute *sides[2];
} glc_leaf;

typedef struct glc_attributes {
    uint32_t parts; /* of every band: 1 or 2 */
    size_t count;
    glc_attribute *all;
    glc_leaf (*leaves)[GLC_QUERY_MAX_NODES]; /* by query and node */
    uint32_t in_stream[GLC_MAX_JOIN_STREAMS];
} glc_attributes;

/* Free them even after a failure. */
glc_status glc_attributes_create(glc_context *ctx, glc_query *const *queries, size_t query_count,
                                 const glc_window *windows, uint32_t parts,
                                 glc_attributes *attributes);
void glc_attributes_free(glc_attributes *attributes);

static inline bool glc_is_leaf(const glc_query_node *node) {
    return node->kind == GLC_NODE_COMPARE || node->kind == GLC_NODE_DISTANCE;
}

static inline bool glc_reads_one_stream(const glc_query_node *node) {
    return (node->streams & (node->streams - 1)) == 0;
}

/* A *run* holds the partners nearer than the bound, or if `closed` those at it too. = and != need
 * both, and the others one. */
static inline bool glc_band_has_run(const glc_query_node *band, bool closed) {
    const bool at_bound = band->relation & GLC_RELATION_EQUAL;
    const bool beside = band->relation & (closed ? GLC_RELATION_GREATER : GLC_RELATION_LESS);
    return at_bound != beside;
}

/* A band's attribute is followed by its edges. This is a run's lower edge, and the upper is the
 * next. */
static inline glc_attribute *glc_band_edges(const glc_attributes *attributes, glc_attribute *band,
                                            bool closed, uint32_t part) {
    const size_t run = closed && glc_band_has_run(band->node, false);
    return band + 1 + 2 * (run * attributes->parts + part);
}

#endif
