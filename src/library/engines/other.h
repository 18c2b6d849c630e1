#ifndef GLC_ENGINES_OTHER_H
#define GLC_ENGINES_OTHER_H

typedef struct glc_other_ops {
    int unused;
} glc_other_ops;

extern const glc_other_ops glc_cpu_other_ops, glc_raster_other_ops, glc_compute_other_ops,
    glc_sparse_other_ops, glc_rechecked_raster_other_ops, glc_rechecked_compute_other_ops;

#endif
