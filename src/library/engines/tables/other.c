#include "library/engines/other.h"

const glc_other_ops glc_cpu_other_ops, glc_raster_other_ops, glc_compute_other_ops,
    glc_sparse_other_ops, glc_rechecked_raster_other_ops, glc_rechecked_compute_other_ops;
