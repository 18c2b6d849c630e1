#include "library/engines/other.h"

#include "library/engines/cover.h"
#include "library/engines/recheck/recheck.h"

const glc_other_ops glc_cpu_other_ops = {.cover = &glc_host_cover_ops};

const glc_other_ops glc_raster_other_ops = {.cover = &glc_host_cover_ops,
                                            .screen = &glc_raster_screen_ops};

const glc_other_ops glc_compute_other_ops = {.cover = &glc_compute_cover_ops,
                                             .screen = &glc_compute_screen_ops};

const glc_other_ops glc_sparse_other_ops = {.cover = &glc_host_cover_ops};

const glc_other_ops glc_rechecked_raster_other_ops = {.cover = &glc_rechecked_cover_ops,
                                                      .screen = &glc_rechecked_screen_ops};

const glc_other_ops glc_rechecked_compute_other_ops = {.cover = &glc_rechecked_cover_ops,
                                                       .screen = &glc_rechecked_screen_ops};
