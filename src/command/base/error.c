#include "command/base/error.h"

#include <stdarg.h>
#include <stdio.h>

static bool fail(io_error *error, bool usage, const char *format, va_list arguments) {
    error->usage = usage;
    error->bad_row = error->has_lines = false;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    return false;
}

bool io_fail(io_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(error, false, format, arguments);
    va_end(arguments);
    return false;
}

bool io_fail_usage(io_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(error, true, format, arguments);
    va_end(arguments);
    return false;
}
