#include "command/read/categories/looks.h"

#include "command/read/cell/instant.h"
#include "command/read/pass/identifier.h"

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* The next run of digits or of letters; it has no length at the end. */
static span take_part(span *text) {
    while (text->length > 0 && !is_digit(*text->text) && !is_letter(*text->text))
        *text = span_after(*text, 1);
    span part = {text->text, 0};
    while (part.length < text->length &&
           (is_digit(*part.text) ? is_digit : is_letter)(part.text[part.length]))
        part.length++;
    *text = span_after(*text, part.length);
    return part;
}

static bool is_number(span part, size_t least_digits, size_t most_digits) {
    return part.length >= least_digits && part.length <= most_digits && is_digit(*part.text);
}

static bool is_year(span part) {
    return is_number(part, 4, 4) && (span_starts(part, "19") || span_starts(part, "20"));
}

static bool is_month_name(span part) {
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    for (size_t i = 0; part.length >= 3 && i < sizeof months / sizeof *months; i++)
        if (part.length <= strlen(months[i]) &&
            glc_strncasecmp(part.text, months[i], part.length) == 0)
            return true;
    return false;
}

/* ISO 8601, or as 3/1/24, 01.03.2024 9:30, 2024/03/01, 1-Mar-24 and March 1, 2024. */
bool looks_like_date(span text) {
    instant unused;
    if (instant_parse(text, &unused)) return true;
    const span a = take_part(&text);
    const span b = take_part(&text);
    const span c = take_part(&text);
    const bool ends_in_year = is_year(c) || is_number(c, 2, 2);
    if (is_month_name(a)) return is_number(b, 1, 2) && ends_in_year;
    if (is_month_name(b)) return is_number(a, 1, 2) && ends_in_year;
    if (!is_number(b, 1, 2) || c.length == 0 || !strchr("-/.", b.text[-1]) ||
        b.text[-1] != c.text[-1])
        return false;
    return is_year(a) ? is_number(c, 1, 2) : is_number(a, 1, 2) && ends_in_year;
}

/* An answer on a form may be long too, but it seldom ends in a full stop. */
bool looks_like_sentence(span text) {
    size_t words = 1;
    for (size_t i = 0; i < text.length; i++) words += text.text[i] == ' ';
    return words >= 16 || (words >= 4 && strchr(".!?", span_end(text)[-1]));
}

/* "First name", "first_name" and "FirstName" are all "firstname". */
static bool is_spelled(span name, const char *const *words) {
    char letters[16];
    size_t length = 0;
    for (size_t i = 0; i < name.length; i++) {
        if (!is_letter(name.text[i])) continue;
        if (length == sizeof letters) return false;
        letters[length++] = name.text[i];
    }
    return span_is_any((span){letters, length}, words);
}

bool heads_names(span name) {
    static const char *const words[] = {
        "name",       "firstname", "lastname",     "fullname", "surname", "givenname", "username",
        "familyname", "filename",  "customername", "address",  "url",     NULL};
    return is_spelled(name, words) || identifier_judge(name) == IDENTIFIER_IF_WHOLE;
}

bool heads_free_text(span name) {
    static const char *const words[] = {"comment", "comments", "notes",       "remark",
                                        "remarks", "memo",     "description", NULL};
    return is_spelled(name, words);
}

bool heads_classes(span name) {
    static const char *const words[] = {"class", "label", "target", "cluster", NULL};
    return span_is_any(name, words);
}
