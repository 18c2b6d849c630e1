#include "library/core/group.h"

#include "library/core/math/random.h"
#include "library/core/options.h"
#include "library/core/split.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_WORDS = 1 << 19, PIECE_BYTES = 8 * PIECE_WORDS };

glc_status glc_group_read(glc_context *ctx) {
    if (!ctx->options.group) return GLC_OK;
    glc_group group = {0};
    GLC_TRY(glc_output_check(ctx, ctx->options.group));
    GLC_TRY(glc_options_read(ctx, &group, sizeof group, ctx->options.group));
    if (group.rank >= group.count || !group.sum || !group.broadcast)
        return glc_fail(ctx, GLC_ERR_ARGUMENT,
                        "the group needs both callbacks, and a rank (%u) below its count (%u)",
                        group.rank, group.count);
    ctx->group = group;
    ctx->options.group = &ctx->group;
    return GLC_OK;
}

glc_status glc_refuse_ranks(glc_context *ctx, const char *what) {
    if (!glc_has_ranks(ctx)) return GLC_OK;
    return glc_fail(ctx, GLC_ERR_UNSUPPORTED,
                    "%s cannot run over several ranks; use one rank, or kmeans, fcm or gmm on "
                    "dense rows",
                    what);
}

static glc_status repeat_failure(glc_context *ctx) {
    return glc_fail(ctx, ctx->group_failure.status, "%s", ctx->group_failure.message);
}

static glc_status lose_contact(glc_context *ctx) {
    ctx->group_failure = (glc_failure){GLC_ERR_GROUP, "the ranks lost contact with each other"};
    return repeat_failure(ctx);
}

static glc_status sum(glc_context *ctx, uint64_t *values, size_t count) {
    for (size_t at = 0; at < count; at += PIECE_WORDS)
        if (!ctx->group.sum(ctx->group.user, values + at, glc_min(PIECE_WORDS, count - at)))
            return lose_contact(ctx);
    return GLC_OK;
}

static glc_status broadcast(glc_context *ctx, void *bytes, size_t size, uint32_t root) {
    for (size_t at = 0; at < size; at += PIECE_BYTES)
        if (!ctx->group.broadcast(ctx->group.user, (char *)bytes + at,
                                  glc_min(PIECE_BYTES, size - at), root))
            return lose_contact(ctx);
    return GLC_OK;
}

/* Asks 64 ranks at a time, so that it needs no memory, which may be what ran out. */
static glc_status find_lowest(glc_context *ctx, bool failed, uint32_t *lowest) {
    const uint32_t rank = glc_rank(ctx);
    for (uint32_t word = 0;; word++) {
        uint64_t bits = failed && rank / 64 == word ? (uint64_t)1 << rank % 64 : 0;
        GLC_TRY(sum(ctx, &bits, 1));
        if (!bits) continue;
        *lowest = 64 * word + (uint32_t)glc_trailing_zeros(bits);
        return GLC_OK;
    }
}

static glc_status share_failure(glc_context *ctx, glc_status status, bool everywhere) {
    uint32_t lowest = 0;
    GLC_TRY(find_lowest(ctx, status != GLC_OK, &lowest));
    /* A fault in the data has its row; one of a single machine needs its rank. */
    char prefix[24] = "";
    if (!everywhere && status != GLC_ERR_DATA && status != GLC_ERR_CANCELED)
        (void)snprintf(prefix, sizeof prefix, "rank %u: ", lowest);
    glc_failure failure = {.status = status};
    (void)snprintf(failure.message, sizeof failure.message, "%s%.*s", prefix,
                   (int)(sizeof failure.message - sizeof prefix), ctx->message);
    GLC_TRY(broadcast(ctx, &failure, sizeof failure, lowest));
    ctx->group_failure = failure;
    return repeat_failure(ctx);
}

glc_status glc_group_agree(glc_context *ctx, glc_status status, const char *message) {
    if (!ctx) return status == GLC_OK ? GLC_ERR_ARGUMENT : status;
    if (ctx->group_failure.status != GLC_OK) return repeat_failure(ctx);
    if (status != GLC_OK && message && message != ctx->message) glc_set_message(ctx, "%s", message);
    if (!glc_has_ranks(ctx)) return status;
    uint64_t failures = status != GLC_OK;
    GLC_TRY(sum(ctx, &failures, 1));
    return failures ? share_failure(ctx, status, failures == glc_rank_count(ctx)) : GLC_OK;
}

glc_status glc_group_sum(glc_context *ctx, uint64_t *values, size_t count) {
    if (!glc_has_ranks(ctx)) return GLC_OK;
    GLC_TRY(glc_group_agree(ctx, GLC_OK, NULL));
    return sum(ctx, values, count);
}

glc_status glc_group_broadcast(glc_context *ctx, void *bytes, size_t size, uint32_t root) {
    if (!glc_has_ranks(ctx)) return GLC_OK;
    GLC_TRY(glc_group_agree(ctx, GLC_OK, NULL));
    return broadcast(ctx, bytes, size, root);
}

/* Each 32-bit word travels in 64 bits, where its carries wait. */
glc_status glc_group_sum_exact(glc_context *ctx, glc_exact *values, size_t count) {
    if (!glc_has_ranks(ctx)) return GLC_OK;
    uint64_t(*wide)[GLC_EXACT_WORDS] = glc_alloc(ctx, count, sizeof *wide);
    if (!wide) return GLC_ERR_MEMORY;
    for (size_t i = 0; i < count; i++)
        for (size_t w = 0; w < GLC_EXACT_WORDS; w++) wide[i][w] = values[i].word[w];
    const glc_status status = glc_group_sum(ctx, (uint64_t *)wide, count * GLC_EXACT_WORDS);
    for (size_t i = 0; i < count; i++) {
        uint64_t carry = 0;
        for (size_t w = 0; w < GLC_EXACT_WORDS; w++, carry >>= 32)
            values[i].word[w] = (uint32_t)(carry += wide[i][w]);
    }
    free(wide);
    return status;
}

glc_status glc_group_merge(glc_context *ctx, void *bytes, size_t size) {
    if (!glc_has_ranks(ctx)) return GLC_OK;
    const size_t count = glc_div_up(size, sizeof(uint64_t));
    uint64_t *words = glc_alloc(ctx, count, sizeof *words);
    if (!words) return GLC_ERR_MEMORY;
    memcpy(words, bytes, size);
    const glc_status status = glc_group_sum(ctx, words, count);
    memcpy(bytes, words, size);
    free(words);
    return status;
}

glc_status glc_group_gather(glc_context *ctx, const void *mine, size_t size, void **all) {
    const size_t count = glc_div_up(glc_rank_count(ctx) * size, sizeof(uint64_t));
    *all = glc_alloc(ctx, count, sizeof(uint64_t));
    if (!*all) return GLC_ERR_MEMORY;
    memcpy((char *)*all + glc_rank(ctx) * size, mine, size);
    return glc_group_sum(ctx, *all, count);
}

glc_status glc_group_sum_doubles(glc_context *ctx, double *values, size_t count) {
    const size_t ranks = glc_rank_count(ctx);
    const size_t most = glc_div_up(PIECE_WORDS, ranks);
    glc_status status = GLC_OK;
    for (size_t at = 0; ranks > 1 && at < count && status == GLC_OK; at += most) {
        const size_t piece = glc_min(most, count - at);
        void *all = NULL;
        status = glc_group_gather(ctx, values + at, piece * sizeof *values, &all);
        const double *terms = all;
        for (size_t r = 0; r < ranks && status == GLC_OK; r++)
            for (size_t i = 0; i < piece; i++)
                values[at + i] = r ? values[at + i] + terms[r * piece + i] : terms[i];
        free(all);
    }
    return status;
}

static glc_status collect_runs(glc_context *ctx, const char *mine, const uint64_t *sizes,
                               char *piece, char *all) {
    GLC_TRY(glc_group_agree(ctx, GLC_OK, NULL));
    size_t end = sizes[0];
    for (uint32_t root = 1; root < glc_rank_count(ctx); end += sizes[root++])
        for (size_t at = 0; at < sizes[root]; at += PIECE_BYTES) {
            const size_t size = glc_min(PIECE_BYTES, sizes[root] - at);
            if (glc_rank(ctx) == root) memcpy(piece, mine + at, size);
            GLC_TRY(broadcast(ctx, glc_rank(ctx) == 0 ? all + end + at : piece, size, root));
        }
    return GLC_OK;
}

glc_status glc_group_collect(glc_context *ctx, const void *mine, size_t size, void *all) {
    if (glc_rank(ctx) == 0 && mine != all && size > 0) memcpy(all, mine, size);
    if (!glc_has_ranks(ctx)) return GLC_OK;
    const uint64_t own = size;
    void *sizes = NULL;
    char *piece = glc_alloc(ctx, PIECE_BYTES, 1);
    glc_status status = piece ? glc_group_gather(ctx, &own, sizeof own, &sizes) : GLC_ERR_MEMORY;
    if (status == GLC_OK) status = collect_runs(ctx, mine, sizes, piece, all);
    free(sizes);
    free(piece);
    return status;
}

glc_status glc_group_check_same(glc_context *ctx, const void *bytes, size_t size,
                                const char *what) {
    if (!glc_has_ranks(ctx)) return GLC_OK;
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++)
        hash = glc_mix(hash + GLC_GOLDEN) ^ ((const uint8_t *)bytes)[i];
    uint64_t first = hash;
    GLC_TRY(glc_group_broadcast(ctx, &first, sizeof first, 0));
    const glc_status status =
        hash == first ? GLC_OK : glc_fail(ctx, GLC_ERR_ARGUMENT, "%s differ from rank 0's", what);
    return glc_group_agree(ctx, status, NULL);
}

glc_status glc_split_find(glc_context *ctx, size_t count, glc_split *split) {
    *split = (glc_split){.count = count};
    void *all = NULL;
    const glc_status status = glc_group_gather(ctx, &split->count, sizeof split->count, &all);
    for (uint32_t r = 0; r < glc_rank_count(ctx) && status == GLC_OK; r++) {
        if (r == glc_rank(ctx)) split->first = split->total;
        split->total += ((const uint64_t *)all)[r];
    }
    free(all);
    return status;
}
