/* When to recheck and how much, and what a wrong answer leads to. */
#include "library/engines/recheck/recheck.h"

#include "library/core/distance/rule.h"
#include "library/engines/raster/raster.h"
#include "library/gl/edited_shaders.h"
#include "library/os/os.h"

#include <string.h>

/* A small question is rechecked whole, until its kind has used up FREE_STEPS or the context has
 * seen a large job, of which it may be a part. No recheck samples more than SMALL_ROWS items. */
enum { SMALL_ROWS = 1 << 15, SMALL_STEPS = 1 << 24, FREE_STEPS = 1 << 25 };
/* Any sample may take LEAST_STEPS. A check that begins with more than LONG_STEPS is paid ahead. */
enum { LEAST_STEPS = 1 << 19, LONG_STEPS = 1 << 21 };

static const double step_seconds = 0.5e-9;
/* Of the engine's time. An assignment pays for three kinds, which keeps their total below 2%. */
static const double share = 0.006;
/* In seconds. The labels that a caller takes away matter most, and may follow others closely. */
static const double final_overdraft = 0.005;

/* A kind gets its account when it is first named. Any beyond the table share the last. */
static glc_gl_account *account_of(const glc_recheck *r, const char *kind) {
    glc_gl_account *account = r->ctx->gl->accounts;
    const glc_gl_account *last = account + GLC_COUNT(r->ctx->gl->accounts) - 1;
    while (account < last && account->kind && strcmp(account->kind, kind) != 0) account++;
    account->kind = kind;
    return account;
}

void glc_recheck_note_job(const glc_context *ctx, uint64_t rows) {
    if (ctx->gl && rows > SMALL_ROWS) ctx->gl->had_large_job = true;
}

glc_recheck glc_recheck_begin(glc_context *ctx, const glc_rows *rows, const char *kind) {
    /* Two sums of ceil(d / 4) + 4 roundings each, and as much again to spare. */
    const double relative = rows ? (double)(glc_groups(rows) + 4) * 0x1p-22 : 0;
    const bool angular = rows && glc_metric_is_angular(rows->metric);
    return (glc_recheck){
        ctx, rows, kind, glc_now(), .relative = relative, .absolute = angular ? relative : FLT_MIN};
}

static double move_mark(glc_recheck *r) {
    const double last = r->mark;
    r->mark = glc_now();
    return r->mark - last;
}

void glc_recheck_book(glc_recheck *r) {
    r->waited = move_mark(r);
    glc_recheck_credit(r, r->kind);
}

void glc_recheck_credit(const glc_recheck *r, const char *kind) {
    account_of(r, kind)->seconds += share * r->waited;
}

/* An account starts at 0, so a first answer is checked unless even the least check is long. */
bool glc_recheck_due(glc_recheck *r, double steps, double fixed_steps) {
    glc_recheck_book(r);
    if (r->ctx->skips_rechecks) return false;
    glc_gl_account *account = account_of(r, r->kind);
    r->whole = steps <= SMALL_STEPS && (!r->rows || r->rows->n <= SMALL_ROWS) &&
               !r->ctx->gl->had_large_job && account->free_steps_used < FREE_STEPS;
    if (r->whole) {
        account->free_steps_used += fmax(steps, LEAST_STEPS / 32.0);
        return true;
    }
    if (fixed_steps > LONG_STEPS) return account->seconds >= fixed_steps * step_seconds;
    return account->seconds >= (strcmp(r->kind, GLC_FINAL_LABELS) == 0 ? -final_overdraft : 0);
}

double glc_distance_steps(const glc_rows *rows) {
    enum { OVERHEAD = 8, ROTATION = 1000 };
    if (glc_is_sparse(rows)) return OVERHEAD + 4 * (double)rows->starts[rows->n] / (double)rows->n;
    return (double)rows->d + (rows->metric == GLC_METRIC_RMSD ? ROTATION : OVERHEAD);
}

void glc_recheck_allow_depth(glc_recheck *r, const glc_points *points, const float *centers,
                             size_t k) {
    if (points->engine != &glc_raster_engine) return;
    const glc_raster *raster = (const glc_raster *)points;
    if (raster->backend->depth_step == 0) return;
    const float scale = fminf(glc_raster_depth_scale(raster, centers, k).factor,
                              glc_raster_depth_scale(raster, raster->low, 1).factor);
    r->absolute = 4.0 * raster->backend->depth_step / scale;
}

glc_sample glc_recheck_sample(const glc_recheck *r, size_t items, size_t least, double steps) {
    enum { CACHE_MISS = 64 };
    glc_gl_account *account = account_of(r, r->kind);
    const double affordable = fmax(account->seconds / step_seconds, LEAST_STEPS);
    const double wanted = fmax((double)least, fmin(affordable / (steps + CACHE_MISS), SMALL_ROWS));
    const size_t count = r->whole || wanted >= (double)items ? items : (size_t)wanted;
    const unsigned threads = glc_threads_for(r->ctx, (size_t)((double)count * steps));
    return (glc_sample){items, count, ++account->turn, count > 1 ? threads : 1};
}

size_t glc_sample_at(const glc_sample *sample, size_t i) {
    const size_t length = sample->items / sample->count;
    /* The system maps up to 2 MiB for the one row that is read, or else about its whole run. */
    glc_store_pace(glc_min(1024 * length, 2 << 20));
    const size_t longer_runs = sample->items % sample->count;
    uint64_t hash = (i + (sample->turn << 32)) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 16;
    return i * length + glc_min(i, longer_runs) + (size_t)(hash % (length + (i < longer_runs)));
}

glc_status glc_recheck_judge(glc_recheck *r, size_t wrong, size_t count, const char *what) {
    const double seconds = move_mark(r);
    if (!r->whole) account_of(r, r->kind)->seconds -= seconds;
    glc_context *ctx = r->ctx;
    if (wrong == 0 || ctx->skips_rechecks) return GLC_OK;
    GLC_TRY(glc_engine_enter(ctx));
    const glc_status status = glc_gl_check(ctx->gl, "answering"); /* a reset is the better story */
    glc_engine_leave(ctx);
    GLC_TRY(status);
    const glc_device *device = glc_gl_device(ctx->gl);
    char edited[256];
    if (!glc_edited_shaders_in_use(ctx, edited, sizeof edited))
        return glc_fail(ctx, GLC_ERR_GL,
                        "the driver of %.200s, OpenGL %.100s, gives wrong results: %zu of %zu %s "
                        "failed a recheck; use the cpu engine, or another driver",
                        device->renderer, device->version, wrong, count, what);
    glc_log(ctx, GLC_LOG_WARNING,
            "the results are wrong with the edited %s: %zu of %zu %s failed a recheck", edited,
            wrong, count, what);
    ctx->skips_rechecks = true;
    return GLC_OK;
}
