/* What cairo's SVG lacks to share an HTML page with others. */
#ifndef GLC_COMMAND_PLOTS_DRAW_SVG_H
#define GLC_COMMAND_PLOTS_DRAW_SVG_H

#include "command/plots/draw/picture.h"

/* Drops the XML declaration, makes the ids particular to this drawing, and adds a title (or none,
 * for NULL) and the NULL-ended `descriptions`. Fails only for lack of memory. */
bool svg_make_embeddable(picture *svg, const char *title, const char *const *descriptions);

#endif
