/* What is measured. An experiment's rows are its arrivals, and its setting is the window, or 0 if
 * that is swept. */
#include "lab/papers/jiang2014/jiang2014.h"

const rig jiang2014_rigs[] = {
    [RIG_COMPUTE] = {"The GPU's host", GLC_ENGINE_COMPUTE, GLC_PROFILE_MODERN, 0},
    [RIG_HOST] = {"The indexed join", GLC_ENGINE_CPU, GLC_PROFILE_MODERN, 0},
    {0}};

/* clang-format off */
const quantity jiang2014_quantities[] = {
    [Q_TOTAL] = {"total_seconds", UNIT_SECONDS},
    [Q_TRANSFER] = {"transfer_seconds", UNIT_SECONDS},
    [Q_KERNEL] = {"kernel_seconds", UNIT_SECONDS},
    [Q_TIMED_ARRIVALS] = {"timed_arrivals", UNIT_COUNT},
    [Q_RESULTS] = {"timed_results", UNIT_COUNT},
    [Q_SPEEDUP] = {"speedup", UNIT_NUMBER},
    [Q_PRINTED_TRANSFER] = {"paper_transfer_seconds", UNIT_SECONDS},
    [Q_PRINTED_KERNEL] = {"paper_kernel_seconds", UNIT_SECONDS},
    {0}};

#define RACE(window) .procedure = &jiang2014_race, .setting = &(const size_t){window},             \
    .contestants = {                                                                               \
    [SERIAL] = {"Serial", RIG_HOST, &(const means){BY_LOOP}},                                      \
    [ONE_AT_A_TIME] = {"The paper's design, scaled", RIG_COMPUTE, &(const means){BY_SHADER}},      \
    [BATCHED] = {"glcluster, batched", RIG_COMPUTE, &(const means){BY_LIBRARY}},                   \
    [INDEXED] = {"glcluster, CPU index", RIG_HOST, &(const means){BY_LIBRARY}}}

const experiment jiang2014_experiments[] = {
    [BY_ARRIVALS] = {
        "by_arrivals", "Query 2 with w = 1,000.", "Arrivals, N", "N",
        .full = {.x = {1e3, 1e4, 1e5, 1e6}}, .quick = {.x = {100, 1e3, 1e4}}, RACE(1000)},
    [BY_WINDOW] = {
        "by_window", "Query 2; N is the number of arrivals.", "Window, w", "w",
        .full = {{200, 300, 400, 500, 600, 700, 800, 900, 1000}, 10000},
        .quick = {{200, 500, 1000}, 1000}, RACE(0)},
    {0}};
/* clang-format on */
