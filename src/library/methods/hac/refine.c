/* Floats build the tree, and doubles decide the merges that rounding leaves in doubt: those that
 * are low beside the rounding, and those within rounding of the cut. Doubtful merges that hang
 * together form a *region*, and the clusters that enter it are linked again by relink.c. A small
 * tree is one region if it has any doubt, or if its rows were rounded and it is cut by height. It
 * then has SciPy's merges, even between decimals that tie. */
#include "library/core/distance/rule.h"
#include "library/methods/hac/hac.h"

#include <stdlib.h>

enum { SMALL_TREE = 4096, SMALL_WORK = 1 << 30, BLURRED_SLACKS = 256 };

/* Nodes 0 to n - 1 are the rows, and merge i makes node n + i. */
typedef struct node {
    uint32_t parts[2];
    uint32_t first, size; /* its run of the leaves' order */
    uint32_t row;         /* any of them */
    bool uniform;         /* its rows are at distance 0 */
    bool coarse;          /* rounding shows in its height's first six digits */
    bool doubtful, inner; /* an inner one lies within its parent's region */
} node;

typedef struct job {
    const glc_data *data;
    glc_linkage linkage;
    size_t n;
    node *nodes;
    uint32_t *order, *scratch; /* the latter has room for 2 n */
    glc_leaves *clusters;
    bool is_small, blurred, doubtful;
} job;

static double apart(const job *j, uint32_t a, uint32_t b) {
    const glc_rows *rows = &j->data->rows;
    return glc_rule_length(rows->metric, glc_doubles_dist2(&j->data->doubles, rows, a, b));
}

static void judge(job *j, node *v, double height, double cut) {
    const glc_data *data = j->data;
    double slack = glc_doubles_slack(&data->doubles, &data->rows, height);
    double blur = glc_doubles_slack(&data->doubles, &data->rows, 0);
    if (j->linkage == GLC_LINKAGE_WARD) {
        slack += (sqrt(v->size) - 1) * blur;
        blur *= sqrt(v->size);
    }
    const bool blurred = !v->uniform && height < BLURRED_SLACKS * blur;
    v->doubtful = blurred || (!v->uniform && fabs(height - cut) <= slack);
    v->coarse = !v->uniform && height < 0x1p20 * blur;
    j->blurred |= blurred;
    j->doubtful |= v->doubtful;
}

static void build_nodes(job *j, glc_merges *merges, double cut) {
    uint32_t *parents = j->scratch;
    for (uint32_t i = 0; i < 2 * j->n; i++) parents[i] = i;
    for (uint32_t i = 0; i < j->n; i++) j->nodes[i] = (node){.size = 1, .row = i, .uniform = true};
    for (size_t i = 0; i < merges->count; i++) {
        glc_merge *merge = &merges->list[i];
        const uint32_t a = glc_root_of(parents, merge->a);
        const uint32_t b = glc_root_of(parents, merge->b);
        parents[a] = parents[b] = (uint32_t)(j->n + i);
        const node *left = &j->nodes[a];
        const node *right = &j->nodes[b];
        node *v = &j->nodes[j->n + i];
        *v = (node){{a, b}, .size = left->size + right->size, .row = left->row};
        v->uniform = left->uniform && right->uniform && apart(j, left->row, right->row) == 0;
        if (v->uniform) merge->height = 0;
        judge(j, v, merge->height, cut);
    }
}

static void find_regions(const job *j) {
    for (size_t i = j->n; j->is_small && i < 2 * j->n - 1; i++) j->nodes[i].doubtful = true;
    for (size_t i = 2 * j->n - 1; i-- > j->n;) {
        const node *v = &j->nodes[i];
        node *left = &j->nodes[v->parts[0]];
        node *right = &j->nodes[v->parts[1]];
        left->first = v->first;
        right->first = v->first + left->size;
        left->inner = left->doubtful && v->doubtful;
        right->inner = right->doubtful && v->doubtful;
    }
    for (uint32_t row = 0; row < j->n; row++) j->order[j->nodes[row].first] = row;
}

static int by_first_row(const void *left, const void *right) {
    const glc_leaves *a = left;
    const glc_leaves *b = right;
    return (a->rows[0] > b->rows[0]) - (a->rows[0] < b->rows[0]);
}

static glc_status relink_region(const job *j, uint32_t top, glc_merges *merges) {
    size_t count = 0;
    size_t waiting = 0;
    for (j->scratch[waiting++] = top; waiting > 0;) {
        const uint32_t at = j->scratch[--waiting];
        const node *v = &j->nodes[at];
        if (at == top || v->inner) {
            j->scratch[waiting++] = v->parts[0];
            j->scratch[waiting++] = v->parts[1];
        } else {
            j->clusters[count++] = (glc_leaves){j->order + v->first, v->size, v->uniform};
        }
    }
    qsort(j->clusters, count, sizeof *j->clusters, by_first_row);
    const glc_relinking region = {j->data, j->linkage, false, j->clusters, count};
    return glc_relink(&region, merges);
}

/* Rewrites the list in place: a region's merges are never more than those that were passed. Once
 * rounding has blurred some heights, the coarse ones are measured again too. */
static glc_status relink_regions(const job *j, glc_merges *merges) {
    merges->count = 0;
    for (size_t i = 0; i + 1 < j->n; i++) {
        const node *v = &j->nodes[j->n + i];
        const glc_merge old = merges->list[i];
        if (v->inner) continue;
        if (!v->doubtful && !(v->coarse && j->blurred))
            glc_merges_add(merges, old.a, old.b, old.height);
        else if (!v->doubtful && j->linkage == GLC_LINKAGE_SINGLE)
            glc_merges_add(merges, old.a, old.b, apart(j, old.a, old.b));
        else
            GLC_TRY(relink_region(j, (uint32_t)(j->n + i), merges));
        GLC_TRY(glc_report(j->data->ctx, "checking merges", merges->count, j->n - 1));
    }
    return GLC_OK;
}

static glc_status run(job *j, glc_merges *merges, double cut) {
    glc_context *ctx = j->data->ctx;
    j->nodes = glc_alloc(ctx, 2 * j->n, sizeof *j->nodes);
    j->order = glc_alloc(ctx, j->n, sizeof *j->order);
    j->scratch = glc_alloc(ctx, 2 * j->n, sizeof *j->scratch);
    j->clusters = glc_alloc(ctx, j->n, sizeof *j->clusters);
    if (!j->nodes || !j->order || !j->scratch || !j->clusters) return GLC_ERR_MEMORY;
    build_nodes(j, merges, cut);
    j->is_small = j->n <= SMALL_TREE && j->n * j->n / 2 * j->data->rows.d <= SMALL_WORK;
    if (j->doubtful || (j->is_small && !isnan(cut) && j->data->doubles.error > 0)) {
        find_regions(j);
        GLC_TRY(relink_regions(j, merges));
    }
    return glc_merges_order(j->data, j->linkage, merges);
}

glc_status glc_merges_refine(const glc_data *data, glc_linkage linkage, double cut,
                             glc_merges *merges) {
    job j = {data, linkage, .n = data->rows.n};
    const glc_status status = run(&j, merges, cut);
    free(j.nodes);
    free(j.order);
    free(j.scratch);
    free(j.clusters);
    return status;
}
