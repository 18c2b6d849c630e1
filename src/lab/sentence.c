#include "lab/sentence.h"

#include "command/base/numbers.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

sentence sentence_of(const char *format, ...) {
    sentence s;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s.text, sizeof s.text, format, arguments);
    va_end(arguments);
    return s;
}

sentence say_count(double count) {
    if (!(count >= 0 && count < 1e18)) return sentence_of("%g", count);
    return sentence_of("%s", grouped((size_t)(count + 0.5)).text);
}

sentence say_number(double value) {
    if (!(value > 0) || isinf(value)) return sentence_of("%g", value);
    const double decimals = 2 - floor(log10(value / 0.9995)); /* 0.9996 is 1.00 */
    if (decimals > 0) return sentence_of("%.*f", (int)decimals, value);
    const double step = pow(10, -decimals);
    return say_count(round(value / step) * step);
}

sentence say_seconds(double seconds) {
    if (seconds >= 1) return sentence_of("%s s", say_number(seconds).text);
    if (seconds >= 1e-3) return sentence_of("%s ms", say_number(seconds * 1e3).text);
    return sentence_of("%s µs", say_number(seconds * 1e6).text);
}

sentence say_share(double share) {
    return sentence_of(share >= 0.1 ? "%.0f%%" : "%.2g%%", 100 * share);
}
