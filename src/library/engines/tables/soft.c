#include "library/engines/soft.h"

#include "library/engines/blocks/feed.h"
#include "library/engines/fuzzy.h"
#include "library/engines/mixer.h"
#include "library/engines/ranks/soft.h"
#include "library/engines/recheck/recheck.h"

const glc_soft_ops glc_cpu_soft_ops = {.fuzzy = &glc_cpu_fuzzy_ops, .mixer = &glc_cpu_mixer_ops};

const glc_soft_ops glc_raster_soft_ops = {.fuzzy = &glc_raster_fuzzy_ops,
                                          .mixer = &glc_raster_mixer_ops};

const glc_soft_ops glc_compute_soft_ops = {.fuzzy = &glc_compute_fuzzy_ops,
                                           .mixer = &glc_compute_mixer_ops};

const glc_soft_ops glc_blocks_soft_ops = {.fuzzy = &glc_blocks_fuzzy_ops,
                                          .mixer = &glc_blocks_mixer_ops};

const glc_soft_ops glc_ranks_soft_ops = {.fuzzy = &glc_ranks_fuzzy_ops,
                                         .mixer = &glc_ranks_mixer_ops};

const glc_soft_ops glc_rechecked_raster_soft_ops = {.fuzzy = &glc_rechecked_fuzzy_ops,
                                                    .mixer = &glc_rechecked_mixer_ops};

const glc_soft_ops glc_rechecked_compute_soft_ops = {.fuzzy = &glc_rechecked_fuzzy_ops,
                                                     .mixer = &glc_rechecked_mixer_ops};
