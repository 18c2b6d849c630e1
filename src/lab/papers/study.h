/* A study is one rerun of a paper on one machine, and all that it measured. */
#ifndef GLC_LAB_PAPERS_STUDY_H
#define GLC_LAB_PAPERS_STUDY_H

#include "command/arguments/options.h"
#include "lab/papers/paper.h"
#include "lab/spread.h"

enum { TIMED_RUNS = 5 };

typedef struct machine {
    sentence renderer, driver, processor, system, date;
    sentence rigs[MAX_RIGS]; /* the instructions and host threads of each */
    bool software;
} machine;

typedef struct readings {
    bool taken;
    sentence objection; /* the first answer that failed its check, or empty */
    spread values[MAX_CONTESTANTS][MAX_QUANTITIES][MAX_POINTS]; /* NaN where nothing was measured */
} readings;

struct study {
    const paper *paper;
    settings options;
    machine machine;
    double seconds;
    readings readings[MAX_EXPERIMENTS];
};

/* Nothing is measured yet. NULL without memory; free() it. */
study *study_create(const paper *p, const settings *options);

bool study_shows(const study *s, const figure *f);
const grid *study_grid(const study *s, size_t experiment_index);
size_t study_points(const study *s, size_t experiment_index);

/* One for each point of the grid. */
const spread *study_curve(const study *s, size_t experiment_index, curve c);

/* The median at the end of the sweep. */
double study_last(const study *s, size_t experiment_index, curve c);

/* For a paper's `derive`: one value, and a whole curve as `a` over `b`. */
void study_set(study *s, size_t experiment_index, curve c, size_t point, double value);
void study_divide(study *s, size_t experiment_index, curve quotient, curve a, curve b);

/* Sets the value where the sweep has a point at `x`, if it was run: for a number from the paper. */
void study_set_at(study *s, size_t experiment_index, curve c, double x, double value);

/* A claim's `explain`: the two times at the end of its sweep. */
sentence study_explain_times(const study *s, const claim *c);

/* "N = 10,000,000" */
sentence study_say_point(const study *s, size_t experiment_index, size_t point);

/* The panel's curves, with their names. Returns how many there are. */
size_t study_panel_curves(const study *s, const figure_panel *p,
                          named_curve curves[static MAX_CONTESTANTS]);

#endif
