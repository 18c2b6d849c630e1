/* Figures 3 to 6 are the thesis's 4.3 to 4.6. The first two measure what it only argues. */
#include "lab/papers/geduldig2014/geduldig2014.h"

#include "lab/papers/study.h"

/* Table 4.4, in seconds. It prints 10.1 for the GPU at N = 8,192, beside 50 iterations of 0.4. */
static const struct {
    double n, total[2], iteration[2]; /* SEQUENTIAL, then THESIS */
} printed[] = {{128, {2.78, 3.25}, {0.06, 0.07}},  {256, {5.5, 3.28}, {0.11, 0.07}},
               {512, {10.98, 3.4}, {0.22, 0.07}},  {1024, {21.94, 3.73}, {0.44, 0.07}},
               {2048, {43.91, 5.13}, {0.88, 0.1}}, {4096, {87.76, 10}, {1.76, 0.2}},
               {8192, {174.78, 20.1}, {3.5, 0.4}}, {16384, {349.4, 41.57}, {6.99, 0.83}}};

static void derive(study *s) {
    for (size_t e = BY_D; e <= BY_N; e++)
        for (size_t who = THESIS; s->paper->experiments[e].contestants[who].name; who++)
            study_divide(s, e, (curve){who, Q_SPEEDUP}, (curve){SEQUENTIAL, Q_TOTAL},
                         (curve){who, Q_TOTAL});
    for (size_t row = 0; row < sizeof printed / sizeof *printed; row++) {
        const double n = printed[row].n;
        const double *total = printed[row].total;
        for (size_t who = SEQUENTIAL; who <= THESIS; who++) {
            study_set_at(s, BY_N, (curve){who, Q_PRINTED_TOTAL}, n, total[who]);
            study_set_at(s, BY_N, (curve){who, Q_PRINTED_ITERATION}, n,
                         printed[row].iteration[who]);
        }
        study_set_at(s, BY_N, (curve){THESIS, Q_PRINTED_SPEEDUP}, n,
                     total[SEQUENTIAL] / total[THESIS]);
    }
}

static sentence explain_parts(const study *s, const claim *c) {
    const size_t e = c->experiment;
    return sentence_of("At %s the GPU assigns in %s and the CPU updates in %s, after an upload of "
                       "%s. A sequential iteration takes %s.",
                       study_say_point(s, e, study_points(s, e) - 1).text,
                       say_seconds(study_last(s, e, (curve){THESIS, Q_ASSIGN})).text,
                       say_seconds(study_last(s, e, (curve){THESIS, Q_UPDATE})).text,
                       say_seconds(study_last(s, e, (curve){THESIS, Q_UPLOAD})).text,
                       say_seconds(study_last(s, e, (curve){SEQUENTIAL, Q_ITERATION})).text);
}

static const rig rigs[] = {
    [RIG_COMPUTE] = {"The GPU's host", GLC_ENGINE_COMPUTE, GLC_PROFILE_MODERN, 0},
    [RIG_HOST] = {"The library's reference", GLC_ENGINE_CPU, GLC_PROFILE_MODERN, 0},
    {0}};

/* clang-format off */
static const quantity quantities[] = {
    [Q_TOTAL] = {"total_seconds", UNIT_SECONDS},
    [Q_UPLOAD] = {"upload_seconds", UNIT_SECONDS},
    [Q_ITERATION] = {"iteration_seconds", UNIT_SECONDS},
    [Q_ASSIGN] = {"assign_seconds", UNIT_SECONDS},
    [Q_UPDATE] = {"update_seconds", UNIT_SECONDS},
    [Q_TIMED_ROWS] = {"timed_rows", UNIT_COUNT},
    [Q_SPEEDUP] = {"speedup", UNIT_NUMBER},
    [Q_PRINTED_TOTAL] = {"thesis_total_seconds", UNIT_SECONDS},
    [Q_PRINTED_ITERATION] = {"thesis_iteration_seconds", UNIT_SECONDS},
    [Q_PRINTED_SPEEDUP] = {"thesis_speedup", UNIT_NUMBER},
    {0}};

#define AHEAD {SEQUENTIAL, Q_TOTAL}, {THESIS, Q_TOTAL}
#define CPU_BEATS(rival) RULE_WINS, STRATEGIES, {rival, Q_UPDATE}, {ON_HOST, Q_UPDATE}
#define SPEED .gpu_speed = true
#define BESIDE_THE_TABLE(ours, theirs) .curves = {                                                 \
    {"CPU, here", {SEQUENTIAL, ours}}, {"GPU, here", {THESIS, ours}},                              \
    {"CPU, 2014", {SEQUENTIAL, theirs}}, {"GPU, 2014", {THESIS, theirs}},                          \
    {"glcluster --update cpu", {LIBRARY_HYBRID, ours}}, {"glcluster", {LIBRARY, ours}}}

static const figure figures[] = {
    {"Update strategies (section 4.1.3)", 1,
     .panels = {{"Seconds", "One update", STRATEGIES, .quantity = Q_UPDATE}},
     .claims = {
        {"From d = 1,000, the sequential update beats an invocation per document",
         CPU_BEATS(PER_DOCUMENT), SPEED, study_explain_times},
        {"From d = 1,000, the sequential update beats an invocation per center",
         CPU_BEATS(PER_CENTER), SPEED, study_explain_times},
        {"From d = 1,000, the sequential update beats an invocation per dimension",
         CPU_BEATS(PER_DIMENSION), SPEED, study_explain_times},
        {"An invocation per dimension is slower in the dimension-major layout", RULE_WINS,
         STRATEGIES, {PER_DIMENSION, Q_UPDATE}, {PER_DIMENSION_ROW_MAJOR, Q_UPDATE}, SPEED,
         study_explain_times}},
     .assumption = "The thesis gives no sizes or times here. The CPU's update includes reading "
        "the labels and sending the centers. All five end with the same labels and centers."},

    {"Layouts (Tables 4.1 and 4.2)", 2,
     .panels = {{"Seconds", "One assignment", LAYOUTS, .quantity = Q_ASSIGN}},
     .claims = {
        {"Assignment is faster in the dimension-major layout", RULE_WINS, LAYOUTS,
         {ROW_MAJOR, Q_ASSIGN}, {DIMENSION_MAJOR, Q_ASSIGN}, SPEED, study_explain_times}},
     .assumption = "Both layouts are ready on the host before the clock starts."},

    {"Time against d (Figure 4.3)", 3,
     .panels = {{"Seconds", "50 iterations", BY_D, .quantity = Q_TOTAL}},
     .claims = {
        {"The GPU is over 8× as fast at every d", RULE_STEADY_LEAD, BY_D, AHEAD, 8, SPEED,
         explain_parts}}},

    {"Speed-up against d (Figure 4.4)", 4,
     .panels = {{"Speed-up", "Over the sequential loop", BY_D,
                 .curves = {{"The thesis's design", {THESIS, Q_SPEEDUP}}}, .linear = true}},
     .claims = {
        {"The speed-up is nearly constant in d", RULE_FLAT, BY_D, {THESIS, Q_SPEEDUP},
         .expected = 16384, SPEED, explain_parts}}},

    {"Speed-up against K (Figure 4.5)", 5,
     .panels = {{"Seconds", "50 iterations", BY_K, .quantity = Q_TOTAL},
                {"Speed-up", "Over the sequential loop", BY_K,
                 .curves = {{"The thesis's design", {THESIS, Q_SPEEDUP}}}, .linear = true}},
     .claims = {
        {"The GPU is over 8× as fast at every K", RULE_STEADY_LEAD, BY_K, AHEAD, 8, SPEED,
         explain_parts}},
     .assumption = "The range of K is ours."},

    {"Time against N (Table 4.4 and Figure 4.6)", 6,
     .panels = {{"Seconds", "50 iterations", BY_N, BESIDE_THE_TABLE(Q_TOTAL, Q_PRINTED_TOTAL)},
                {"Seconds", "One iteration", BY_N,
                 BESIDE_THE_TABLE(Q_ITERATION, Q_PRINTED_ITERATION)},
                {"Speed-up", "Over the sequential loop", BY_N,
                 .curves = {{"GPU, here", {THESIS, Q_SPEEDUP}},
                            {"GPU, 2014", {THESIS, Q_PRINTED_SPEEDUP}}}}},
     .claims = {
        {"The GPU's iteration time is flat up to N = 1,024", RULE_FLAT, BY_N,
         {THESIS, Q_ITERATION}, .expected = 1024, SPEED, explain_parts},
        {"The GPU is faster at every N", RULE_WINS, BY_N, AHEAD, SPEED, explain_parts},
        {"The GPU's lead grows with N", RULE_GROWING_LEAD, BY_N, AHEAD, SPEED, explain_parts}},
     .assumption = "Table 4.4 names no unit, and we read seconds. Its 10.1 at N = 8,192 is taken "
        "as 20.1, which is 50 times its 0.4. By its own figures the GPU loses at N = 128. The "
        "glcluster curves are cosine k-means on the compute engine, without reading the rows in; "
        "their first iterations cost the most, so scaling those to 50 overstates their time."},
    {0}};
/* clang-format on */

static const char *const assumptions[] = {
    "The thesis's design is an invocation per document over dimension-major vectors, with a "
    "sequential update on the CPU. We run it as OpenGL compute shaders, not OpenCL.",
    "A GPU run makes 2 iterations. “50 iterations” is its upload plus 50 times their mean. "
    "Opening the device and compiling shaders are left out, though the thesis counts its setup.",
    "The sequential loop runs on one thread and makes one iteration. Its assignment is timed on "
    "the first documents, as many as make 8 million products, and scaled to N; the CSV gives their "
    "number. Its update is timed in full.",
    "The thesis does not describe its vectors. Ours are term counts from 0 to 7, on 64 topics. "
    "Sums of whole numbers are exact, so every strategy and layout must give the reference's "
    "labels and centers to the bit. Runs start from the first K documents.",
    "A center is the sum of its documents, since a cosine ignores length. Cosines are compared "
    "without roots or quotients, on the GPU and on the CPU alike.",
    "A ratio such as 2× is the rival's time over that of the claimed winner. Below 1, the claimed "
    "winner loses. Both chips are today's, so a verdict says whether a claim holds now.",
    NULL};

const paper geduldig2014 = {
    .name = "geduldig2014",
    .title = "Geduldig 2014, rerun",
    .citation = "A. T. Geduldig, “Parallelisierung des k-Means-Algorithmus zum Clustern von "
                "Dokumenten”, bachelor's thesis, Universität zu Köln, 2014.",
    .hardware = "Core Duo E6750 at 2.66 GHz; GeForce GT 630 with 2 GB",
    .rigs = rigs,
    .quantities = quantities,
    .experiments = geduldig2014_experiments,
    .derive = derive,
    .figures = figures,
    .assumptions = assumptions,
};
