/*     A = N (K (d (2s + 3a) + 2s) + 3s + 2a + d (s + a))     a serial assignment
 *     U = K d (4s + 2a)                                      a serial update
 *     hybrid = A / P + N d t + K d t + U / M + (M - 1)(2s + a)
 *
 * The paper states one iteration. Over several, we charge the rows' upload, N d t, once. */
#include "lab/papers/drobiazko2012/model.h"

#include "lab/papers/drobiazko2012/drobiazko2012.h"
#include "lab/papers/study.h"
#include "lab/papers/verdict.h"

#include <math.h>

/* The paper's symbols: times in seconds, P cores of the GPU and M of the CPU. */
typedef struct constants {
    double s, a;     /* an assignment, an arithmetic operation */
    double transfer; /* of one value, either way */
    double p, m;
} constants;

typedef struct cell {
    double n, d, k, passes;
} cell;

static double assignment(const constants *c, cell at) {
    const double per_center = at.d * (2 * c->s + 3 * c->a) + 2 * c->s;
    return at.n * (at.k * per_center + 3 * c->s + 2 * c->a + at.d * (c->s + c->a));
}

static double update(const constants *c, cell at) {
    return at.k * at.d * (4 * c->s + 2 * c->a);
}

static double model_serial(const constants *c, cell at) {
    return at.passes * assignment(c, at) + (at.passes - 1) * update(c, at);
}

static double model_hybrid(const constants *c, cell at) {
    const double on_gpu = assignment(c, at) / c->p + at.k * at.d * c->transfer;
    const double on_cpu = update(c, at) / c->m + (c->m - 1) * (2 * c->s + c->a);
    return at.n * at.d * c->transfer + at.passes * on_gpu + (at.passes - 1) * on_cpu;
}

static cell cell_at(const study *s, size_t index, size_t who, size_t point) {
    const experiment *e = &s->paper->experiments[index];
    return (cell){study_grid(s, index)->x[point], (double)dimensions_of(e, s->options.quick),
                  (double)size_in(e->contestants[who].setting),
                  study_curve(s, index, (curve){who, Q_PASSES})[point].median};
}

static cell calibration_cell(const study *s) {
    return cell_at(s, D_3000, K_128, grid_count(study_grid(s, D_3000)) - 1);
}

static double calibration_reading(const study *s, size_t who, size_t what) {
    return study_last(s, D_3000, (curve){K_128 + who, what});
}

/* A processor overlaps its operations, so s and a cannot be timed apart, and get one value. OpenGL
 * does not tell a GPU's cores, so P is as many of the CPU's as the GPU is worth. */
static constants calibrate(const study *s) {
    const cell at = calibration_cell(s);
    const double serial = calibration_reading(s, SERIAL, Q_ASSIGN);
    const double operation = serial / assignment(&(constants){.s = 1, .a = 1}, at);
    return (constants){.s = operation,
                       .a = operation,
                       .transfer = calibration_reading(s, HYBRID, Q_UPLOAD) / (at.n * at.d),
                       .p = serial / calibration_reading(s, HYBRID, Q_ASSIGN),
                       .m = calibration_reading(s, HYBRID, Q_THREADS)};
}

void model_derive(study *s) {
    const constants c = calibrate(s);
    for (size_t e = D_300; e <= D_30000; e++)
        for (size_t who = 0; s->paper->experiments[e].contestants[who].name; who++)
            for (size_t i = 0; i < grid_count(study_grid(s, e)); i++) {
                const cell at = cell_at(s, e, who, i);
                study_set(s, e, (curve){who, Q_MODEL}, i,
                          who % PAIR == SERIAL ? model_serial(&c, at) : model_hybrid(&c, at));
            }
}

static sentence say_fit(const study *s, size_t kind) {
    size_t cells = 0;
    size_t near = 0;
    double least = INFINITY;
    double most = 0;
    for (size_t e = D_300; e <= D_30000; e++)
        for (size_t who = kind; who <= K_128 + kind; who += PAIR)
            for (size_t i = 0; i < grid_count(study_grid(s, e)); i++) {
                const double ratio = study_curve(s, e, (curve){who, Q_TOTAL})[i].median /
                                     study_curve(s, e, (curve){who, Q_MODEL})[i].median;
                cells += ratio > 0;
                near += ratio <= PREDICTION_MARGIN && ratio >= 1 / PREDICTION_MARGIN;
                least = fmin(least, ratio);
                most = fmax(most, ratio);
            }
    return sentence_of("Over the grid, times are %s× to %s× the model's, and within a factor of %g "
                       "in %zu of %zu cells.",
                       say_number(least).text, say_number(most).text, PREDICTION_MARGIN, near,
                       cells);
}

static sentence say_calibration(const study *s) {
    const cell at = calibration_cell(s);
    return sentence_of("Calibrated at N = %s, d = %s and K = %g", say_count(at.n).text,
                       say_count(at.d).text, at.k);
}

sentence model_remark_on_serial(const study *s) {
    return sentence_of("%s: s = a = %s ns. %s", say_calibration(s).text,
                       say_number(1e9 * calibrate(s).a).text, say_fit(s, SERIAL).text);
}

sentence model_remark_on_hybrid(const study *s) {
    const constants c = calibrate(s);
    return sentence_of("%s: P = %s, M = %g, and a value's transfer takes %s ns. %s",
                       say_calibration(s).text, say_number(c.p).text, c.m,
                       say_number(1e9 * c.transfer).text, say_fit(s, HYBRID).text);
}
