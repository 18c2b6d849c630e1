/* What ranks do together, built on the group's sum and broadcast. With one rank each is a no-op or
 * a copy.
 *
 * Every operation begins with an agreement on status, and cannot fail on one rank alone after it.
 * So code between operations may return early as ever: the public call ends with
 * `status = glc_group_agree(ctx, status, NULL)`, which meets whichever agreement the others have
 * reached.
 */
#ifndef GLC_CORE_GROUP_H
#define GLC_CORE_GROUP_H

#include "library/core/context.h"
#include "library/core/exact/exact.h"

static inline uint32_t glc_rank(const glc_context *ctx) {
    return ctx->group.rank;
}

static inline uint32_t glc_rank_count(const glc_context *ctx) {
    return ctx->group.count ? ctx->group.count : 1;
}

static inline bool glc_has_ranks(const glc_context *ctx) {
    return ctx->group.count > 1;
}

/* Checks ctx->options.group and copies it to ctx->group. */
glc_status glc_group_read(glc_context *ctx);

/* Fails over several ranks. `what` is the subject of "cannot run over several ranks". */
glc_status glc_refuse_ranks(glc_context *ctx, const char *what);

glc_status glc_group_sum(glc_context *ctx, uint64_t *values, size_t count);
glc_status glc_group_sum_exact(glc_context *ctx, glc_exact *values, size_t count);

/* Adds in rank order, so that all ranks hold the same bits. */
glc_status glc_group_sum_doubles(glc_context *ctx, double *values, size_t count);

glc_status glc_group_broadcast(glc_context *ctx, void *bytes, size_t size, uint32_t root);

/* For bytes of which each is set by at most one rank, and zero on the others: gives all to all. */
glc_status glc_group_merge(glc_context *ctx, void *bytes, size_t size);

/* `*all` is every rank's `size` bytes in rank order, for free(), after a failure too. */
glc_status glc_group_gather(glc_context *ctx, const void *mine, size_t size, void **all);

/* Joins the ranks' runs, of any lengths, in rank 0's `all`. The others' `all` is unused, and rank
 * 0's `mine` may be its start. Memory is bounded. */
glc_status glc_group_collect(glc_context *ctx, const void *mine, size_t size, void *all);

/* Fails unless all ranks have the same bytes. `what` is a plural: "the options". */
glc_status glc_group_check_same(glc_context *ctx, const void *bytes, size_t size, const char *what);

#endif
