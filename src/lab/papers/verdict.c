/* Papers say "about", so each rule has a margin. The margins are the same for every claim. */
#include "lab/papers/verdict.h"

#include <math.h>

#define LEAD_KEPT 0.75 /* of a claimed lead, for the claim to hold */
#define NOTICEABLE 1.05
#define SLOPE_MARGIN 0.2
#define SLOPE_POINTS 3
#define SMALL_SHARE 0.2
#define MINOR_SHARE 0.5
#define FLAT 1.25
#define NEARLY_FLAT 2.0

typedef struct sweep {
    const study *study;
    const claim *claim;
    const double *x;
    const spread *a, *b;
    size_t last;
    size_t skipped; /* points of the grid before x[0] */
} sweep;

static verdict grade(bool holds, bool partly) {
    if (holds) return VERDICT_HOLDS;
    return partly ? VERDICT_PARTLY : VERDICT_FAILS;
}

static double ratio(const sweep *w, size_t i) {
    return w->a[i].median / w->b[i].median;
}

static bool clearly_above(spread a, spread b) {
    return a.median >= NOTICEABLE * b.median && a.low > b.high;
}

static sentence place(const sweep *w, size_t i) {
    return study_say_point(w->study, w->claim->experiment, w->skipped + i);
}

/* The point of the least ratio for a `sign` of -1, and of the greatest for 1. */
static size_t extreme(const sweep *w, double sign) {
    size_t found = 0;
    for (size_t i = 1; i <= w->last; i++)
        if (sign * ratio(w, i) > sign * ratio(w, found)) found = i;
    return found;
}

static sentence say_ratios(const sweep *w) {
    return sentence_of("%s× to %s×", say_number(ratio(w, extreme(w, -1))).text,
                       say_number(ratio(w, extreme(w, 1))).text);
}

static size_t count_within(const sweep *w, double factor) {
    size_t count = 0;
    for (size_t i = 0; i <= w->last; i++)
        count += ratio(w, i) <= factor && ratio(w, i) >= 1 / factor;
    return count;
}

static void judge_lead_at(const sweep *w, size_t i, const char *where, judgment *j) {
    const double needed = 1 + LEAD_KEPT * (w->claim->expected - 1);
    j->value = ratio(w, i);
    j->verdict = grade(j->value >= needed, clearly_above(w->a[i], w->b[i]));
    j->rule = sentence_of("Holds if the ratio %s is at least %s, which is three quarters of the "
                          "claimed lead; in part if it is at least %g and the runs do not overlap.",
                          where, say_number(needed).text, NOTICEABLE);
}

static void judge_lead(const sweep *w, judgment *j) {
    judge_lead_at(w, w->last, "at the end of the sweep", j);
    j->ours = sentence_of("%s× at %s", say_number(j->value).text, place(w, w->last).text);
}

static void judge_steady_lead(const sweep *w, judgment *j) {

    judge_lead_at(w, extreme(w, -1), "at the worst point", j);
    j->ours = say_ratios(w);
}

static void judge_growing_lead(const sweep *w, judgment *j) {
    j->value = ratio(w, w->last) / ratio(w, 0);
    const bool grows = j->value >= NOTICEABLE;
    j->verdict = grade(grows && clearly_above(w->a[w->last], w->b[w->last]), grows);
    j->ours = sentence_of("%s× at %s; %s× at %s", say_number(ratio(w, 0)).text, place(w, 0).text,
                          say_number(ratio(w, w->last)).text, place(w, w->last).text);
    j->rule = sentence_of("Holds if the ratio grows by a factor of %g or more over the sweep and "
                          "ends as a lead whose runs do not overlap; in part if it only grows.",
                          NOTICEABLE);
}

static void judge_sameness(const sweep *w, judgment *j) {
    const size_t same = count_within(w, NOTICEABLE);
    const size_t count = w->last + 1;
    const bool mostly = 2 * same > count;
    const bool strict = w->claim->rule == RULE_SAME;

    j->value = (double)same / (double)count;
    j->verdict = strict ? grade(same == count, mostly) : grade(mostly, same > 0);
    j->ours = sentence_of("Alike at %zu of %zu points (%s)", same, count, say_ratios(w).text);
    j->rule = sentence_of("Holds if the two are within a factor of %g at %s; in part if at %s.",
                          NOTICEABLE, strict ? "every point" : "more than half of the points",
                          strict ? "more than half" : "any");
}

/* Fixed costs flatten the start of a sweep, so only its end counts. */
static void judge_linear(const sweep *w, judgment *j) {
    const size_t from = w->last >= SLOPE_POINTS ? w->last + 1 - SLOPE_POINTS : 0;
    j->value = log(w->a[w->last].median / w->a[from].median) / log(w->x[w->last] / w->x[from]);
    j->verdict = grade(fabs(j->value - 1) <= SLOPE_MARGIN, false);
    j->ours = sentence_of("Exponent %.2f from %s", j->value, place(w, from).text);
    j->rule = sentence_of("Holds if the slope on logarithmic axes, across the last %d points, is "
                          "within %g of 1.",
                          SLOPE_POINTS, SLOPE_MARGIN);
}

static void judge_growing_small(const sweep *w, judgment *j) {
    const bool grows = clearly_above(w->a[w->last], w->a[0]);
    j->value = ratio(w, w->last);
    j->verdict = grade(grows && j->value <= SMALL_SHARE, j->value <= MINOR_SHARE);
    j->ours = sentence_of("%s; %s at %s", grows ? "Grows" : "Does not grow",
                          say_share(j->value).text, place(w, w->last).text);
    j->rule = sentence_of("Holds if it grows over the sweep and its share ends at %s or less; in "
                          "part if its share ends at %s or less.",
                          say_share(SMALL_SHARE).text, say_share(MINOR_SHARE).text);
}

static void judge_minimum(const sweep *w, judgment *j) {
    size_t least = 0;
    for (size_t i = 1; i <= w->last; i++)
        if (w->a[i].median < w->a[least].median) least = i;
    const bool valley =
        clearly_above(w->a[0], w->a[least]) && clearly_above(w->a[w->last], w->a[least]);
    j->value = w->x[least];
    j->verdict = grade(valley && fabs(log2(j->value / w->claim->expected)) <= 1, valley);
    j->ours = sentence_of("Least at %s%s", place(w, least).text, valley ? "" : "; no clear valley");
    j->rule = sentence_of("A valley has both ends at least %g times its lowest point, with runs "
                          "that do not overlap. Holds if there is one within a factor of 2 of %s; "
                          "in part if it lies elsewhere.",
                          NOTICEABLE, say_count(w->claim->expected).text);
}

static void judge_wins(const sweep *w, judgment *j) {
    size_t wins = 0;
    for (size_t i = 0; i <= w->last; i++) wins += clearly_above(w->a[i], w->b[i]);
    j->value = (double)wins / (double)(w->last + 1);
    j->verdict = grade(wins > w->last, wins > 0);
    j->ours = sentence_of("At %zu of %zu points (%s)", wins, w->last + 1, say_ratios(w).text);
    j->rule = sentence_of("Holds if at every point the ratio is at least %g and the runs do not "
                          "overlap; in part if at any.",
                          NOTICEABLE);
}

static void judge_flat(const sweep *w, judgment *j) {
    double least = INFINITY;
    double most = 0;
    size_t count = 0;
    for (; count <= w->last && w->x[count] <= w->claim->expected; count++) {
        least = fmin(least, w->a[count].median);
        most = fmax(most, w->a[count].median);
    }
    j->value = most / least;
    j->verdict = grade(j->value <= FLAT, j->value <= NEARLY_FLAT);
    j->ours =
        sentence_of("Varies by %s× up to %s", say_number(j->value).text, place(w, count - 1).text);
    j->rule = sentence_of("Holds if the greatest value is at most %g times the least; in part if "
                          "at most %g times.",
                          FLAT, NEARLY_FLAT);
}

static void judge_prediction(const sweep *w, judgment *j) {
    const size_t near = count_within(w, PREDICTION_MARGIN);
    j->value = (double)near / (double)(w->last + 1);
    j->verdict = grade(near > w->last, j->value > 0.5);
    j->ours = sentence_of("Near at %zu of %zu points (%s the model's)", near, w->last + 1,
                          say_ratios(w).text);
    j->rule = sentence_of("Holds if the two are within a factor of %g at every point; in part if "
                          "at more than half.",
                          PREDICTION_MARGIN);
}

static const struct {
    void (*apply)(const sweep *w, judgment *j);
    bool compares; /* it has a curve b */
} rules[] = {
    [RULE_LEAD] = {judge_lead, true},
    [RULE_STEADY_LEAD] = {judge_steady_lead, true},
    [RULE_GROWING_LEAD] = {judge_growing_lead, true},
    [RULE_SAME] = {judge_sameness, true},
    [RULE_MOSTLY_SAME] = {judge_sameness, true},
    [RULE_LINEAR] = {judge_linear, false},
    [RULE_GROWING_SMALL] = {judge_growing_small, true},
    [RULE_MINIMUM] = {judge_minimum, false},
    [RULE_WINS] = {judge_wins, true},
    [RULE_FLAT] = {judge_flat, false},
    [RULE_PREDICTS] = {judge_prediction, true},
};

static bool is_whole(const sweep *w) {
    for (size_t i = 0; i <= w->last; i++)
        if (isnan(w->a[i].median) || (rules[w->claim->rule].compares && isnan(w->b[i].median)))
            return false;
    return true;
}

/* A contestant may sit out the first points, as where there are fewer rows than clusters. */
static sweep sweep_of(const study *s, const claim *c) {
    const grid *g = study_grid(s, c->experiment);
    const spread *a = study_curve(s, c->experiment, c->a);
    const spread *b = study_curve(s, c->experiment, c->b);
    const size_t last = grid_count(g) - 1;
    const bool all_right = !s->readings[c->experiment].objection.text[0];
    size_t first = 0;
    while (all_right && first < last && isnan(a[first].median)) first++;
    return (sweep){s, c, g->x + first, a + first, b + first, last - first, first};
}

judgment judge(const study *s, const claim *c) {
    if (c->obstacle)
        return (judgment){VERDICT_NOT_REPRODUCIBLE, NAN, .ours = sentence_of("%s", c->obstacle)};
    const sweep w = sweep_of(s, c);
    const readings *r = &s->readings[c->experiment];
    if (!r->taken) return (judgment){VERDICT_NOT_RUN, NAN, .ours = {"Needs --data"}};
    if (!is_whole(&w))
        return (judgment){VERDICT_WRONG_ANSWER, NAN, .ours = {"Not timed"},
                          .evidence = r->objection};
    judgment j = {0};
    rules[c->rule].apply(&w, &j);
    if (c->gpu_speed && s->machine.software) j.verdict = VERDICT_NONE;
    if (c->explain && !r->objection.text[0]) j.evidence = c->explain(s, c);
    return j;
}

const verdict_name verdict_names[VERDICT_COUNT] = {
    [VERDICT_HOLDS] = {"Holds", "holds", {"holds", "hold"}},
    [VERDICT_PARTLY] = {"Holds in part", "partly", {"holds in part", "hold in part"}},
    [VERDICT_FAILS] = {"Does not hold", "fails", {"does not hold", "do not hold"}},
    [VERDICT_NONE] = {"No verdict", "none", {"gets no verdict", "get no verdict"}},
    [VERDICT_NOT_RUN] = {"Not run", "not_run", {"was not run", "were not run"}},
    [VERDICT_WRONG_ANSWER] = {"Wrong answer",
                              "wrong_answer",
                              {"met a wrong answer", "met a wrong answer"}},
    [VERDICT_NOT_REPRODUCIBLE] = {"Not reproducible",
                                  "not_reproducible",
                                  {"is not reproducible", "are not reproducible"}},
};
