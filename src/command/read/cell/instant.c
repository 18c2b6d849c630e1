#include "command/read/cell/instant.h"

enum { BILLION = 1000000000 };

static bool take_mark(span *text, const char *marks) {
    if (text->length == 0 || !span_has(span_of(marks), text->text[0])) return false;
    *text = span_after(*text, 1);
    return true;
}

static bool take_number(span *text, size_t digits, int most, int *value) {
    *value = 0;
    for (size_t i = 0; i < digits; i++) {
        if (i == text->length || !is_digit(text->text[i])) return false;
        *value = *value * 10 + (text->text[i] - '0');
    }
    *text = span_after(*text, digits);
    return *value <= most;
}

static bool take_date(span *text, int64_t *days) {
    static const int before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int year = 0, month = 0, day = 0;
    if (!take_number(text, 4, 9999, &year) || !take_mark(text, "-/") ||
        !take_number(text, 2, 12, &month) || !take_mark(text, "-/") ||
        !take_number(text, 2, 31, &day) || month == 0 || day == 0)
        return false;
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int earlier_leaps = (year + 3) / 4 - (year + 99) / 100 + (year + 399) / 400;
    *days = 365 * year + earlier_leaps + before[month - 1] + (leap && month > 2) + day - 1;
    return day <= before[month] - before[month - 1] + (leap && month == 2);
}

static bool take_fraction(span *text, uint32_t *nanoseconds) {
    const size_t length = text->length;
    for (uint32_t unit = BILLION / 10; text->length > 0 && is_digit(text->text[0]); unit /= 10) {
        *nanoseconds += unit * (uint32_t)(text->text[0] - '0');
        *text = span_after(*text, 1);
    }
    return text->length < length;
}

static bool take_time(span *text, instant *at) {
    int hour = 0, minute = 0, second = 0;
    const size_t hour_digits = text->length > 1 && text->text[1] == ':' ? 1 : 2;
    if (!take_number(text, hour_digits, 24, &hour) || !take_mark(text, ":") ||
        !take_number(text, 2, 59, &minute))
        return false;
    if (take_mark(text, ":") && (!take_number(text, 2, 60, &second) ||
                                 (take_mark(text, ".,") && !take_fraction(text, &at->nanoseconds))))
        return false;
    const span rest = span_trim(*text);
    if (span_is(rest, "am") || span_is(rest, "pm")) {
        if (hour == 0 || hour > 12) return false;
        hour = hour % 12 + (span_is(rest, "pm") ? 12 : 0);
        *text = span_after(rest, rest.length);
    }
    const bool leaps = second == 60;
    at->seconds += hour * 3600 + minute * 60 + second - leaps;
    if (leaps) at->nanoseconds += BILLION;
    return hour < 24 || (minute == 0 && second == 0 && at->nanoseconds == 0);
}

static bool read_zone(span text, instant *at) {
    at->has_zone = text.length > 0;
    if (!at->has_zone || span_is(text, "Z") || span_is(text, "UTC")) return true;
    const int east = text.text[0] == '+' ? 1 : -1;
    int hours = 0, minutes = 0;
    if (!take_mark(&text, "+-") || !take_number(&text, 2, 23, &hours)) return false;
    if ((take_mark(&text, ":") || text.length > 0) && !take_number(&text, 2, 59, &minutes))
        return false;
    at->seconds -= east * (hours * 3600 + minutes * 60);
    return text.length == 0;
}

bool instant_parse(span text, instant *out) {
    int64_t days = 0;
    if (!take_date(&text, &days)) return false;
    *out = (instant){.seconds = days * 86400};
    return text.length == 0 ||
           (take_mark(&text, "Tt ") && take_time(&text, out) && read_zone(span_trim(text), out));
}

bool instant_parse_time(span text, instant *out) {
    *out = (instant){0};
    return take_time(&text, out) && read_zone(span_trim(text), out);
}
