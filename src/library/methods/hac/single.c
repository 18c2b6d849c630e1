/* Single linkage is the minimum spanning tree, with its edges in order (Gower and Ross 1969).
 * Boruvka's method finds that in at most log2 n rounds: in each, every group of rows takes its
 * shortest edge to the outside. So a round is one large search.
 *
 * Few rows must ask again. A partner that is still outside is still the nearest, and the key of one
 * that has joined the group is a lower bound. The largest group need not look at all. */
#include "library/core/distance/rule.h"
#include "library/methods/hac/hac.h"

#include <stdlib.h>

typedef struct forest {
    size_t n;
    uint32_t *groups; /* each row's root when the round began */
    uint32_t *parents, *sizes;
    uint32_t *exits; /* by root: the row with the shortest known edge out, or GLC_NOBODY */
    uint32_t *askers;
    uint32_t largest;
    glc_partner *partners;
    glc_search *search;
} forest;

static bool leads_out(const forest *f, uint32_t row) {
    const uint32_t partner = f->partners[row].member;
    return partner != GLC_NOBODY && f->groups[partner] != f->groups[row];
}

static void find_exits(const forest *f) {
    for (size_t root = 0; root < f->n; root++) f->exits[root] = GLC_NOBODY;
    for (uint32_t row = 0; row < f->n; row++) {
        if (!leads_out(f, row)) continue;
        uint32_t *best = &f->exits[f->groups[row]];
        if (*best == GLC_NOBODY ||
            glc_pair_precedes(row, f->partners[row], *best, f->partners[*best]))
            *best = row;
    }
}

/* The rows that might have a shorter edge out than their group knows. */
static size_t list_askers(const forest *f) {
    size_t count = 0;
    for (uint32_t row = 0; row < f->n; row++) {
        if (f->groups[row] == f->largest || leads_out(f, row)) continue;
        const uint32_t best = f->exits[f->groups[row]];
        if (best == GLC_NOBODY || f->partners[row].key <= f->partners[best].key)
            f->askers[count++] = row;
    }
    return count;
}

static void take_exits(const forest *f, glc_metric metric, glc_merges *merges) {
    for (size_t root = 0; root < f->n; root++) {
        const uint32_t row = f->exits[root];
        if (row == GLC_NOBODY || root == f->largest) continue;
        const glc_partner partner = f->partners[row];
        const uint32_t a = glc_root_of(f->parents, row);
        const uint32_t b = glc_root_of(f->parents, partner.member);
        if (a == b) continue; /* both ends chose this edge */
        f->parents[a] = b;
        f->sizes[b] += f->sizes[a];
        glc_merges_add(merges, row, partner.member, glc_rule_length(metric, partner.key));
    }
}

static void regroup(forest *f) {
    for (uint32_t row = 0; row < f->n; row++) {
        const uint32_t root = f->groups[row] = glc_root_of(f->parents, row);
        if (row == 0 || f->sizes[root] > f->sizes[f->largest]) f->largest = root;
        glc_search_touch(f->search, row);
    }
}

static glc_status grow(forest *f, glc_points *points, glc_merges *merges) {
    for (uint32_t row = 0; row < f->n; row++) {
        f->parents[row] = row;
        f->sizes[row] = 1;
        f->partners[row] = (glc_partner){0, GLC_NOBODY};
    }
    const glc_members members = {points->rows, f->groups, NULL};
    GLC_TRY(glc_search_create(points->ctx, points->engine, &members, &f->search));
    while (merges->count < f->n - 1) {
        regroup(f);
        find_exits(f);
        GLC_TRY(glc_search_run(f->search, f->askers, list_askers(f), f->partners));
        find_exits(f);
        take_exits(f, points->rows->metric, merges);
        GLC_TRY(glc_report(points->ctx, "merging", merges->count, f->n - 1));
    }
    return GLC_OK;
}

glc_status glc_link_single(glc_points *points, glc_merges *merges) {
    const size_t n = points->rows->n;
    uint32_t *words = glc_alloc(points->ctx, 5 * n, sizeof *words);
    if (!words) return GLC_ERR_MEMORY;
    forest f = {.n = n,
                .groups = words,
                .parents = words + n,
                .sizes = words + 2 * n,
                .exits = words + 3 * n,
                .askers = words + 4 * n,
                .partners = glc_alloc(points->ctx, n, sizeof *f.partners)};
    const glc_status status = f.partners ? grow(&f, points, merges) : GLC_ERR_MEMORY;
    glc_search_destroy(f.search);
    free(f.partners);
    free(words);
    return status;
}
