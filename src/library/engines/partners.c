/* Keeps a packed copy of the members on the engine. A few changes are written in place; after many,
 * or once an eighth of the places are empty, it is packed anew. */
#include "library/engines/partners.h"
#include "library/engines/neighbors.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_REWRITES = 64, ASKED_VALUES = 1 << 20 };

struct glc_search {
    glc_context *ctx;
    const glc_engine_ops *engine;
    const glc_field_ops *ops;
    glc_members members;
    glc_rows packed;
    float *x;
    glc_tag *tags;
    uint32_t *member_at, *place_of;
    size_t empty_places;
    uint32_t touched[MOST_REWRITES];
    size_t touches;
    glc_points *points;
    glc_field *field;
    size_t batch; /* askers at a time */
    float *asker_x;
    glc_tag *asker_tags;
    uint64_t *bids;
};

glc_status glc_search_create(glc_context *ctx, const glc_engine_ops *engine,
                             const glc_members *members, glc_search **out) {
    glc_search *s = *out = glc_alloc(ctx, 1, sizeof *s);
    if (!s) return GLC_ERR_MEMORY;
    const size_t n = members->rows->n;
    const size_t d = members->rows->d;
    *s = (glc_search){ctx, engine, engine->neighbors->field, *members,
                      .batch = glc_min(glc_min(n, GLC_MAX_ASKERS), ASKED_VALUES / d)};
    s->x = glc_alloc(ctx, n * d, sizeof *s->x);
    s->tags = glc_alloc(ctx, n, sizeof *s->tags);
    s->member_at = glc_alloc(ctx, n, sizeof *s->member_at);
    s->place_of = glc_alloc(ctx, n, sizeof *s->place_of);
    s->asker_x = glc_alloc(ctx, s->batch * d, sizeof *s->asker_x);
    s->asker_tags = glc_alloc(ctx, s->batch, sizeof *s->asker_tags);
    s->bids = glc_alloc(ctx, s->batch, sizeof *s->bids);
    const bool has_places = s->x && s->tags && s->member_at && s->place_of;
    return has_places && s->asker_x && s->asker_tags && s->bids ? GLC_OK : GLC_ERR_MEMORY;
}

static void close_field(glc_search *s) {
    s->ops->destroy(s->field);
    glc_points_close(s->points);
    s->field = NULL;
    s->points = NULL;
}

void glc_search_destroy(glc_search *search) {
    if (!search) return;
    close_field(search);
    free(search->x);
    free(search->tags);
    free(search->member_at);
    free(search->place_of);
    free(search->asker_x);
    free(search->asker_tags);
    free(search->bids);
    free(search);
}

void glc_search_touch(glc_search *search, uint32_t member) {
    if (search->touches < MOST_REWRITES) search->touched[search->touches] = member;
    search->touches++;
    search->empty_places += search->members.groups[member] == GLC_NOBODY;
}

static void copy_member(const glc_members *members, size_t member, float *x, glc_tag *tag) {
    memcpy(x, glc_row(members->rows, member), members->rows->d * sizeof *x);
    *tag = (glc_tag){members->groups[member], members->lightness ? members->lightness[member] : 0};
}

static glc_status pack(glc_search *s) {
    const glc_rows *rows = s->members.rows;
    const size_t d = rows->d;
    close_field(s);
    uint32_t places = 0;
    for (uint32_t member = 0; member < rows->n; member++) {
        if (s->members.groups[member] == GLC_NOBODY) continue;
        copy_member(&s->members, member, s->x + places * d, &s->tags[places]);
        s->member_at[places] = member;
        s->place_of[member] = places++;
    }
    s->empty_places = 0;
    s->packed = (glc_rows){.x = s->x, .n = places, .d = d, .stride = d, .metric = rows->metric};
    (void)glc_find_range(s->ctx, s->x, places, d, d, &s->packed.x_range);
    GLC_TRY(glc_points_open(s->ctx, s->engine, &s->packed, &s->points));
    const glc_field plan = {s->points, s->tags, s->members.lightness != NULL};
    return s->ops->create(&plan, &s->field);
}

static glc_status catch_up(glc_search *s) {
    const size_t touches = s->touches;
    s->touches = 0;
    if (!s->field || touches > (s->ops->rewrite ? MOST_REWRITES : 0) ||
        s->empty_places > s->packed.n / 8)
        return pack(s);
    for (size_t i = 0; i < touches; i++) {
        const size_t place = s->place_of[s->touched[i]];
        copy_member(&s->members, s->touched[i], s->x + place * s->packed.d, &s->tags[place]);
        s->ops->rewrite(s->field, place);
    }
    return GLC_OK;
}

static glc_partner winner_of(const glc_search *s, uint64_t bid) {
    glc_partner partner = {INFINITY, GLC_NOBODY};
    if (bid == UINT64_MAX) return partner;
    const uint32_t key_bits = (uint32_t)(bid >> 32);
    memcpy(&partner.key, &key_bits, sizeof key_bits);
    partner.member = s->member_at[(uint32_t)bid];
    return partner;
}

glc_status glc_search_run(glc_search *search, const uint32_t *askers, size_t count,
                          glc_partner *partners) {
    glc_search *s = search;
    GLC_TRY(catch_up(s));
    for (size_t first = 0; first < count; first += s->batch) {
        const glc_askers batch = {glc_min(s->batch, count - first), s->asker_x, s->asker_tags,
                                  s->bids};
        for (size_t i = 0; i < batch.count; i++) {
            copy_member(&s->members, askers[first + i], s->asker_x + i * s->packed.d,
                        &s->asker_tags[i]);
            s->bids[i] = UINT64_MAX;
        }
        GLC_TRY(s->ops->ask(s->field, &batch));
        for (size_t i = 0; i < batch.count; i++)
            partners[askers[first + i]] = winner_of(s, s->bids[i]);
        if (count > s->batch)
            GLC_TRY(glc_report(s->ctx, "finding neighbors", first + batch.count, count));
    }
    return GLC_OK;
}
