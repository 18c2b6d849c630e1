/* The engine's part in hierarchical clustering: each of some *members* gets a *partner*, the member
 * of another group with the least key, the lowest on ties. A pair's key is its dist2, or for Ward
 * linkage that over the sum of their *lightness*. It is the same from both sides, on every engine.
 * shaders/compute/partners.comp is this file's twin. The conventions of engine.h hold here too. */
#ifndef GLC_ENGINES_PARTNERS_H
#define GLC_ENGINES_PARTNERS_H

#include "library/engines/engine.h"

#include <string.h>

#define GLC_NOBODY UINT32_MAX

typedef struct glc_partner {
    float key;
    uint32_t member; /* GLC_NOBODY, and an infinite key, if there is no other group */
} glc_partner;

/* The caller's arrays, which outlive the search. */
typedef struct glc_members {
    const glc_rows *rows;
    const uint32_t *groups; /* GLC_NOBODY: the member has left for good */
    const float *lightness; /* NULL: keys are dist2 */
} glc_members;

typedef struct glc_search glc_search;

/* Destroy `*out` after a failure too. */
glc_status glc_search_create(glc_context *ctx, const glc_engine_ops *engine,
                             const glc_members *members, glc_search **out);
void glc_search_destroy(glc_search *search);

/* Takes note that a member has changed or left. */
void glc_search_touch(glc_search *search, uint32_t member);

/* Sets partners[m] for each m among the askers. */
glc_status glc_search_run(glc_search *search, const uint32_t *askers, size_t count,
                          glc_partner *partners);

/* 1 / x to float32's precision. Drivers round division differently, so this is a guess from the
 * bits and three Newton steps. */
static inline float glc_reciprocal(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    bits = 0x7EF311C7U - bits;
    float y = 0;
    memcpy(&y, &bits, sizeof y);
    y *= 2 - x * y;
    y *= 2 - x * y;
    return y * (2 - x * y);
}

/* The rest is for the engines. They see the members packed into *places*, in their order. */

typedef struct glc_tag {
    uint32_t group;
    float lightness;
} glc_tag;

/* Each engine's own struct begins with this one. */
typedef struct glc_field {
    glc_points *points;
    const glc_tag *tags;
    bool weighs; /* by lightness */
} glc_field;

enum { GLC_MAX_ASKERS = 16384 };

typedef struct glc_askers {
    size_t count;
    const float *x; /* laid out like centers */
    const glc_tag *tags;
    uint64_t *bids; /* for the engine to lower, from UINT64_MAX */
} glc_askers;

/* Keys are never negative, so bids order by key and then by place. */
static inline uint64_t glc_bid(uint32_t key_bits, size_t place) {
    return (uint64_t)key_bits << 32 | place;
}

typedef struct glc_field_ops {
    glc_status (*create)(const glc_field *plan, glc_field **out);
    void (*destroy)(glc_field *field);
    /* Takes in a place's new row and tag. NULL where the field must be made anew for that. */
    void (*rewrite)(glc_field *field, size_t place);
    glc_status (*ask)(glc_field *field, const glc_askers *askers);
} glc_field_ops;

extern const glc_field_ops glc_cpu_field_ops, glc_raster_field_ops, glc_compute_field_ops;

#endif
