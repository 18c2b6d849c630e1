#include "command/read/classes.h"

#include "command/base/unicode.h"
#include "command/read/cell/number.h"
#include "command/read/message.h"

#include <math.h>

bool classes_identify(dictionary *classes, const reading *job, span cell, int32_t *id,
                      io_error *error) {
    *id = -1;
    double value = 0;
    const bool is_number = number_parse(cell, job->decimal, 0, &value);
    if (is_number ? is_missing_number(&job->missing, value) : is_missing_word(&job->missing, cell))
        return true;

    /* A number's key is a NUL and its bits. Long identifiers that round alike must stay apart. */
    char bits[1 + sizeof value] = {0};
    if (value != 0) memcpy(bits + 1, &value, sizeof value);
    const bool by_value = is_number && fabs(value) < NUMBER_EXACT_INTEGERS;
    const size_t known = classes->count;
    if (!dictionary_add(classes, by_value ? (span){bits, sizeof bits} : cell, cell, id, error))
        return false;
    return classes->count == known || unicode_is_valid(cell) ||
           io_fail(error,
                   "%s: the class '%s' is not UTF-8 text; name the file's encoding, as in "
                   "--encoding windows-1252",
                   job->file, excerpt(cell).text);
}
