#include "command/commands/join/meaning.h"

#include "command/read/cell/instant.h"
#include "command/read/cell/number.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <stdio.h>

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static span run_of(span text, bool (*belongs)(char)) {
    size_t length = 0;
    while (length < text.length && belongs(text.text[length])) length++;
    return (span){text.text, length};
}

static bool abbreviates(span word, const char *const *names) {
    while (*names && glc_strncasecmp(word.text, *names, word.length) != 0) names++;
    return word.length >= 3 && *names;
}

bool meaning_is_calendar_name(span word) {
    return abbreviates(word, months) || abbreviates(word, weekdays);
}

static bool is_padded(const typed_cell *cell) {
    const span digits = span_after(cell->spelling, span_starts(cell->spelling, "-"));
    const span whole = run_of(digits, is_digit);
    if (whole.length == 0 || (whole.length > 1 && whole.text[0] == '0')) return true;
    if (whole.length == digits.length) return span_is(cell->spelling, "-0");
    const span fraction = span_after(digits, whole.length + 1);
    return *span_end(whole) != '.' || number_count_digits(fraction) < fraction.length ||
           span_has(span_of("0."), span_end(digits)[-1]);
}

static void set_text_key(meaning *m, const char *room, size_t length) {
    m->key = (glc_join_value){GLC_JOIN_TYPE_TEXT, (uint32_t)length, .text = room};
}

/* The key starts with a control character, so that no word equals it. */
static bool read_instant(span text, char *room, meaning *m) {
    enum { DAY = 86400 }; /* a zone may take the first day below zero */
    instant at;
    const bool is_date = instant_parse(text, &at);
    if (!is_date && !(instant_parse_time(text, &at) && !at.has_zone)) return false;
    m->kind = !is_date ? KIND_TIME : at.has_zone ? KIND_ZONED_DATE : KIND_DATE;
    set_text_key(m, room,
                 (size_t)snprintf(room, KEY_BYTES, "\x01%012" PRId64 "%010" PRIu32,
                                  at.seconds + DAY, at.nanoseconds));
    return true;
}

/* The bytes of a percent or currency sign at the start of `text`, or 0. */
static size_t unit_length(span text) {
    static const char *const signs[] = {"%", "$", "£",   "¥", "¢", "€",
                                        "₹", "₩", "₽", "₺", "₪", NULL};
    for (const char *const *sign = signs; *sign; sign++)
        if (span_starts(text, *sign)) return strlen(*sign);
    return 0;
}

static bool parse_grouped(span digits, char decimal, double *value) {
    return number_parse(digits, decimal, decimal == '.' ? ',' : '.', value) ||
           number_parse(digits, decimal, ' ', value);
}

static bool read_amount(span text, const char *decimal, meaning *m) {
    const bool is_negated = span_starts(text, "-");
    text = span_after(text, is_negated);
    span unit = {text.text, 0};
    for (; unit.text < span_end(text); unit.text++)
        if ((unit.length = unit_length(span_between(unit.text, span_end(text)))) > 0) break;
    if (unit.length == 0 || (unit.text != text.text && span_end(unit) != span_end(text)))
        return false;
    const span digits = span_trim(unit.text == text.text ? span_after(text, unit.length)
                                                         : span_between(text.text, unit.text));
    size_t count = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (is_letter(digits.text[i])) return false;
        count += is_digit(digits.text[i]);
    }
    double by_point = 0;
    double by_comma = 0;
    const bool has_point = (!decimal || *decimal == '.') && parse_grouped(digits, '.', &by_point);
    const bool has_comma = (!decimal || *decimal == ',') && parse_grouped(digits, ',', &by_comma);
    if ((!has_point && !has_comma) || count > DBL_DIG) return false;
    const bool is_plain_percentage = *unit.text == '%' && !span_has(digits, ',');
    const bool is_unclear = has_point && has_comma && by_point != by_comma && !is_plain_percentage;
    const double value = has_point ? by_point : by_comma;
    m->kind = is_unclear ? KIND_UNCLEAR_AMOUNT : KIND_AMOUNT;
    m->key = (glc_join_value){GLC_JOIN_TYPE_REAL, .real = is_negated ? -value : value};
    snprintf(m->form, sizeof m->form, "%.*s", (int)unit.length, unit.text);
    return true;
}

static void append(char *text, span more) {
    strncat(text, more.text, more.length);
}

/* Writes the pattern, in which 0 is a short number, Y a year, M a month and W a weekday; and a key
 * without leading zeros and with months of three letters. Neither is longer than the text. */
static void describe_date(span text, char *form, char *key) {
    bool has_time = false;
    bool is_in_zone = false;
    for (span part; text.length > 0; text = span_after(text, part.length)) {
        static const char *const endings[] = {"am", "pm", "st", "nd", "rd", "th", NULL};
        part = run_of(text, is_digit(text.text[0]) ? is_digit : is_letter);
        if (part.length == 0) part.length = 1;
        has_time |= span_is(part, ":");
        is_in_zone |= has_time && (span_is(part, "+") || span_is(part, "-"));
        span pattern = part;
        span kept = part;
        if (is_digit(part.text[0]) && !is_in_zone) {
            const bool is_fraction = has_time && part.text[-1] == '.';
            pattern = span_of(part.length == 4 ? "Y" : "0");
            while (!is_fraction && kept.length > 1 && kept.text[0] == '0')
                kept = span_after(kept, 1);
        } else if (meaning_is_calendar_name(part)) {
            pattern = span_of(abbreviates(part, months) ? "M" : "W");
            kept.length = 3;
        } else if (span_is_any(part, endings)) {
            pattern = span_of("_");
        }
        append(form, pattern);
        append(key, kept);
    }
    for (; *key; key++) *key = (char)tolower((unsigned char)*key);
}

static bool starts_with_year(span text) {
    return number_count_digits(text) == 4 && (span_starts(text, "19") || span_starts(text, "20"));
}

static bool is_date_pattern(span text, span form) {
    static const char *const starts[] = {"0/0/0", "0/0/Y", "0.0.Y", "0-0-Y", NULL};
    static const char *const year_first[] = {"Y/0/0", "Y.0.0", "Y-0-0", NULL};
    enum { DATE_LENGTH = 5 };
    instant at;
    if (form.length == DATE_LENGTH ||
        (form.length > DATE_LENGTH && span_has(span_of(" T,"), form.text[DATE_LENGTH]))) {
        const span start = {form.text, DATE_LENGTH};
        if (span_is_any(start, starts) ||
            (span_is_any(start, year_first) && starts_with_year(text)))
            return true;
    }
    if (instant_parse_time(text, &at)) return true; /* with a zone */
    bool has_month = false;
    size_t other_letters = 0; /* as many as a zone has */
    for (span word; text.length > 0; text = span_after(text, word.length ? word.length : 1)) {
        word = run_of(text, is_letter);
        has_month |= abbreviates(word, months);
        if (word.length > 2 && !meaning_is_calendar_name(word)) other_letters += word.length;
    }
    return has_month && other_letters <= (span_has(form, ':') ? 4 : 0);
}

static bool read_other_date(span text, char *room, meaning *m) {
    memcpy(room, "\x01", sizeof "\x01");
    describe_date(text, m->form, room);
    if (!is_date_pattern(text, span_of(m->form))) {
        m->form[0] = '\0';
        return false;
    }
    m->kind = KIND_OTHER_DATE;
    set_text_key(m, room, strlen(room));
    if (m->form[0] != '0' || m->form[1] == ':') return true;
    for (int field = 1; field <= 2 && text.length > 0; field++) {
        const span digits = run_of(text, is_digit);
        size_t value = 0;
        if (number_parse_index(digits, &value) && value > 12) m->day_field = field;
        text = span_after(text, digits.length + (digits.length < text.length));
    }
    return true;
}

/* A digit that follows a letter is part of a name, as in A12. */
static bool has_figures(span text) {
    for (size_t i = 0; i < text.length; i++)
        if (is_digit(text.text[i]) &&
            (i == 0 || !(is_letter(text.text[i - 1]) || is_digit(text.text[i - 1]))))
            return true;
    return false;
}

static bool is_measure(span text) {
    const span first = span_take_word(&text);
    double value = 0;
    return text.length > 0 && !span_has(text, ' ') &&
           (parse_grouped(first, '.', &value) || parse_grouped(text, '.', &value));
}

static void read_text(span text, const char *decimal, char *room, meaning *m) {
    m->kind = has_figures(text) ? KIND_FIGURES : KIND_WORD;
    if (m->kind == KIND_WORD || text.length >= KEY_BYTES - 1 || read_instant(text, room, m) ||
        read_amount(text, decimal, m) || read_other_date(text, room, m))
        return;
    if (is_measure(text)) m->kind = KIND_MEASURE;
    if (m->kind == KIND_MEASURE || !starts_with_year(text) || text.length > strlen("2024-W05"))
        return;
    m->kind = KIND_PERIOD;
    append(m->form, text);
    for (char *c = m->form; *c; c++)
        if (is_digit(*c)) *c = '0';
}

void meaning_of(const typed_cell *cell, const char *decimal, char room[KEY_BYTES], meaning *out) {
    out->key = cell->value;
    out->form[0] = '\0';
    out->day_field = 0;
    if (cell->value.type == GLC_JOIN_TYPE_TEXT)
        read_text(cell->spelling, decimal, room, out);
    else
        out->kind = is_padded(cell) ? KIND_PADDED_NUMBER : KIND_NUMBER;
}

const char *meaning_name(meaning_kind kind) {
    switch (kind) {
    case KIND_NUMBER:
    case KIND_PADDED_NUMBER: return "a number";
    case KIND_AMOUNT:
    case KIND_UNCLEAR_AMOUNT: return "an amount";
    case KIND_DATE: return "an ISO date without a zone";
    case KIND_ZONED_DATE: return "an ISO date with a zone";
    case KIND_TIME: return "a time of day";
    case KIND_OTHER_DATE: return "a date or time";
    case KIND_SPELLED: return "text by --text";
    default: return "text";
    }
}
