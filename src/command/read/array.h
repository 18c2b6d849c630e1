/* Arrays that grow with what has really been read. */
#ifndef GLC_COMMAND_READ_ARRAY_H
#define GLC_COMMAND_READ_ARRAY_H

#include "command/read/message.h"

#include <stdlib.h>

/* Makes room for `count` items. `array` is the address of the pointer to them. */
static inline bool array_reserve(void *array, size_t *capacity, size_t count, size_t item_size,
                                 io_error *error) {
    if (count <= *capacity) return true;
    if (count > SIZE_MAX / 2 / item_size) return io_fail_memory(error);
    const size_t wanted = count > 2 * *capacity ? count : 2 * *capacity;
    void *items = NULL;
    memcpy((void *)&items, array, sizeof items);
    items = realloc(items, wanted * item_size);
    if (!items) return io_fail_memory(error);
    memcpy(array, (void *)&items, sizeof items);
    *capacity = wanted;
    return true;
}

#endif
