/* Memory runs out at each host allocation of a join's life in turn. Each must end in GLC_ERR_MEMORY
 * or in the right count; the sanitizers look for leaks. */
#include "library/support.h"

enum { EACH = 8 };

static long countdown = -1; /* the call that brings it to 0 fails */

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void *__wrap_realloc(void *memory, size_t size);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

void *__wrap_calloc(size_t count, size_t size) {
    return --countdown == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *memory, size_t size) {
    return --countdown == 0 ? NULL : __real_realloc(memory, size);
}

/* Text, ranks, an index, and a band that must be split. Every pair matches. */
static glc_status run_job(glc_context *ctx) {
    static const char *const columns[] = {"id", "x"};
    static const glc_join_stream streams[] = {{"R", columns, 2}, {"S", columns, 2}};
    static const char *const query =
        "select * from R, S where R.id = S.id and abs(R.x - S.x) < 1 window 8";
    glc_join_value ids[EACH];
    glc_join_value xs[EACH];
    uint8_t order[2 * EACH];
    for (size_t i = 0; i < COUNT(order); i++) order[i] = i % 2;
    for (size_t i = 0; i < EACH; i++) {
        ids[i] = (glc_join_value){GLC_JOIN_TYPE_TEXT, 2, .text = "id"};
        xs[i] = i % 2 ? (glc_join_value){GLC_JOIN_TYPE_REAL, .real = 0x1p60}
                      : (glc_join_value){GLC_JOIN_TYPE_INTEGER, .integer = INT64_C(1) << 60};
    }
    const glc_join_column values[] = {{GLC_JOIN_TYPE_MIXED, ids}, {GLC_JOIN_TYPE_MIXED, xs}};
    const glc_join_tuples tuples[] = {{EACH, values, NULL}, {EACH, values, NULL}};
    const glc_join_options options = {sizeof options, .min_probability = 1, .batch = 14,
                                      .page = 99};
    glc_join *join = NULL;
    glc_status status = glc_join_create(ctx, streams, 2, &query, 1, &options, &join);
    if (status == GLC_OK) status = glc_join_push(join, order, COUNT(order), tuples);
    if (status == GLC_OK) status = glc_join_flush(join);
    CHECK(status != GLC_OK || glc_join_describe(join)->results == (uint64_t)EACH * EACH);
    glc_join_destroy(join);
    return status;
}

int main(void) {
    glc_context *ctx = open_engine(GLC_ENGINE_CPU, 1);
    long failures = 0;
    for (long turn = 1; countdown <= 0; turn++) {
        countdown = turn;
        const glc_status status = run_job(ctx);
        CHECK(status == GLC_OK || (status == GLC_ERR_MEMORY && countdown <= 0));
        if (status != GLC_OK) CHECK_CONTAINS(glc_error_message(ctx), "out of memory");
        failures += status != GLC_OK;
    }
    CHECK(failures >= 50);
    glc_context_destroy(ctx);
    return 0;
}
