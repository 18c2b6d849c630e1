/* Figures 6 to 15. The claims are those of the paper's prose, in our words. */
#include "lab/papers/cao2007/cao2007.h"

#include "lab/papers/cao2007/evidence.h"

/* clang-format off */
#define SLOWER(rival) {rival, Q_CLUSTERING}, {GPU, Q_CLUSTERING}
#define WORSE(loser, winner) {loser, Q_SSQ}, {winner, Q_SSQ}
#define SPEED .gpu_speed = true

static const figure figures[] = {
    {"Total cost", 6,
     .panels = {{"Seconds", "Reading and clustering", KMEANS_BY_N, .quantity = Q_TOTAL}},
     .claims = {
        {"GPU-K's total cost is about 60% of CPU-K's: a lead of 1.67×", RULE_LEAD, KMEANS_BY_N,
         {CPU, Q_TOTAL}, {GPU, Q_TOTAL}, 1 / 0.6, SPEED, explain_total_cost},
        {"GPU-K's total cost is linear in N", RULE_LINEAR, KMEANS_BY_N,
         {GPU, Q_TOTAL}, SPEED, explain_growth},
        {"CPU-K's total cost is linear in N", RULE_LINEAR, KMEANS_BY_N,
         {CPU, Q_TOTAL}, .explain = explain_growth}},
     .assumption = "The paper's captions and prose swap Figures 6 and 7; we follow the captions. "
        "It names no data, d or K for Figures 6 to 8, and at most 20 iterations. Each run reads "
        "its rows from a file of bare float32 values, which the system may hold in its cache."},

    {"Clustering cost", 7,
     .panels = {{"Seconds", "Upload and iterations", KMEANS_BY_N, .quantity = Q_CLUSTERING}},
     .claims = {
        {"GPU-K clusters about 4× as fast as CPU-K", RULE_LEAD, KMEANS_BY_N,
         SLOWER(CPU), 4, SPEED, explain_clustering_cost}},
     .assumption = "All start from the first K rows and make the same number of passes: one for "
        "each iteration, and one for the final labels. The upload counts as clustering.",
     .remark = remark_on_cpu_today},

    {"Reading the labels back", 8,
     .panels = {{"Seconds", "One iteration of GPU-K", KMEANS_BY_N,
                 .curves = {{"Iteration", {GPU, Q_PASS}}, {"Readback", {GPU, Q_READBACK}},
                            {"Draws", {GPU, Q_DRAW}}, {"Host update", {GPU, Q_UPDATE}}}}},
     .claims = {
        {"Readback grows with N, but is small beside an iteration", RULE_GROWING_SMALL,
         KMEANS_BY_N, {GPU, Q_READBACK}, {GPU, Q_PASS}, SPEED, explain_readback}},
     .assumption = "The draws have finished before the readback's clock starts.",
     .remark = remark_on_depth},

    {"Clustering cost against K", 9,
     .panels = {{"Seconds", "Upload and iterations", KMEANS_BY_K, .quantity = Q_CLUSTERING}},
     .claims = {
        {"GPU-K's lead over CPU-K widens with K", RULE_GROWING_LEAD, KMEANS_BY_K,
         SLOWER(CPU), SPEED, explain_rates_by_k}},
     .assumption = "K covers the paper's range for synthetic data. N and d are ours."},

    {"Quality on a synthetic stream", 10,
     .panels = {{"SSQ", "Sum of squared distances", STREAM_SYNTHETIC, .quantity = Q_SSQ}},
     .claims = {
        {"STREAM-GPU has the same SSQ as STREAM-KM", RULE_SAME, STREAM_SYNTHETIC,
         WORSE(GPU, CPU), .explain = explain_ssq},
        {"STREAM-GPU's SSQ is 200% better than BIRCH-KM's: 3×", RULE_LEAD, STREAM_SYNTHETIC,
         WORSE(BIRCH_KM, GPU), 3, .explain = explain_ssq},
        {"STREAM-LS's SSQ is nearly 20% better than STREAM-GPU's: 1.2×", RULE_LEAD,
         STREAM_SYNTHETIC, WORSE(GPU, STREAM_LS), 1.2, .explain = explain_ssq}},
     .assumption = "“p% better” means that the other's SSQ is 1 + p/100 times as large. "
        "STREAM-LS's 20% of “performance” is its SSQ. Where SSQs are equal, the markers nest."},

    {"Speed on a synthetic stream", 11,
     .panels = {{"Seconds", "Time to K clusters", STREAM_SYNTHETIC, .quantity = Q_CLUSTERING}},
     .claims = {
        {"STREAM-GPU is about 7× as fast as STREAM-KM", RULE_LEAD, STREAM_SYNTHETIC,
         SLOWER(CPU), 7, SPEED, explain_stream_time},
        {"STREAM-GPU is about 1.2× as fast as BIRCH-KM", RULE_LEAD, STREAM_SYNTHETIC,
         SLOWER(BIRCH_KM), 1.2, SPEED, explain_stream_time},
        {"STREAM-GPU is up to 15× as fast as STREAM-LS", RULE_LEAD, STREAM_SYNTHETIC,
         SLOWER(STREAM_LS), 15, SPEED, explain_stream_time}},
     .assumption = "The paper gives no chunk size. We reduce each chunk to 2K centers, weighted by "
        "their points, with k-means++ and two iterations."},

    {"Quality on KDD Cup 1999", 12,
     .panels = {{"SSQ", "Sum of squared distances", STREAM_KDD, .quantity = Q_SSQ}},
     .claims = {
        {"STREAM-LS mostly has the same SSQ as STREAM-GPU", RULE_MOSTLY_SAME, STREAM_KDD,
         WORSE(GPU, STREAM_LS), .explain = explain_ssq},
        {"STREAM-GPU's SSQ is 20% to 800% better than BIRCH-KM's: 1.2× to 9×", RULE_STEADY_LEAD,
         STREAM_KDD, WORSE(BIRCH_KM, GPU), 1.2, .explain = explain_ssq}},
     .assumption = "The paper names no columns, scaling, sweep or K. We keep K = 5."},

    {"Speed on KDD Cup 1999", 13,
     .panels = {{"Seconds", "Time to K clusters", STREAM_KDD, .quantity = Q_CLUSTERING}},
     .claims = {
        {"STREAM-GPU is about 15× as fast as STREAM-LS", RULE_LEAD, STREAM_KDD,
         SLOWER(STREAM_LS), 15, SPEED, explain_stream_time},
        {"STREAM-GPU is about 1.2× as fast as BIRCH-KM", RULE_LEAD, STREAM_KDD,
         SLOWER(BIRCH_KM), 1.2, SPEED, explain_stream_time}},
     .assumption = "The same runs as in Figure 12."},

    {"CluStream's online phase", 14,
     .panels = {{"Seconds", "In blocks", CLUSTREAM_KDD, .quantity = Q_CLUSTERING},
                {"Seconds", "A point at a time", CLUSTREAM_PER_POINT, .quantity = Q_CLUSTERING}},
     .claims = {
        {"CluStream-GPU is 3× as fast as CluStream-CPU", RULE_LEAD, CLUSTREAM_KDD,
         SLOWER(CPU), 3, SPEED, explain_stream_time}},
     .assumption = "CluStream-CPU is the original algorithm, which takes a point at a time. No "
        "micro-cluster is deleted for its age: room is made by merging.",
     .remark = remark_on_clustream},

    {"CluStream-GPU against the block size", 15,
     .panels = {{"Seconds", "KDD Cup 1999", BLOCKS_KDD, Q_CLUSTERING, .linear = true},
                {"Seconds", "Evolving stream", BLOCKS_EVOLVING, Q_CLUSTERING, .linear = true}},
     .claims = {
        {"On KDD, time falls until blocks of 4,096, then rises", RULE_MINIMUM, BLOCKS_KDD,
         {GPU, Q_CLUSTERING}, .expected = 4096, SPEED, explain_block_sizes},
        {"On an evolving stream, time falls until blocks of 4,096, then rises", RULE_MINIMUM,
         BLOCKS_EVOLVING, {GPU, Q_CLUSTERING}, .expected = 4096, SPEED, explain_block_sizes}},
     .assumption = "The paper names no block size but 4,096, so the others are ours."},
    {0}};
/* clang-format on */

static const char *const assumptions[] = {
    "Every GPU curve comes from the raster engine under the 2007 profile: ARB fragment programs, a "
    "PBuffer, 8 texture units, 24-bit depth, byte readback and 256 MB of textures, with two host "
    "threads.",
    "Verdicts compare it with this machine's processor held to 2007's means: four-wide SIMD on two "
    "threads. BIRCH's tree, LOCAL SEARCH's search and CluStream's upkeep are serial, and use one. "
    "Both chips are today's, so a verdict says whether a claim holds now, and not whether it held "
    "then.",
    "A bar spans five runs in a row. The same job in another figure, minutes later, can differ by "
    "more than that on a shared machine.",
    "A ratio such as 2× is the rival's time, or SSQ, over that of the claimed winner. Below 1, the "
    "claimed winner loses.",
    "Gaussian clusters have means drawn evenly from the unit cube, and σ = 0.1. The paper gives "
    "neither.",
    "Of KDD Cup 1999 we use the 34 continuous columns, each brought to mean 0 and variance 1, in "
    "the file's order.",
    "SSQ is summed over all rows, in double precision, to the nearest of the returned centers.",
    "Streams are fed from memory. STREAM-GPU, STREAM-KM, STREAM-LS and BIRCH-KM all end with the "
    "same weighted k-means of their summaries, restarted ten times and then mended by up to 16 "
    "swaps of a center, which is part of their time and their SSQ. BIRCH raises its threshold only "
    "as far as its bound of 4,096 subclusters demands.",
    NULL};

const paper cao2007 = {
    .name = "cao2007",
    .title = "Cao and Zhou 2007, rerun",
    .citation = "Cao F. and Zhou A.-Y., “Fast clustering of data streams using graphics "
                "processors”, Journal of Software 18(2), 2007, 291–302.",
    .hardware = "Pentium 4 at 3.4 GHz; GeForce 6800 GT with 256 MB, on AGP 8X",
    .data_name = "KDD Cup 1999",
    .load = cao2007_load_kdd,
    .rigs = cao2007_rigs,
    .quantities = cao2007_quantities,
    .experiments = cao2007_experiments,
    .figures = figures,
    .assumptions = assumptions,
};
