/* At each point every contestant runs once, to warm up and to have its answer checked. The timed
 * runs then go in rounds, so that a slow spell of the machine falls on all contestants alike. */
#include "lab/papers/runner.h"

#include "lab/papers/lab.h"
#include "lab/papers/trial.h"

#include <math.h>
#include <stdlib.h>

typedef struct runner {
    study *study;
    trial trial;
    size_t runs_done, runs_planned;
} runner;

/* One contestant at one point. Run 0 is the checked one. */
typedef struct record {
    double values[MAX_QUANTITIES][1 + TIMED_RUNS];
    uint64_t hash;
    bool wrong;
} record;

static bool figure_uses(const figure *f, size_t index) {
    for (const figure_panel *p = f->panels; p->name; p++)
        if (p->experiment == index) return true;
    for (const claim *c = f->claims; c->name; c++)
        if (!c->obstacle && c->experiment == index) return true;
    return false;
}

static bool is_wanted(const study *s, size_t index) {
    if (s->paper->experiments[index].needs_data && !s->options.data) return false;
    for (const figure *f = s->paper->figures; f->name; f++)
        if (study_shows(s, f) && figure_uses(f, index)) return true;
    return false;
}

static size_t count_runs(const study *s) {
    size_t runs = 0;
    for (size_t i = 0; s->paper->experiments[i].name; i++)
        for (const contestant *c = s->paper->experiments[i].contestants; c->name; c++)
            if (is_wanted(s, i)) runs += (1 + TIMED_RUNS) * grid_count(study_grid(s, i));
    return runs;
}

static size_t count_data_rows(const study *s) {
    size_t most = 0;
    for (size_t i = 0; s->paper->experiments[i].name; i++) {
        const grid *g = study_grid(s, i);
        const size_t rows = grid_rows(g, grid_count(g) - 1);
        if (s->paper->experiments[i].needs_data && is_wanted(s, i) && rows > most) most = rows;
    }
    return most;
}

static int compare(const void *a, const void *b) {
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

static spread spread_of(double runs[static 1 + TIMED_RUNS]) {
    double *timed = runs + 1;
    if (isnan(timed[0])) return (spread){runs[0], runs[0], runs[0]};
    qsort(timed, TIMED_RUNS, sizeof *timed, compare);
    return (spread){timed[TIMED_RUNS / 2], timed[0], timed[TIMED_RUNS - 1]};
}

static bool run_once(runner *r, size_t index, size_t point, size_t run, record *kept,
                     io_error *error) {
    trial *t = &r->trial;
    const sentence place =
        sentence_of("%s at %s", t->who->name, study_say_point(r->study, index, point).text);
    if (r->study->options.progress)
        r->study->options.progress((double)r->runs_done / (double)r->runs_planned, place.text);
    r->runs_done++;
    if (kept->wrong) return true;

    t->checking = run == 0;
    t->objection.text[0] = '\0';
    for (size_t q = 0; q < MAX_QUANTITIES; q++) t->values[q] = NAN;
    if (!t->experiment->procedure->run(t, error))
        return io_fail(error, "%s: %s", place.text, sentence_of("%s", error->message).text);
    for (size_t q = 0; q < MAX_QUANTITIES; q++) kept->values[q][run] = t->values[q];

    if (t->checking) kept->hash = t->hash;
    if (t->hash != kept->hash) t->objection = sentence_of("its answer changed between runs");
    kept->wrong = t->objection.text[0] != '\0';
    sentence *first = &r->study->readings[index].objection;
    if (kept->wrong && !first->text[0])
        *first = sentence_of("%s has no time: %s", place.text, t->objection.text);
    return true;
}

static bool run_rounds(runner *r, size_t index, size_t point, io_error *error) {
    const contestant *all = r->trial.experiment->contestants;
    record records[MAX_CONTESTANTS] = {0};
    for (size_t run = 0; run <= TIMED_RUNS; run++)
        for (size_t c = 0; all[c].name; c++) {
            r->trial.who = &all[c];
            if (!run_once(r, index, point, run, &records[c], error)) return false;
        }
    for (size_t c = 0; all[c].name; c++)
        for (size_t q = 0; q < MAX_QUANTITIES && !records[c].wrong; q++)
            r->study->readings[index].values[c][q][point] = spread_of(records[c].values[q]);
    return true;
}

static bool run_experiment(runner *r, size_t index, io_error *error) {
    trial *t = &r->trial;
    const grid *g = study_grid(r->study, index);
    t->experiment = &r->study->paper->experiments[index];
    for (size_t point = 0; point < grid_count(g); point++) {
        t->x = g->x[point];
        t->rows = grid_rows(g, point);
        t->workload = NULL;
        const bool ok =
            t->experiment->procedure->prepare(t, error) && run_rounds(r, index, point, error);
        t->experiment->procedure->release(t);
        if (!ok) return false;
    }
    r->study->readings[index].taken = true;
    return true;
}

bool runner_measure(study *s, glc_context *const *contexts, const row_set *data, io_error *error) {
    runner r = {.study = s,
                .trial = {.contexts = contexts,
                          .data = data,
                          .quick = s->options.quick,
                          .seed = s->options.seed},
                .runs_planned = count_runs(s)};
    for (size_t i = 0; s->paper->experiments[i].name; i++)
        if (is_wanted(s, i) && !run_experiment(&r, i, error)) return false;
    if (s->paper->derive) s->paper->derive(s);
    return true;
}

bool study_run(study *s, io_error *error) {
    const double begun = glc_now();
    row_set data = {0};
    lab l = {{0}};
    const char *path = s->options.data;
    const bool ok = (!path || s->paper->load(path, count_data_rows(s), &data, error)) &&
                    lab_open(&l, s, error) && runner_measure(s, l.contexts, &data, error);
    lab_close(&l);
    free(data.values);
    s->seconds = glc_now() - begun;
    return ok;
}
