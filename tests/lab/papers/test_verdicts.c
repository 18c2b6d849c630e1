/* Each rule reaches each of its verdicts on made-up measurements. */
#include "check.h"
#include "lab/papers/verdict.h"

#include <math.h>

enum { POINTS = 4 };

static const experiment sweep[] = {
    {.name = "sweep", .x_symbol = "N", .full = {.x = {1, 4, 16, 64}}}, {0}};
static const paper made_up = {.experiments = sweep};

typedef struct sample {
    rule rule;
    verdict verdict;
    double expected;
    double a[POINTS]; /* b is 10 everywhere */
    double noise;     /* the runs' reach, as a share of the median */
} sample;

static const sample samples[] = {
    {RULE_LEAD, VERDICT_HOLDS, 4, {1, 1, 1, 32.6}, 0},
    {RULE_LEAD, VERDICT_HOLDS, 4, {1, 1, 1, 400}, 0},
    {RULE_LEAD, VERDICT_PARTLY, 4, {40, 40, 40, 32.4}, 0},
    {RULE_LEAD, VERDICT_PARTLY, 4, {1, 1, 1, 12}, 0.05},
    {RULE_LEAD, VERDICT_FAILS, 4, {1, 1, 1, 12}, 0.1},
    {RULE_LEAD, VERDICT_FAILS, 4, {40, 40, 40, 10.4}, 0},
    {RULE_LEAD, VERDICT_FAILS, 1.2, {9, 9, 9, 9.5}, 0},
    {RULE_STEADY_LEAD, VERDICT_HOLDS, 1.2, {90, 12, 20, 30}, 0},
    {RULE_STEADY_LEAD, VERDICT_PARTLY, 1.2, {90, 11, 20, 30}, 0},
    {RULE_STEADY_LEAD, VERDICT_FAILS, 1.2, {90, 9, 20, 30}, 0},
    {RULE_GROWING_LEAD, VERDICT_HOLDS, 0, {8, 12, 14, 20}, 0},
    {RULE_GROWING_LEAD, VERDICT_PARTLY, 0, {2, 4, 6, 8}, 0},
    {RULE_GROWING_LEAD, VERDICT_FAILS, 0, {40, 50, 50, 41}, 0},
    {RULE_SAME, VERDICT_HOLDS, 0, {10, 10.4, 9.6, 10}, 0},
    {RULE_SAME, VERDICT_PARTLY, 0, {10, 10, 9.4, 10}, 0},
    {RULE_SAME, VERDICT_FAILS, 0, {10, 10.6, 9.4, 10}, 0},
    {RULE_MOSTLY_SAME, VERDICT_HOLDS, 0, {10, 10, 30, 10}, 0},
    {RULE_MOSTLY_SAME, VERDICT_PARTLY, 0, {10, 10, 30, 3}, 0},
    {RULE_MOSTLY_SAME, VERDICT_FAILS, 0, {11, 9, 30, 3}, 0},
    {RULE_LINEAR, VERDICT_HOLDS, 0, {4, 4, 16, 64}, 0},
    {RULE_LINEAR, VERDICT_FAILS, 0, {1, 2, 4, 8}, 0},
    {RULE_LINEAR, VERDICT_FAILS, 0, {1, 8, 64, 512}, 0},
    {RULE_GROWING_SMALL, VERDICT_HOLDS, 0, {0.1, 0.2, 1, 1.9}, 0},
    {RULE_GROWING_SMALL, VERDICT_PARTLY, 0, {1, 1, 1, 1}, 0},
    {RULE_GROWING_SMALL, VERDICT_PARTLY, 0, {0.1, 0.2, 1, 2.1}, 0},
    {RULE_GROWING_SMALL, VERDICT_FAILS, 0, {0.1, 0.2, 1, 5.1}, 0},
    {RULE_MINIMUM, VERDICT_HOLDS, 16, {9, 7, 5, 6}, 0},
    {RULE_MINIMUM, VERDICT_PARTLY, 16, {9, 5, 7, 8}, 0},
    {RULE_MINIMUM, VERDICT_FAILS, 16, {9, 7, 5, 6}, 0.1},
    {RULE_MINIMUM, VERDICT_FAILS, 16, {9, 7, 5, 4}, 0},
    {RULE_MINIMUM, VERDICT_FAILS, 16, {4, 5, 7, 9}, 0},
    {RULE_WINS, VERDICT_HOLDS, 0, {11, 90, 12, 20}, 0},
    {RULE_WINS, VERDICT_PARTLY, 0, {11, 90, 12, 20}, 0.1},
    {RULE_WINS, VERDICT_FAILS, 0, {10.4, 9, 1, 10}, 0},
    {RULE_FLAT, VERDICT_HOLDS, 16, {4, 4.9, 4.5, 90}, 0},
    {RULE_FLAT, VERDICT_PARTLY, 16, {4, 4, 5.1, 4}, 0},
    {RULE_FLAT, VERDICT_FAILS, 64, {4, 4, 4, 1.9}, 0},
    {RULE_PREDICTS, VERDICT_HOLDS, 0, {5.1, 19, 10, 10}, 0},
    {RULE_PREDICTS, VERDICT_PARTLY, 0, {4.9, 19, 10, 10}, 0},
    {RULE_PREDICTS, VERDICT_FAILS, 0, {4.9, 21, 10, 10}, 0},
};

static spread around(double median, double noise) {
    return (spread){median, median * (1 - noise), median * (1 + noise)};
}

static void check_sample(const sample *given) {
    study *s = study_create(&made_up, &(settings){.figure = 0});
    CHECK(s);
    claim c = {"claim", given->rule, 0, {0, 0}, {1, 0}, .expected = given->expected};
    CHECK(judge(s, &c).verdict == VERDICT_NOT_RUN);

    readings *r = &s->readings[0];
    r->taken = true;
    for (size_t i = 0; i < POINTS; i++) {
        r->values[0][0][i] = around(given->a[i], given->noise);
        r->values[1][0][i] = around(10, given->noise);
    }
    const judgment j = judge(s, &c);
    check_at(j.verdict == given->verdict, __FILE__, __LINE__,
             sentence_of("sample %d", (int)(given - samples)).text, verdict_names[j.verdict].words);
    CHECK(isfinite(j.value) && j.ours.text[0] && j.rule.text[0]);

    s->machine.software = true;
    CHECK(judge(s, &c).verdict == given->verdict);
    c.gpu_speed = true;
    CHECK(judge(s, &c).verdict == VERDICT_NONE);

    r->values[0][0][1].median = NAN;
    CHECK(judge(s, &c).verdict == VERDICT_WRONG_ANSWER);
    free(s);
}

static void check_late_start(void) {
    study *s = study_create(&made_up, &(settings){.figure = 0});
    CHECK(s);
    const claim c = {"claim", RULE_GROWING_LEAD, 0, {0, 0}, {1, 0}, .expected = 0};
    s->readings[0].taken = true;
    for (size_t i = 1; i < POINTS; i++) {
        study_set(s, 0, c.a, i, 20.0 * (double)i);
        study_set(s, 0, c.b, i, 10);
    }
    CHECK_CONTAINS(judge(s, &c).ours.text, "2.00× at N = 4; 6.00× at N = 64");
    s->readings[0].objection = sentence_of("the first point was wrong");
    CHECK(judge(s, &c).verdict == VERDICT_WRONG_ANSWER);
    free(s);
}

static void check_wording(void) {
    CHECK(strcmp(say_number(0.99996).text, "1.00") == 0);
    CHECK(strcmp(say_number(0.012345).text, "0.0123") == 0);
    CHECK(strcmp(say_number(78949).text, "78,900") == 0);
    CHECK(strcmp(say_seconds(0.0456).text, "45.6 ms") == 0);
    CHECK(strcmp(say_share(0.0034).text, "0.34%") == 0);
}

int main(void) {
    for (size_t i = 0; i < COUNT(samples); i++) check_sample(&samples[i]);
    check_late_start();
    check_wording();
    return 0;
}
