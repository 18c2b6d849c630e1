/* Text that is no category, however few its values. */
#ifndef GLC_COMMAND_READ_CATEGORIES_LOOKS_H
#define GLC_COMMAND_READ_CATEGORIES_LOOKS_H

#include "command/base/span.h"

/* Of a tidy value. */
bool looks_like_date(span text);
bool looks_like_sentence(span text);

/* Of a column's name. */
bool heads_names(span name);
bool heads_free_text(span name);
bool heads_classes(span name);

#endif
