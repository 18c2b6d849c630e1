/* Figure 1 is the paper's only one. Figure 2 cuts it another way, and 3 and 4 test its formulas. */
#include "lab/papers/drobiazko2012/drobiazko2012.h"

#include "lab/papers/drobiazko2012/model.h"
#include "lab/papers/study.h"

static void derive(study *s) {
    for (size_t e = 0; s->paper->experiments[e].name; e++)
        for (size_t pair = 0; s->paper->experiments[e].contestants[pair].name; pair += PAIR)
            study_divide(s, e, (curve){pair + HYBRID, Q_SPEEDUP}, (curve){pair + SERIAL, Q_TOTAL},
                         (curve){pair + HYBRID, Q_TOTAL});
    model_derive(s);
}

static sentence explain_parts(const study *s, const claim *c) {
    const size_t e = c->experiment;
    const size_t hybrid = c->a.contestant / PAIR * PAIR + HYBRID;
    const double total = study_last(s, e, (curve){hybrid, Q_TOTAL});
    const double upload = study_last(s, e, (curve){hybrid, Q_UPLOAD});
    const double assign =
        study_last(s, e, (curve){hybrid, Q_ASSIGN}) * study_last(s, e, (curve){hybrid, Q_PASSES});
    return sentence_of("%s Of the hybrid's time, the upload is %s and the assignments are %s; the "
                       "rest is the CPU's sums.",
                       study_explain_times(s, c).text, say_share(upload / total).text,
                       say_share(assign / total).text);
}

/* clang-format off */
#define AHEAD(pair) {(pair) + SERIAL, Q_TOTAL}, {(pair) + HYBRID, Q_TOTAL}
#define MODELED(who) {who, Q_TOTAL}, {who, Q_MODEL}
#define SPEED .gpu_speed = true
#define SPEEDUPS .curves = {{"K = 2", {K_2 + HYBRID, Q_SPEEDUP}},                                  \
    {"K = 16", {K_16 + HYBRID, Q_SPEEDUP}}, {"K = 128", {K_128 + HYBRID, Q_SPEEDUP}}}
#define BESIDE_MODEL(kind) .curves = {                                                             \
    {"K = 2", {K_2 + (kind), Q_TOTAL}}, {"K = 2, model", {K_2 + (kind), Q_MODEL}},                 \
    {"K = 16", {K_16 + (kind), Q_TOTAL}}, {"K = 16, model", {K_16 + (kind), Q_MODEL}},             \
    {"K = 128", {K_128 + (kind), Q_TOTAL}}, {"K = 128, model", {K_128 + (kind), Q_MODEL}}}
#define AT_EACH_D(y, curves) .panels = {{y, "d = 300", D_300, curves},                             \
    {y, "d = 3,000", D_3000, curves}, {y, "d = 30,000", D_30000, curves}}

static const figure figures[] = {
    {"Speed-up over the serial loop", 1, AT_EACH_D("Speed-up", SPEEDUPS),
     .claims = {
        {"The speed-up is at least 2.3× (d = 300, K = 2)", RULE_STEADY_LEAD, D_300, AHEAD(K_2),
         2.3, SPEED, explain_parts},
        {"The speed-up reaches 27.5× (d = 3,000, K = 128)", RULE_LEAD, D_3000, AHEAD(K_128), 27.5,
         SPEED, explain_parts},
        {"The speed-up rises with N (d = 30,000, K = 16)", RULE_GROWING_LEAD, D_30000, AHEAD(K_16),
         SPEED, explain_parts}},
     .assumption = "The paper does not say which cells gave 2.3 and 27.5. We look for them at the "
        "least d and K, and in the cell with the most work."},

    {"Speed-up against d and K", 2,
     .panels = {{"Speed-up", "Against d", BY_D, .curves = {{"Hybrid", {HYBRID, Q_SPEEDUP}}}},
                {"Speed-up", "Against K", BY_K, .curves = {{"Hybrid", {HYBRID, Q_SPEEDUP}}}}},
     .claims = {
        {"The speed-up rises with d", RULE_GROWING_LEAD, BY_D, AHEAD(0), SPEED, explain_parts},
        {"The speed-up rises with K", RULE_GROWING_LEAD, BY_K, AHEAD(0), SPEED, explain_parts}}},

    {"The cost model of the serial loop", 3, AT_EACH_D("Seconds", BESIDE_MODEL(SERIAL)),
     .claims = {
        {"The model gives the serial time (d = 300, K = 2)", RULE_PREDICTS, D_300,
         MODELED(K_2 + SERIAL), .explain = study_explain_times},
        {"The model gives the serial time (d = 30,000, K = 16)", RULE_PREDICTS, D_30000,
         MODELED(K_16 + SERIAL), .explain = study_explain_times}},
     .assumption = "An assignment, s, and an arithmetic operation, a, cost the same. The serial "
        "times are scaled in N, as the model is, so only d and K put it to a test.",
     .remark = model_remark_on_serial},

    {"The cost model of the hybrid", 4, AT_EACH_D("Seconds", BESIDE_MODEL(HYBRID)),
     .claims = {
        {"The model gives the hybrid's time (d = 300, K = 2)", RULE_PREDICTS, D_300,
         MODELED(K_2 + HYBRID), SPEED, explain_parts},
        {"The model gives the hybrid's time (d = 3,000, K = 16)", RULE_PREDICTS, D_3000,
         MODELED(K_16 + HYBRID), SPEED, explain_parts},
        {"The model gives the hybrid's time (d = 30,000, K = 16)", RULE_PREDICTS, D_30000,
         MODELED(K_16 + HYBRID), SPEED, explain_parts}},
     .assumption = "P is the serial assignment's time over the GPU's. The rows are uploaded once, "
        "and a value costs the same in either direction. The model has no fixed costs, takes every "
        "core to be busy at any N, and puts the adding of rows on the GPU, though the paper's "
        "algorithm does that on the CPU.",
     .remark = model_remark_on_hybrid},
    {0}};
/* clang-format on */

static const char *const assumptions[] = {
    "The hybrid is the compute engine with --update cpu: the GPU assigns, and each host thread "
    "adds to sums of its own. Ours are exact, follow only the rows that moved, and are shared by "
    "threads when they would outgrow an eighth of the data.",
    "Of the paper's grid we run K = 2, 16 and 128, where K ≤ N and N × d ≤ 120 million. That "
    "leaves out K = 128 at N = 40, and 40,000 × 30,000, which is 4.8 GB.",
    "A run starts from the first K rows and makes 2 iterations, or 1 in a quick run, and a pass "
    "for "
    "the final labels. The hybrid's time is its upload, assignments and updates. So few iterations "
    "make the upload weigh more than in a run to convergence.",
    "The serial loop runs on one thread. One pass is timed on the first rows, as many as make 8 "
    "million products, and scaled to N and to all passes; the CSV gives their number.",
    "The paper does not describe its data. Ours is uniform noise.",
    "The hybrid must give the cpu engine's result to the bit, and the serial loop its labels but "
    "for near ties. Both chips are today's, so a verdict says whether a claim holds now.",
    NULL};

const paper drobiazko2012 = {
    .name = "drobiazko2012",
    .title = "Drobiazko and Oberemchuk 2012, rerun",
    .citation = "I. P. Drobiazko and V. M. Oberemchuk, “Підвищення продуктивності кластеризації "
                "даних” (Raising the performance of data clustering), Kyiv Polytechnic Institute, "
                "2012.",
    .hardware = "Athlon II X2 265 at 3.3 GHz; GeForce GT 240, with 96 cores",
    .quick_note = "Each fixed d is a thirtieth of the one named.",
    .rigs = drobiazko2012_rigs,
    .quantities = drobiazko2012_quantities,
    .experiments = drobiazko2012_experiments,
    .derive = derive,
    .figures = figures,
    .assumptions = assumptions,
};
