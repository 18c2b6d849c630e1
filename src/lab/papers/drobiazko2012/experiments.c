/* What is measured: the cells of the paper's grid with K <= N and N d <= 120 million. */
#include "lab/papers/drobiazko2012/drobiazko2012.h"

const rig drobiazko2012_rigs[] = {
    [RIG_COMPUTE] = {"The hybrid's host", GLC_ENGINE_COMPUTE, GLC_PROFILE_MODERN, 0},
    [RIG_HOST] = {"The reference", GLC_ENGINE_CPU, GLC_PROFILE_MODERN, 0},
    {0}};

const quantity drobiazko2012_quantities[] = {[Q_TOTAL] = {"total_seconds", UNIT_SECONDS},
                                             [Q_UPLOAD] = {"upload_seconds", UNIT_SECONDS},
                                             [Q_ASSIGN] = {"assign_seconds", UNIT_SECONDS},
                                             [Q_PASSES] = {"passes", UNIT_COUNT},
                                             [Q_THREADS] = {"threads", UNIT_COUNT},
                                             [Q_TIMED_ROWS] = {"timed_rows", UNIT_COUNT},
                                             [Q_SPEEDUP] = {"speedup", UNIT_NUMBER},
                                             [Q_MODEL] = {"model_seconds", UNIT_SECONDS},
                                             {0}};

/* clang-format off */
#define BOTH(suffix, k) {"Serial" suffix, RIG_HOST, &(const size_t){k}},                           \
                        {"Hybrid" suffix, RIG_COMPUTE, &(const size_t){k}}
#define DIMENSIONS(d) .procedure = &drobiazko2012_race, .setting = &(const size_t){d}
#define GRID_AT(d) .x_label = "Vectors, N", .x_symbol = "N", DIMENSIONS(d),                        \
    .contestants = {BOTH(", K = 2", 2), BOTH(", K = 16", 16), BOTH(", K = 128", 128)}

const experiment drobiazko2012_experiments[] = {
    [D_300] = {"d_300", "d = 300.", GRID_AT(300),
               .full = {.x = {40, 400, 4000, 40000}}, .quick = {.x = {40, 400}}},
    [D_3000] = {"d_3000", "d = 3,000.", GRID_AT(3000),
                .full = {.x = {40, 400, 4000, 40000}}, .quick = {.x = {40, 256}}},
    [D_30000] = {"d_30000", "d = 30,000.", GRID_AT(30000),
                 .full = {.x = {40, 400, 4000}}, .quick = {.x = {40, 128}}},
    [BY_D] = {"by_d", "K = 16.", "Dimensions, d", "d",
              .full = {{300, 3000, 30000}, 400}, .quick = {{10, 100, 1000}, 40},
              DIMENSIONS(0), .contestants = {BOTH("", 16)}},
    [BY_K] = {"by_k", "d = 3,000.", "Clusters, K", "K",
              .full = {{2, 8, 64, 128}, 4000}, .quick = {{2, 16, 128}, 128},
              DIMENSIONS(3000), .contestants = {BOTH("", 0)}},
    {0}};
/* clang-format on */
