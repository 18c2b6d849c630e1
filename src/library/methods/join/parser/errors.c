/* A message names the place, says what is wrong, and shows it:
 *
 *     at character 31: expected a column or a constant, found =
 *       select * from R, S where R.a < = S.d window 9
 *                                      ^
 *
 * Every part is bounded, so that the caret always fits the context's message. */
#include "library/methods/join/parser/parser.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { REASON_BYTES = 320, EXCERPT_BEFORE = 40, EXCERPT_AFTER = 30, TOKEN_BYTES = 40 };

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0U) == 0x80;
}

static size_t characters(const char *start, const char *end) {
    size_t count = 0;
    for (; start < end; start++) count += !continues_character(*start);
    return count;
}

/* The bytes of `text` that are whole characters among its first `most`. */
static int whole_characters(const char *text, size_t most) {
    size_t length = 0;
    while (length < most && text[length]) length++;
    while (length > 0 && continues_character(text[length])) length--;
    return (int)length;
}

/* A tab or a line break would move the text away from its caret. */
static void blank_controls(char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7F') *text = ' ';
}

void glc_parser_complain(const glc_parser *parser, const char *place, const char *format, ...) {
    char reason[REASON_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    blank_controls(reason);

    const char *start = place - glc_min((size_t)(place - parser->text), EXCERPT_BEFORE);
    while (start < place && continues_character(*start)) start++;
    const char *end = place + whole_characters(place, EXCERPT_AFTER);
    const char *lead = start > parser->text ? "..." : "";
    char excerpt[EXCERPT_BEFORE + EXCERPT_AFTER + sizeof "......"];
    snprintf(excerpt, sizeof excerpt, "%s%.*s%s", lead, (int)(end - start), start,
             *end ? "..." : "");
    blank_controls(excerpt);

    glc_set_message(parser->ctx, "at character %zu: %s\n  %s\n  %*s^",
                    characters(parser->text, place) + 1, reason, excerpt,
                    (int)(strlen(lead) + characters(start, place)), "");
}

int glc_token_shown(const glc_token *token) {
    return whole_characters(token->start, glc_min(token->length, TOKEN_BYTES));
}

/* For those who expect all of SQL. */
static const char *advice(const glc_token *token) {
    static const char *const absent[] = {"not", "in", "is", "between", "like"};
    for (size_t i = 0; i < sizeof absent / sizeof *absent; i++)
        if (glc_token_is_word(token, absent[i]))
            return "; a condition is made of = != < <= > >=, and, or and parentheses";
    if (glc_token_is_word(token, "join")) return "; write from R, S where R.a = S.d";
    if (token->kind == GLC_TOKEN_SYMBOL && strchr("+-/", token->symbol))
        return "; the only arithmetic is abs(a - b), and a \"name\" with signs needs double "
               "quotes; "
               "a date needs single ones, as in '2024-03-01'";
    return "";
}

void glc_parser_miss(const glc_parser *parser, const char *wanted) {
    const glc_token *found = &parser->token;
    if (found->kind == GLC_TOKEN_INVALID)
        glc_parser_complain(parser, found->start, "%s", found->problem);
    else if (found->kind == GLC_TOKEN_END)
        glc_parser_complain(parser, found->start, "expected %s, but the query ends", wanted);
    else
        glc_parser_complain(parser, found->start, "expected %s, found `%.*s`%s", wanted,
                            glc_token_shown(found), found->start, advice(found));
}

void glc_name_list_add(glc_name_list *list, const char *stream, const char *name) {
    const size_t room = sizeof list->text - sizeof " and 4294967295 more" - list->length;
    const size_t length =
        (size_t)snprintf(list->text + list->length, room, "%s%s%s%s", list->length ? ", " : "",
                         stream ? stream : "", stream ? "." : "", name);
    if (length < room && !list->left_out)
        list->length += length;
    else
        list->left_out++;
    list->text[list->length] = '\0';
}

const char *glc_name_list_text(glc_name_list *list) {
    if (list->left_out)
        snprintf(list->text + list->length, sizeof list->text - list->length,
                 list->length ? " and %zu more" : "%zu long names", list->left_out);
    return list->text[0] ? list->text : "none";
}
