/* Watching the raster engine label its points, for `glcluster explain`. An observer is called
 * between the engine's GL calls. It may query and read, and must change nothing that draws use. */
#ifndef GLC_ENGINES_RASTER_OBSERVER_H
#define GLC_ENGINES_RASTER_OBSERVER_H

#include "library/engines/shared/sweeps.h"
#include "library/gl/gl.h"

typedef enum glc_raster_moment {
    GLC_RASTER_SWEEP,       /* an assignment begins: `sweep` */
    GLC_RASTER_CLEARED,     /* depth and stencil are ready for the first center: `scale` */
    GLC_RASTER_BEFORE_DRAW, /* of one quad, with its target bound: `pass` */
    GLC_RASTER_AFTER_DRAW,  /* likewise */
    GLC_RASTER_READ_BACK,   /* the stencil is in the engine's `stencil`: `type` */
    GLC_RASTER_LABELED      /* the tile's result is in the engine's `labels` */
} glc_raster_moment;

typedef struct glc_raster_event {
    glc_raster_moment moment;
    const glc_sweep *sweep;
    float scale;
    size_t pass;
    GLenum type;
} glc_raster_event;

/* Set a glc_raster's `observer` to start, and zero it to stop. The draws of seeding and of the
 * scores are heard too, but have no SWEEP before them. */
typedef struct glc_raster_observer {
    void (*hear)(void *user, const glc_raster_event *event);
    void *user;
} glc_raster_observer;

static inline void glc_raster_tell(const glc_raster_observer *observer, glc_raster_event event) {
    if (observer->hear) observer->hear(observer->user, &event);
}

#endif
