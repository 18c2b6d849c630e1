#include "lab/papers/cao2007/evidence.h"

#include "lab/papers/cao2007/cao2007.h"
#include "lab/papers/study.h"

#include <math.h>

/* One point of an experiment. */
typedef struct spot {
    const study *study;
    size_t experiment, point;
} spot;

static spot at_end(const study *s, size_t index) {
    return (spot){s, index, grid_count(study_grid(s, index)) - 1};
}

static const experiment *experiment_of(spot at) {
    return &at.study->paper->experiments[at.experiment];
}

static double median(spot at, size_t who, size_t what) {
    return study_curve(at.study, at.experiment, (curve){who, what})[at.point].median;
}

static sentence seconds(spot at, size_t who, size_t what) {
    return say_seconds(median(at, who, what));
}

static double x_of(spot at) {
    return study_grid(at.study, at.experiment)->x[at.point];
}

static double rows_of(spot at) {
    return (double)grid_rows(study_grid(at.study, at.experiment), at.point);
}

static sentence place(spot at) {
    return study_say_point(at.study, at.experiment, at.point);
}

static const char *name_of(spot at, size_t who) {
    return experiment_of(at)->contestants[who].name;
}

static sentence per_point(spot at, double time) {
    return sentence_of("%s ns", say_number(1e9 * time / rows_of(at)).text);
}

/* Billions of point-center pairs a second, during one part of a pass. */
static sentence pair_rate(spot at, size_t who, size_t part) {
    const batch_setting *setting = experiment_of(at)->setting;
    const double k = setting->k ? setting->k : x_of(at);
    return say_number(1e-9 * rows_of(at) * k / median(at, who, part));
}

sentence explain_total_cost(const study *s, const claim *c) {
    const spot at = at_end(s, c->experiment);
    const double total = median(at, GPU, Q_TOTAL);
    return sentence_of("GPU-K takes %s, which is %s of CPU-K's %s. Reading the file is %s of "
                       "GPU-K's total and %s of CPU-K's; the rest is the clustering of Figure 7.",
                       say_seconds(total).text, say_share(total / median(at, CPU, Q_TOTAL)).text,
                       seconds(at, CPU, Q_TOTAL).text,
                       say_share(median(at, GPU, Q_READ) / total).text,
                       say_share(median(at, CPU, Q_READ) / median(at, CPU, Q_TOTAL)).text);
}

sentence explain_growth(const study *s, const claim *c) {
    const spot end = at_end(s, c->experiment);
    const spot before = {s, c->experiment, end.point > 2 ? end.point - 2 : 0};
    const size_t who = c->a.contestant;
    return sentence_of("A point costs %s at %s, of which reading is %s; and %s at %s, of which "
                       "reading is %s.",
                       per_point(before, median(before, who, Q_TOTAL)).text, place(before).text,
                       per_point(before, median(before, who, Q_READ)).text,
                       per_point(end, median(end, who, Q_TOTAL)).text, place(end).text,
                       per_point(end, median(end, who, Q_READ)).text);
}

static sentence share_of_passes(spot at, size_t part) {
    return say_share(median(at, GPU, part) * median(at, GPU, Q_PASSES) /
                     median(at, GPU, Q_CLUSTERING));
}

sentence explain_clustering_cost(const study *s, const claim *c) {
    const spot at = at_end(s, c->experiment);
    const double time = median(at, GPU, Q_CLUSTERING);
    const double draws = median(at, GPU, Q_DRAW) * median(at, GPU, Q_PASSES);
    return sentence_of(
        "Of GPU-K's %s, the draws (with any swapping of textures) take %s, readback %s, the host's "
        "update %s and the first upload %s. The draws cover %s billion point-center pairs a "
        "second, and CPU-K's passes %s billion. On its draws alone, GPU-K's ratio would be %s×.",
        say_seconds(time).text, share_of_passes(at, Q_DRAW).text,
        share_of_passes(at, Q_READBACK).text, share_of_passes(at, Q_UPDATE).text,
        say_share(median(at, GPU, Q_UPLOAD) / time).text, pair_rate(at, GPU, Q_DRAW).text,
        pair_rate(at, CPU, Q_PASS).text, say_number(median(at, CPU, Q_CLUSTERING) / draws).text);
}

sentence explain_readback(const study *s, const claim *c) {
    const spot at = at_end(s, c->experiment);
    return sentence_of("In one iteration a point costs %s to draw against all centers, %s to read "
                       "back and %s in the host's update.",
                       per_point(at, median(at, GPU, Q_DRAW)).text,
                       per_point(at, median(at, GPU, Q_READBACK)).text,
                       per_point(at, median(at, GPU, Q_UPDATE)).text);
}

static sentence say_rates(spot at) {
    return sentence_of("At %s, GPU-K's passes cover %s billion point-center pairs a second and "
                       "CPU-K's %s billion, and the draws are %s of GPU-K's time.",
                       place(at).text, pair_rate(at, GPU, Q_PASS).text,
                       pair_rate(at, CPU, Q_PASS).text, share_of_passes(at, Q_DRAW).text);
}

sentence explain_rates_by_k(const study *s, const claim *c) {
    return sentence_of("%s %s", say_rates((spot){s, c->experiment, 0}).text,
                       say_rates(at_end(s, c->experiment)).text);
}

static size_t rival_in(const claim *c) {
    return c->a.contestant == GPU ? c->b.contestant : c->a.contestant;
}

/* A claim about every point is decided where the rival does best. */
static spot deciding_spot(const study *s, const claim *c) {
    spot decisive = at_end(s, c->experiment);
    const size_t rival = rival_in(c);
    for (spot at = decisive; c->rule == RULE_STEADY_LEAD && at.point-- > 0;)
        if (median(at, rival, Q_SSQ) * median(decisive, GPU, Q_SSQ) <
            median(decisive, rival, Q_SSQ) * median(at, GPU, Q_SSQ))
            decisive = at;
    return decisive;
}

sentence explain_ssq(const study *s, const claim *c) {
    const spot at = deciding_spot(s, c);
    const size_t rival = rival_in(c);
    const sentence both =
        sentence_of("At %s the SSQ of a point is %.5g for %s and %.5g for STREAM-GPU.",
                    place(at).text, median(at, rival, Q_SSQ) / rows_of(at), name_of(at, rival),
                    median(at, GPU, Q_SSQ) / rows_of(at));
    const synthetic_stream *shape = experiment_of(at)->setting;
    if (!shape)
        return sentence_of("%s Their final fits have %s and %s summaries to work from.", both.text,
                           say_count(median(at, rival, Q_SUMMARIES)).text,
                           say_count(median(at, GPU, Q_SUMMARIES)).text);
    glc_generate_options mixture;
    glc_generate_options_init(&mixture, sizeof mixture);
    return sentence_of("%s The noise alone, about the true means, gives %.5g, so no method can do "
                       "much better than that.",
                       both.text, (double)shape->d * mixture.sigma * mixture.sigma);
}

static double block_of(spot at) {
    return fmin((double)stream_block(&experiment_of(at)->contestants[GPU], x_of(at)), rows_of(at));
}

static sentence say_stream_cost(spot at, size_t who) {
    const double time = median(at, who, Q_CLUSTERING);
    return sentence_of("%s takes %s a point (%s of that after the last point)", name_of(at, who),
                       per_point(at, time).text,
                       say_share(median(at, who, Q_FINAL_FIT) / time).text);
}

sentence explain_stream_time(const study *s, const claim *c) {
    const spot at = at_end(s, c->experiment);
    const size_t rival = rival_in(c);
    const sentence both =
        sentence_of("%s; %s.", say_stream_cost(at, GPU).text, say_stream_cost(at, rival).text);
    if (rival != CPU)
        return sentence_of(
            "%s STREAM-KM, the same algorithm without the GPU, has a lead of %s× here, so that "
            "much is the algorithm's.",
            both.text,
            say_number(median(at, rival, Q_CLUSTERING) / median(at, CPU, Q_CLUSTERING)).text);
    const size_t in_blocks = c->experiment == CLUSTREAM_KDD ? CPU_IN_BLOCKS : CPU;
    const double share = block_of(at) / rows_of(at);
    return sentence_of("%s A block of %s points costs %s with the GPU, and %s when the CPU labels "
                       "it. The rest of the work is the "
                       "same code, so the difference is the upload, the draws and the readback "
                       "against the CPU's distances.",
                       both.text, say_count(block_of(at)).text,
                       say_seconds(median(at, GPU, Q_CLUSTERING) * share).text,
                       say_seconds(median(at, in_blocks, Q_CLUSTERING) * share).text);
}

static sentence say_block_cost(spot at) {
    const double time = median(at, GPU, Q_CLUSTERING);
    return sentence_of("%s points: %s, over %s trips through the GPU.",
                       say_count(block_of(at)).text, per_point(at, time).text,
                       say_count(ceil(rows_of(at) / block_of(at))).text);
}

sentence explain_block_sizes(const study *s, const claim *c) {
    const spot end = at_end(s, c->experiment);
    return sentence_of("The cost of a point in blocks of %s In blocks of %s",
                       say_block_cost((spot){s, c->experiment, 0}).text, say_block_cost(end).text);
}

sentence remark_on_cpu_today(const study *s) {
    const spot at = at_end(s, KMEANS_BY_N);
    return sentence_of(
        "CPU-K at today's best (%s) takes %s at %s, which is %s× GPU-K's time. The verdicts use "
        "the CPU of 2007.",
        s->machine.rigs[RIG_CPU_TODAY].text, seconds(at, CPU_K_TODAY, Q_CLUSTERING).text,
        place(at).text,
        say_number(median(at, CPU_K_TODAY, Q_CLUSTERING) / median(at, GPU, Q_CLUSTERING)).text);
}

sentence remark_on_depth(const study *s) {
    const spot at = at_end(s, KMEANS_BY_N);
    return sentence_of("Of the %s labels read back in the last pass, 24-bit depth changed %s. "
                       "GPU-K's SSQ is %.9g, and CPU-K's %.9g.",
                       say_count(rows_of(at)).text,
                       say_count(median(at, GPU, Q_CHANGED_LABELS)).text, median(at, GPU, Q_SSQ),
                       median(at, CPU, Q_SSQ));
}

sentence remark_on_clustream(const study *s) {
    const spot prefix = at_end(s, CLUSTREAM_PER_POINT);
    const spot at = at_end(s, CLUSTREAM_KDD);
    /* The slope, since so few rows are dwarfed by the start. */
    const spot first = {s, CLUSTREAM_PER_POINT, 0};
    const double start = prefix.point > 0 ? median(first, GPU, Q_CLUSTERING) : 0;
    const double rows = rows_of(prefix) - (prefix.point > 0 ? rows_of(first) : 0);
    const double rejected = (median(prefix, GPU, Q_CLUSTERING) - start) / rows;
    return sentence_of(
        "The design that the paper rejects, a point at a time on the GPU, takes %s more a point, "
        "which "
        "is %s× CluStream-CPU's steady cost. Blocks without a GPU give a ratio of %s× over "
        "CluStream-CPU. "
        "The SSQ about the micro-clusters is %s for CluStream-GPU, %s for the same blocks without "
        "24-bit depth, and %s for CluStream-CPU.",
        say_seconds(rejected).text,
        say_number(rejected * rows_of(at) / median(at, CPU, Q_CLUSTERING)).text,
        say_number(median(at, CPU, Q_CLUSTERING) / median(at, CPU_IN_BLOCKS, Q_CLUSTERING)).text,
        say_number(median(at, GPU, Q_SSQ)).text, say_number(median(at, GPU, Q_EXACT_SSQ)).text,
        say_number(median(at, CPU, Q_SSQ)).text);
}
