/* The same arrivals through the serial join, the paper's shader and the library. Every run's answer
 * is checked. */
#include "lab/papers/jiang2014/jiang2014.h"

#include "lab/papers/jiang2014/device.h"
#include "lab/papers/jiang2014/library.h"
#include "lab/papers/jiang2014/serial.h"
#include "lab/papers/trial.h"

#include <stdlib.h>

enum { VALUES = 1000, SAMPLE = 1000, QUICK_SAMPLE = 30 };

typedef struct workload {
    streams streams;
    size_t sample; /* the arrivals that the paper's design is timed on */
    answer of_sample, of_all;
} workload;

static bool prepare(trial *t, io_error *error) {
    workload *w = t->workload = calloc(1, sizeof *w);
    if (!w) return io_fail(error, "out of memory");
    w->streams = (streams){.window = trial_size(t, *(const size_t *)t->experiment->setting),
                           .arrivals = t->rows};
    if (!streams_generate(&w->streams, VALUES, t->seed))
        return io_fail(error, "out of memory for %zu arrivals", t->rows);
    w->sample = t->quick ? QUICK_SAMPLE : SAMPLE;
    if (w->sample > t->rows) w->sample = t->rows;
    w->of_sample = serial_join(&w->streams, w->sample);
    return true;
}

static void release(trial *t) {
    workload *w = t->workload;
    if (w) streams_free(&w->streams);
    free(w);
}

static void record(trial *t, double seconds, size_t arrivals, answer got, answer right) {
    t->values[Q_TOTAL] = seconds;
    t->values[Q_TIMED_ARRIVALS] = (double)arrivals;
    t->values[Q_RESULTS] = (double)got.count;
    t->hash = got.digest;
    if (got.count != right.count || got.digest != right.digest)
        t->objection = sentence_of("its results are not the serial join's");
}

static void run_loop(trial *t) {
    workload *w = t->workload;
    const double begun = glc_now();
    w->of_all = serial_join(&w->streams, t->rows);
    record(t, glc_now() - begun, t->rows, w->of_all, w->of_all);
}

static bool run_shader(trial *t, io_error *error) {
    const workload *w = t->workload;
    glc_context *ctx = trial_context(t);
    answer got;
    phases seconds;
    if (!trial_check(ctx, device_join(ctx, &w->streams, w->sample, &got, &seconds), error))
        return false;
    const double scale = (double)t->rows / (double)w->sample;
    t->values[Q_TRANSFER] = scale * seconds.transfer;
    t->values[Q_KERNEL] = scale * seconds.kernel;
    record(t, scale * (seconds.transfer + seconds.kernel), w->sample, got, w->of_sample);
    return true;
}

static bool run_library(trial *t, io_error *error) {
    const workload *w = t->workload;
    glc_context *ctx = trial_context(t);
    answer got;
    double seconds = 0;
    if (!trial_check(ctx, library_join(ctx, &w->streams, &got, &seconds), error)) return false;
    record(t, seconds, t->rows, got, w->of_all);
    return true;
}

static bool run(trial *t, io_error *error) {
    switch (*(const means *)t->who->setting) {
    case BY_SHADER: return run_shader(t, error);
    case BY_LIBRARY: return run_library(t, error);
    case BY_LOOP: break;
    }
    run_loop(t);
    return true;
}

const procedure jiang2014_race = {prepare, run, release};
