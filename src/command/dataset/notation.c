#include "command/dataset/notation.h"

#include "library/os/command/process.h"

#include <stdio.h>

bool notation_to_note(notation written, char **note, io_error *error) {
    *note = NULL;
    if (!written.marks.decimal && written.coding.length == 0 && !written.na) return true;
    size_t size = 0;
    FILE *to = os_memory_open(note, &size);
    if (!to) return io_fail(error, "out of memory");
    if (written.marks.decimal) fprintf(to, "decimal=%c\n", written.marks.decimal);
    if (written.marks.thousands) fprintf(to, "thousands=%c\n", written.marks.thousands);
    fwrite(written.coding.text, 1, written.coding.length, to);
    if (written.na) fprintf(to, "na=%s", written.na);
    return (os_memory_close(to) && *note) || io_fail(error, "out of memory");
}

static bool take_key(span *rest, const char *key) {
    if (!span_starts(*rest, key)) return false;
    *rest = span_after(*rest, strlen(key));
    return true;
}

static char take_mark(span *rest, const char *key) {
    if (!take_key(rest, key) || rest->length < 2 || rest->text[1] != '\n') return '\0';
    const char mark = rest->text[0];
    *rest = span_after(*rest, 2);
    return mark;
}

notation notation_from_note(const char *note) {
    span rest = span_of(note ? note : "");
    notation written = {0};
    written.marks.decimal = take_mark(&rest, "decimal=");
    written.marks.thousands = take_mark(&rest, "thousands=");
    const char *first = rest.text;
    while ((span_starts(rest, CODING_CATEGORY) || span_starts(rest, CODING_VALUE)) &&
           span_has(rest, '\n'))
        rest = span_between(strchr(rest.text, '\n') + 1, span_end(rest));
    written.coding = span_between(first, rest.text);
    if (take_key(&rest, "na=")) written.na = rest.text;
    return written;
}
