/* Rechecks of the prices of swaps: the cpu engine prices a run of the candidates again. */
#include "library/engines/distances.h"
#include "library/engines/recheck/recheck.h"

#include <stdlib.h>

static const glc_pricer_ops *pricer_ops(const glc_pricer *pricer) {
    return pricer->points->engine->unchecked->distances->pricer;
}

static glc_status create(const glc_pricer *plan, glc_pricer **out) {
    return pricer_ops(plan)->create(plan, out);
}

static void destroy(glc_pricer *pricer) {
    if (pricer) pricer_ops(pricer)->destroy(pricer);
}

static glc_status refresh(glc_pricer *pricer) {
    return pricer_ops(pricer)->refresh ? pricer_ops(pricer)->refresh(pricer) : GLC_OK;
}

/* In units. Each row's cost is rounded down, and counts up to its backup. */
static double price_error(const glc_recheck *r, const glc_pricer *pricer) {
    const double length = glc_rule_length(r->rows->metric, r->absolute);
    double error = 0;
    for (const glc_standing *row = pricer->standings; row < pricer->standings + r->rows->n; row++)
        error += 2 * (1 + r->relative * row->cost + row->factor * length);
    return error;
}

/* `prices` begins with that of candidate `first`. */
static glc_status compare(glc_recheck *r, glc_pricer *host, size_t first, size_t count,
                          const uint32_t *prices, size_t pitch) {
    const size_t own_pitch = glc_price_pitch(count);
    uint32_t *own = glc_alloc(r->ctx, (host->k + 1) * own_pitch, sizeof *own);
    const glc_status status =
        own ? glc_host_pricer_ops.price(host, first, count, own) : GLC_ERR_MEMORY;
    const double error = price_error(r, host);
    size_t wrong = 0;
    for (size_t line = 0; line <= host->k && status == GLC_OK; line++)
        for (size_t c = 0; c < count; c++) {
            const double price = own[line * own_pitch + c];
            wrong += fabs(prices[line * pitch + c] - price) > error + r->relative * price;
        }
    free(own);
    GLC_TRY(status);
    return glc_recheck_judge(r, wrong, (host->k + 1) * count, "prices of swaps");
}

static glc_status price(glc_pricer *pricer, size_t first, size_t count, uint32_t *prices) {
    const glc_rows *rows = pricer->points->rows;
    glc_recheck r = glc_recheck_begin(pricer->points->ctx, rows, GLC_ANSWER_PRICES);
    GLC_TRY(pricer_ops(pricer)->price(pricer, first, count, prices));
    const double steps = (double)rows->n * (pricer->precomputed ? 4 : glc_distance_steps(rows));
    if (!glc_recheck_due(&r, (double)count * steps, 0)) return GLC_OK;
    glc_recheck_allow_depth(&r, pricer->points, NULL, 0);
    glc_pricer plan = *pricer;
    glc_pricer *host = NULL;
    GLC_TRY(glc_points_open(r.ctx, &glc_cpu_engine, rows, &plan.points));
    glc_status status = glc_host_pricer_ops.create(&plan, &host);
    if (status == GLC_OK) {
        const glc_sample sample = glc_recheck_sample(&r, count, 1, steps);
        const size_t run = glc_min(sample.count, host->most_batch);
        const size_t skipped = glc_min(glc_sample_at(&sample, 0) * run, count - run);
        status = compare(&r, host, first + skipped, run, prices + skipped, glc_price_pitch(count));
    }
    glc_host_pricer_ops.destroy(host);
    glc_points_close(plan.points);
    return status;
}

const glc_pricer_ops glc_rechecked_pricer_ops = {create, destroy, refresh, price};
