/* The next stream to probe is the one with the most selective condition on those before it. Each
 * conjunct is tested at the first step that has all its streams, so an `or` across three streams
 * waits for the third: filtering by its halves would lose results. */
#include "library/methods/join/plan.h"

/* How few tuples a condition is likely to pass, the fewest first. An index serves the first four.
 */
typedef enum grade {
    GRADE_EQUALITY,
    GRADE_EQUALITIES,
    GRADE_BAND,
    GRADE_INEQUALITY,
    GRADE_OTHER,
    GRADE_UNFINISHED, /* it waits for a later stream */
    GRADE_NONE
} grade;

typedef struct planner {
    const glc_query *query;
    const glc_attributes *attributes;
    const glc_leaf *leaves;
    glc_route *route;
    uint32_t conjunct_count;
    uint32_t conjuncts[GLC_QUERY_MAX_TESTS];
} planner;

/* NOLINTNEXTLINE(misc-no-recursion): the tree is small */
static uint32_t size_of(const glc_query *query, uint32_t index, uint32_t parts) {
    const glc_query_node *node = &query->nodes[index];
    if (!glc_is_leaf(node))
        return size_of(query, node->children[0], parts) + size_of(query, node->children[1], parts);
    if (node->kind == GLC_NODE_COMPARE || glc_reads_one_stream(node)) return 1;
    return (glc_band_has_run(node, false) && glc_band_has_run(node, true) ? 4 : 2) * parts;
}

uint32_t glc_plan_size(const glc_query *query, uint32_t parts) {
    return query->node_count ? size_of(query, query->node_count - 1, parts) : 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree is small */
static grade grade_of(const glc_query *query, uint32_t index) {
    const glc_query_node *node = &query->nodes[index];
    if (glc_reads_one_stream(node)) return GRADE_OTHER;
    if (glc_is_leaf(node)) {
        if (node->relation == GLC_RELATION_NOT_EQUAL) return GRADE_OTHER;
        if (node->kind == GLC_NODE_DISTANCE)
            return node->relation & GLC_RELATION_GREATER ? GRADE_INEQUALITY : GRADE_BAND;
        return node->relation == GLC_RELATION_EQUAL ? GRADE_EQUALITY : GRADE_INEQUALITY;
    }
    const grade left = grade_of(query, node->children[0]);
    const grade right = grade_of(query, node->children[1]);
    if (node->kind == GLC_NODE_AND) return (grade)glc_min(left, right);
    return (grade)glc_max(GRADE_EQUALITIES, glc_max(left, right));
}

/* A conjunct's grade for the step that adds the stream at `from` to the `chosen` ones. */
static grade grade_at(const planner *p, uint32_t conjunct, uint32_t chosen, uint32_t from) {
    const uint32_t streams = p->query->nodes[conjunct].streams;
    if (!(streams & 1U << from)) return GRADE_NONE;
    if (!(streams & ~(chosen | 1U << from))) return grade_of(p->query, conjunct);
    return streams & chosen ? GRADE_UNFINISHED : GRADE_NONE;
}

static uint32_t next_stream(const planner *p, uint32_t chosen) {
    uint32_t best = (uint32_t)glc_trailing_zeros(~chosen);
    grade best_grade = GRADE_NONE;
    for (uint32_t from = 0; from < p->query->stream_count; from++)
        for (uint32_t c = 0; c < p->conjunct_count && !(chosen & 1U << from); c++) {
            const grade g = grade_at(p, p->conjuncts[c], chosen, from);
            if (g < best_grade) best = from, best_grade = g;
        }
    return best;
}

typedef struct exits {
    uint32_t if_true, if_false;
} exits;

/* A comparison's side, once the steps are known. */
typedef struct side {
    uint32_t step;
    glc_attribute *attribute;
} side;

static uint32_t next_test(const planner *p) {
    return p->route->plan.test_count;
}

static void emit_test(const planner *p, side later, uint32_t accepts, side earlier, exits to) {
    glc_join_plan *plan = &p->route->plan;
    plan->tests[plan->test_count++] = (glc_join_test){{later.step, later.attribute->number},
                                                      {earlier.step, earlier.attribute->number},
                                                      accepts,
                                                      to.if_true,
                                                      to.if_false};
}

/* Whether the later tuple's key is inside the earlier one's run, or else whether it is outside. A
 * missing value is neither. */
static void emit_run(const planner *p, side later, side earlier, bool closed, bool inside,
                     exits to) {
    for (uint32_t part = 0; part < p->attributes->parts; part++) {
        const side lower = {earlier.step,
                            glc_band_edges(p->attributes, earlier.attribute, closed, part)};
        const side upper = {earlier.step, lower.attribute + 1};
        const uint32_t second = next_test(p) + 1;
        const bool last = part + 1 == p->attributes->parts;
        if (inside) {
            const uint32_t otherwise = last ? to.if_false : second + 1;
            emit_test(p, later, GLC_JOIN_ABOVE | GLC_JOIN_SAME, lower, (exits){second, otherwise});
            emit_test(p, later, GLC_JOIN_BELOW, upper, (exits){to.if_true, otherwise});
        } else {
            emit_test(p, later, GLC_JOIN_BELOW, lower, (exits){to.if_true, second});
            emit_test(p, later, GLC_JOIN_ABOVE | GLC_JOIN_SAME, upper,
                      (exits){last ? to.if_true : second + 1, to.if_false});
        }
    }
}

static void emit_band(const planner *p, const glc_query_node *node, side later, side earlier,
                      exits to) {
    const uint32_t second_run = next_test(p) + 2 * p->attributes->parts;
    if (node->relation == GLC_RELATION_EQUAL) {
        emit_run(p, later, earlier, true, true, (exits){second_run, to.if_false});
        emit_run(p, later, earlier, false, false, to);
    } else if (node->relation == GLC_RELATION_NOT_EQUAL) {
        emit_run(p, later, earlier, false, true, (exits){to.if_true, second_run});
        emit_run(p, later, earlier, true, false, to);
    } else {
        emit_run(p, later, earlier, glc_band_has_run(node, true),
                 node->relation & GLC_RELATION_LESS, to);
    }
}

static void emit_leaf(const planner *p, uint32_t index, exits to) {
    const glc_query_node *node = &p->query->nodes[index];
    const side left = {p->route->step_of[node->left.column.from], p->leaves[index].sides[0]};
    if (glc_reads_one_stream(node)) {
        emit_test(p, left, GLC_JOIN_SAME, left, to);
        return;
    }
    const side right = {p->route->step_of[node->right.column.from], p->leaves[index].sides[1]};
    const bool swap = left.step < right.step;
    if (node->kind == GLC_NODE_DISTANCE)
        emit_band(p, node, swap ? right : left, swap ? left : right, to);
    else if (swap)
        emit_test(p, right, glc_relation_mirrored(node->relation), left, to);
    else
        emit_test(p, left, node->relation, right, to);
}

/* NOLINTNEXTLINE(misc-no-recursion): the tree is small */
static void emit(const planner *p, uint32_t index, exits to) {
    const glc_query_node *node = &p->query->nodes[index];
    if (glc_is_leaf(node)) {
        emit_leaf(p, index, to);
        return;
    }
    const bool is_and = node->kind == GLC_NODE_AND;
    const bool swap =
        is_and && grade_of(p->query, node->children[1]) < grade_of(p->query, node->children[0]);
    const uint32_t first = node->children[swap];
    const uint32_t second_test = next_test(p) + size_of(p->query, first, p->attributes->parts);
    emit(p, first, is_and ? (exits){second_test, to.if_false} : (exits){to.if_true, second_test});
    emit(p, node->children[!swap], to);
}

static void add_step(const planner *p, uint32_t chosen, uint32_t from) {
    glc_join_plan *plan = &p->route->plan;
    const uint32_t first_test = next_test(p);
    p->route->step_of[from] = plan->ways;
    for (grade g = GRADE_EQUALITY; g <= GRADE_OTHER; g++)
        for (const uint32_t *c = p->conjuncts; c < p->conjuncts + p->conjunct_count; c++) {
            if (grade_at(p, *c, chosen, from) != g) continue;
            const uint32_t after = next_test(p) + size_of(p->query, *c, p->attributes->parts);
            emit(p, *c, (exits){after, GLC_JOIN_REJECT});
        }
    plan->steps[plan->ways++] = (glc_join_step){p->query->streams[from], first_test, next_test(p)};
}

void glc_plan_route(const glc_query *query, const glc_attributes *attributes,
                    const glc_leaf *leaves, uint32_t from, glc_route *route) {
    *route = (glc_route){.plan.window = query->window};
    planner p = {query, attributes, leaves, .route = route};
    p.conjunct_count = glc_query_conjuncts(query, p.conjuncts);
    add_step(&p, 0, from);
    for (uint32_t chosen = 1U << from; route->plan.ways < query->stream_count;) {
        const uint32_t next = next_stream(&p, chosen);
        add_step(&p, chosen, next);
        chosen |= 1U << next;
    }
}
