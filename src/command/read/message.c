#include "command/read/message.h"

#include "command/base/unicode.h"

#include <stdarg.h>
#include <stdio.h>

phrase excerpt(span text) {
    enum { LONGEST = 48 };
    phrase result = {{0}};
    const size_t length = unicode_prefix(text, LONGEST).length;
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)text.text[i];
        result.text[i] = (char)(byte < ' ' || byte == 0x7f ? ' ' : byte);
    }
    if (length < text.length) memcpy(result.text + length, "...", sizeof "...");
    return result;
}

phrase column_label(size_t index, const char *name) {
    phrase result;
    if (name && *name)
        (void)snprintf(result.text, sizeof result.text, "%zu (%.60s)", index + 1,
                       excerpt(span_of(name)).text);
    else
        (void)snprintf(result.text, sizeof result.text, "%zu", index + 1);
    return result;
}

void io_note(const table_options *options, const char *format, ...) {
    if (!options->note) return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    options->note(options->user, message);
}

bool io_fail_at(io_error *error, const char *file, uint64_t line, const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return io_fail(error, "%s, line %" PRIu64 ": %s", file, line, message);
}
