#include "command/read/layout/syntax.h"

#include "command/read/message.h"

#include <stdlib.h>

static const struct {
    const char *word;
    char character;
} spelled_out[] = {{"tab", '\t'},  {"\\t", '\t'}, {"space", ' '},     {"comma", ','},
                   {"point", '.'}, {"pipe", '|'}, {"semicolon", ';'}, {"none", '\0'}};

typedef struct character_option {
    const char *flag;
    const char *allowed;
    bool may_be_none;
    const char *expected;
} character_option;

static bool parse_character(const character_option *option, const char *given, char *out,
                            io_error *error) {
    if (!given) return true;
    bool known = strlen(given) == 1;
    *out = given[0];
    for (size_t i = 0; i < sizeof spelled_out / sizeof *spelled_out; i++) {
        if (!span_is(span_of(given), spelled_out[i].word)) continue;
        *out = spelled_out[i].character;
        known = true;
    }
    if (known && (*out ? strchr(option->allowed, *out) != NULL : option->may_be_none)) return true;
    return io_fail_usage(error, "%s is '%s', expected %s", option->flag,
                         excerpt(span_of(given)).text, option->expected);
}

static bool parse_header(const char *given, syntax *out, io_error *error) {
    if (!given) return true;
    if (span_is(span_of(given), "yes")) out->header = HEADER_YES;
    if (span_is(span_of(given), "no")) out->header = HEADER_NO;
    return out->header != HEADER_GUESS ||
           io_fail_usage(error, "--header is '%s', expected yes or no",
                         excerpt(span_of(given)).text);
}

static bool parse_skip(const char *given, syntax *out, io_error *error) {
    if (!given) return true;
    char *end = NULL;
    out->skip = strtoull(given, &end, 10);
    out->has_skip = is_digit(given[0]) && *end == '\0';
    return out->has_skip || io_fail_usage(error, "--skip is '%s', expected a number of lines",
                                          excerpt(span_of(given)).text);
}

bool syntax_from_options(const table_options *options, syntax *out, io_error *error) {
    static const character_option separator = {
        "--separator", ",;\t |:!#$%&*/=@\\^_~\x01\x1f", false,
        "tab, space, or one punctuation mark that numbers do not use, such as ';'"};
    static const character_option decimal = {"--decimal", ".,", false, "'.' or ','"};
    static const character_option thousands = {"--thousands", ".,' ", true,
                                               "',', '.', \"'\", space or none"};
    static const character_option quote = {"--quote", "\"'`", true, "'\"', \"'\", '`' or none"};

    *out = (syntax){.how.quote = '"'};
    if (!parse_character(&separator, options->separator, &out->how.separator, error) ||
        !parse_character(&decimal, options->decimal, &out->decimal, error) ||
        !parse_character(&thousands, options->thousands, &out->thousands, error) ||
        !parse_character(&quote, options->quote, &out->how.quote, error) ||
        !parse_header(options->header, out, error) || !parse_skip(options->skip, out, error))
        return false;
    if (!out->decimal && out->thousands == '.') out->decimal = ',';
    if (!out->decimal && out->thousands == ',') out->decimal = '.';
    if (out->decimal && out->decimal == out->thousands)
        return io_fail_usage(error, "--decimal and --thousands are both '%c'; they must differ",
                             out->decimal);
    return true;
}
