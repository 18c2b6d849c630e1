/* The raster engine's table. raster.h says where to read of the method. */
#include "library/engines/distances.h"
#include "library/engines/neighbors.h"
#include "library/engines/raster/raster.h"
#include "library/engines/seeder.h"
#include "library/engines/soft.h"

const glc_engine_ops glc_unchecked_raster_engine = {
    .name = "raster",
    .id = GLC_ENGINE_RASTER,
    .upload = glc_raster_upload,
    .release = glc_raster_release,
    .nearest = glc_host_nearest,
    .fit = &glc_host_fit_ops,
    .seeder = &glc_host_seeder_ops,
    .distances = &glc_raster_distance_ops,
    .neighbors = &glc_raster_neighbor_ops,
    .soft = &glc_raster_soft_ops,
};
