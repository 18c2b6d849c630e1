#include "command/text/words.h"

#include <stdlib.h>
#include <utf8proc.h>

#define DOTTED_CAPITAL_I "\u0130"
#define DOTLESS_I "\u0131"
#define CIRCUMFLEX "\u0302"
#define DOT_ABOVE "\u0307"

enum { SHORTEST_WORD = 2, LONGEST_WORD = 64, OPENING_LENGTH = 72, NOT_UTF8 = -1 };

/* From HAN on, they are the letters of scripts that are cut into n-grams. */
typedef enum character_kind {
    BETWEEN_WORDS,
    LETTER,
    DIGIT,
    MARK,
    HAN,
    HIRAGANA,
    KATAKANA,
    HANGUL,
    SOUTHEAST_ASIAN
} character_kind;

static const struct {
    int32_t first, last;
    character_kind kind;
} blocks[] = {
    {0x0e00, 0x0eff, SOUTHEAST_ASIAN}, /* Thai and Lao */
    {0x1000, 0x109f, SOUTHEAST_ASIAN}, /* Myanmar */
    {0x1100, 0x115f, HANGUL},
    {0x1160, 0x11ff, MARK},            /* the rest of a decomposed Hangul syllable */
    {0x1780, 0x17ff, SOUTHEAST_ASIAN}, /* Khmer */
    {0x1950, 0x19df, SOUTHEAST_ASIAN}, /* Tai Le and New Tai Lue */
    {0x1a20, 0x1aaf, SOUTHEAST_ASIAN}, /* Tai Tham */
    {0x3005, 0x3006, HAN},
    {0x3040, 0x309f, HIRAGANA},
    {0x30a0, 0x30ff, KATAKANA},
    {0x31f0, 0x31ff, KATAKANA},
    {0x3400, 0x9fff, HAN},
    {0xa9e0, 0xa9ff, SOUTHEAST_ASIAN}, /* more of Myanmar */
    {0xaa60, 0xaadf, SOUTHEAST_ASIAN}, /* likewise, and Tai Viet */
    {0xac00, 0xd7a3, HANGUL},
    {0xf900, 0xfaff, HAN},
    {0xff66, 0xff9d, KATAKANA}, /* of half width */
    {0xff9e, 0xff9f, MARK},     /* their voicing */
    {0x20000, 0x3ffff, HAN},
};

/* Returns the character's length. A stray byte is NOT_UTF8, of length 1. */
static size_t decode(span text, int32_t *character) {
    const utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text.text,
                                                     (utf8proc_ssize_t)text.length, character);
    if (length > 0) return (size_t)length;
    *character = NOT_UTF8;
    return 1;
}

static character_kind kind_of_caseless(int32_t c, word_rules rules) {
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks && c >= blocks[i].first; i++) {
        if (c > blocks[i].last) continue;
        const bool is_ideograph = blocks[i].kind == HAN && c >= 0x3400;
        return rules >= WORDS_WITH_NGRAMS || is_ideograph ? blocks[i].kind : LETTER;
    }
    return LETTER;
}

static character_kind kind_beyond_ascii(int32_t c, word_rules rules) {
    enum { ZERO_WIDTH_SPACE = 0x200b };
    switch (utf8proc_category(c)) {
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_LM: return kind_of_caseless(c, rules);
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT: return LETTER;
    case UTF8PROC_CATEGORY_ND: return DIGIT;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC: return MARK;
    case UTF8PROC_CATEGORY_CF: /* such as the soft hyphen, which folding removes */
        return c == ZERO_WIDTH_SPACE ? BETWEEN_WORDS : MARK;
    default: return BETWEEN_WORDS;
    }
}

static inline character_kind next_kind(span text, word_rules rules, size_t *length) {
    const unsigned byte = (unsigned char)text.text[0];
    *length = 1;
    if ((byte | ('a' - 'A')) - 'a' <= 'z' - 'a') return LETTER;
    if (byte < 0x80) return is_digit(text.text[0]) ? DIGIT : BETWEEN_WORDS;
    int32_t character = 0;
    *length = decode(text, &character);
    return kind_beyond_ascii(character, rules);
}

/* Passes over one letter of `script` and its marks, if such comes next. */
static bool take_letter(span *text, character_kind script) {
    size_t length = 0;
    if (text->length == 0 || next_kind(*text, WORDS_WITH_NGRAMS, &length) != script) return false;
    do *text = span_after(*text, length);
    while (text->length > 0 && next_kind(*text, WORDS_WITH_NGRAMS, &length) == MARK);
    return true;
}

/* An n-gram stays within one script, since in Japanese a change of script mostly ends a word. It
 * has two letters where each is a syllable, and otherwise three. A shorter run is taken whole,
 * unless it is one letter that means nothing by itself. */
static bool take_ngram(word_walk *walk, character_kind script, span *word) {
    const size_t n = script == SOUTHEAST_ASIAN ? 3 : 2;
    const char *first = walk->rest.text;
    take_letter(&walk->rest, script);
    span after = walk->rest;
    size_t letters = 1;
    while (letters < n && take_letter(&after, script)) letters++;
    *word = span_between(first, after.text);
    if (script == HAN) {
        if (letters == n) walk->waiting = *word;
        *word = span_between(first, walk->rest.text);
        return true;
    }
    if (!take_letter(&after, script)) walk->rest = after;
    return letters > 1 || script == HANGUL;
}

static bool take_whole_word(word_walk *walk, span *word) {
    span rest = walk->rest;
    bool has_letter = false;
    size_t characters = 0;
    for (size_t length = 0; rest.length > 0; rest = span_after(rest, length), characters++) {
        const character_kind kind = next_kind(rest, walk->rules, &length);
        if (kind == BETWEEN_WORDS || kind >= HAN) break;
        has_letter |= kind == LETTER;
    }
    *word = span_between(walk->rest.text, rest.text);
    walk->rest = rest;
    return has_letter && characters >= SHORTEST_WORD && characters <= LONGEST_WORD;
}

bool words_next(word_walk *walk, span *word) {
    if (walk->waiting.length > 0) {
        *word = walk->waiting;
        walk->waiting.length = 0;
        return true;
    }
    while (walk->rest.length > 0) {
        size_t length = 0;
        const character_kind kind = next_kind(walk->rest, walk->rules, &length);
        if (kind == LETTER || kind == DIGIT) {
            if (take_whole_word(walk, word)) return true;
        } else if (kind >= HAN && walk->rules >= WORDS_WITH_NGRAMS) {
            if (take_ngram(walk, kind, word)) return true;
        } else {
            *word = (span){walk->rest.text, length};
            walk->rest = span_after(walk->rest, length);
            if (kind == HAN) return true;
        }
    }
    return false;
}

static size_t ascii_length(span text) {
    size_t length = 0;
    while (length < text.length && (unsigned char)text.text[length] < 0x80) length++;
    return length;
}

/* Gives each i the form that it is to have when folded. `to` has twice the word's length. */
static span respell_i(span word, bool is_turkish, char *to) {
    const char *dotless = is_turkish ? DOTLESS_I : "i";
    const char *const changes[][2] = {{DOTTED_CAPITAL_I, "i"}, {"I" DOT_ABOVE, "i"},
                                      {"i" DOT_ABOVE, "i"},    {"I", dotless},
                                      {DOTLESS_I, dotless},    {NULL, NULL}};
    char *end = to;
    while (word.length > 0) {
        size_t i = 0;
        while (changes[i][0] && !span_starts(word, changes[i][0])) i++;
        /* The small letter of Î is î in Turkish too. */
        const bool is_kept = !changes[i][0] || span_starts(word, "I" CIRCUMFLEX);
        const span put = is_kept ? (span){word.text, 1} : span_of(changes[i][1]);
        memcpy(end, put.text, put.length);
        end += put.length;
        word = span_after(word, is_kept ? 1 : strlen(changes[i][0]));
    }
    return span_between(to, end);
}

char *word_folded(span word, word_rules rules, bool is_turkish) {
    if (!is_turkish && ascii_length(word) == word.length) { /* many times quicker, and usual */
        char *lower = span_copy(word);
        for (char *c = lower; c && *c; c++)
            if (*c >= 'A' && *c <= 'Z') *c += 'a' - 'A';
        return lower;
    }
    char *room = malloc(2 * word.length + 1);
    if (!room) return NULL;
    if (rules >= WORDS_WITH_NGRAMS) word = respell_i(word, is_turkish, room);
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)word.text, (utf8proc_ssize_t)word.length, &folded,
                 UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                     UTF8PROC_IGNORE);
    free(room);
    return (char *)folded;
}

char *text_composed(span text) {
    utf8proc_uint8_t *composed = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text.text, (utf8proc_ssize_t)text.length, &composed,
                 UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    return (char *)composed;
}

bool word_outlasts_rules(span term) {
    for (size_t length = 0; term.length > 0; term = span_after(term, length))
        if (next_kind(term, WORDS_LATEST, &length) >= HAN || span_starts(term, DOTLESS_I) ||
            span_starts(term, "i" DOT_ABOVE))
            return false;
    return true;
}

bool text_is_utf8(span text) {
    for (int32_t character = 0; character != NOT_UTF8;) {
        text = span_after(text, ascii_length(text));
        if (text.length == 0) return true;
        text = span_after(text, decode(text, &character));
    }
    return false;
}

char *text_opening(span text) {
    enum { SHORTEST_HEADLINE = 16 };
    char line[sizeof(int32_t) * OPENING_LENGTH + sizeof "..."];
    size_t used = 0;
    size_t last_blank = 0;
    for (size_t shown = 0; text.length > 0 && shown < OPENING_LENGTH;) {
        int32_t c = 0;
        text = span_after(text, decode(text, &c));
        if ((c == '\n' || c == '\r') && shown >= SHORTEST_HEADLINE)
            return span_copy((span){line, used});
        if (c == NOT_UTF8) c = '?';
        if (utf8proc_category(c) == UTF8PROC_CATEGORY_CC) c = ' ';
        if (c == ' ' && (used == 0 || line[used - 1] == ' ')) continue;
        if (c == ' ') last_blank = used;
        used += (size_t)utf8proc_encode_char(c, (utf8proc_uint8_t *)line + used);
        shown++;
    }
    const bool is_cut = text.length > 0;
    if (is_cut ? last_blank > used / 2 : last_blank + 1 == used && used > 1) used = last_blank;
    memcpy(line + used, "...", sizeof "...");
    return span_copy((span){line, used + (is_cut ? strlen("...") : 0)});
}
