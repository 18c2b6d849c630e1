/* What is measured. The thesis's base case is N = 4,096, d = 2,048 and K = 128. */
#include "lab/papers/geduldig2014/geduldig2014.h"

const rig geduldig2014_rigs[] = {
    [RIG_COMPUTE] = {"The GPU's host", GLC_ENGINE_COMPUTE, GLC_PROFILE_MODERN, 0},
    [RIG_HOST] = {"The library's reference", GLC_ENGINE_CPU, GLC_PROFILE_MODERN, 0},
    {0}};

const quantity geduldig2014_quantities[] = {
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

/* clang-format off */
#define SHADERS(name, layout, strategy)                                                            \
    {name, RIG_COMPUTE, &(const entrant){BY_SHADERS, .design = {layout, strategy}}}
#define GLCLUSTER(name, where) {name, RIG_COMPUTE, &(const entrant){BY_LIBRARY, .update = (where)}}
#define LOOP_AND_THESIS                                                                            \
    [SEQUENTIAL] = {"Sequential", RIG_HOST, &(const entrant){.means = BY_LOOP}},                   \
    [THESIS] = SHADERS("The thesis's design", DIMENSION_MAJOR, ON_HOST)
#define SHAPE(...) .procedure = &geduldig2014_race, .setting = &(const corpus_shape){__VA_ARGS__}

const experiment geduldig2014_experiments[] = {
    [STRATEGIES] = {
        "strategies", "K = 128, or 4 in a quick run; dimension-major unless named otherwise.",
        "Dimensions, d", "d",
        .full = {{1024, 2048, 4096}, 1024}, .quick = {{1024, 2048}, 32}, SHAPE(0, 128, 0, 4),
        .contestants = {
            [ON_HOST] = SHADERS("On the CPU", DIMENSION_MAJOR, ON_HOST),
            [PER_DOCUMENT] = SHADERS("Per document", DIMENSION_MAJOR, PER_DOCUMENT),
            [PER_CENTER] = SHADERS("Per center", DIMENSION_MAJOR, PER_CENTER),
            [PER_DIMENSION] = SHADERS("Per dimension", DIMENSION_MAJOR, PER_DIMENSION),
            [PER_DIMENSION_ROW_MAJOR] =
                SHADERS("Per dimension, row-major", ROW_MAJOR, PER_DIMENSION)}},
    [LAYOUTS] = {
        "layouts", "d = 2,048 and K = 128, or 64 and 8 in a quick run.", "Documents, N", "N",
        .full = {.x = {1024, 4096, 16384}}, .quick = {.x = {256, 1024}}, SHAPE(2048, 128, 64, 8),
        .contestants = {[ROW_MAJOR] = SHADERS("Row-major", ROW_MAJOR, ON_HOST),
                        [DIMENSION_MAJOR] = SHADERS("Dimension-major", DIMENSION_MAJOR, ON_HOST)}},
    [BY_D] = {
        "by_d", "K = 128, or 8 in a quick run.", "Dimensions, d", "d",
        .full = {{512, 2048, 4096, 16384}, 4096}, .quick = {{64, 128, 256}, 256},
        SHAPE(0, 128, 0, 8), .contestants = {LOOP_AND_THESIS}},
    [BY_K] = {
        "by_k", "d = 2,048, or 64 in a quick run.", "Clusters, K", "K",
        .full = {{8, 32, 128, 256}, 4096}, .quick = {{4, 16, 64}, 256},
        SHAPE(2048, 0, 64, 0), .contestants = {LOOP_AND_THESIS}},
    [BY_N] = {
        "by_n", "d = 2,048 and K = 128, as in Table 4.4, or 64 and 8 in a quick run.",
        "Documents, N", "N",
        .full = {.x = {128, 256, 512, 1024, 2048, 4096, 8192, 16384}},
        .quick = {.x = {128, 512, 1024}}, SHAPE(2048, 128, 64, 8),
        .contestants = {LOOP_AND_THESIS,
                        [LIBRARY_HYBRID] = GLCLUSTER("glcluster --update cpu", GLC_UPDATE_CPU),
                        [LIBRARY] = GLCLUSTER("glcluster", GLC_UPDATE_ENGINE)}},
    {0}};
/* clang-format on */
