#include "command/commands/documents/vectorize.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/library.h"
#include "command/text/text_file.h"

#include <math.h>
#include <stdlib.h>

/* In a smaller collection, a word that is in one document alone may be all that it has. */
enum { SMALL_COLLECTION = 100 };

/* "5" is a count, and "0.05" and "5%" are a share of `total`. */
static bool parse_frequency(const char *flag, const char *text, size_t total, double *documents,
                            io_error *error) {
    uint64_t count = 0;
    if (parse_integer(text, &count)) {
        *documents = (double)count;
        return true;
    }
    const size_t length = strcspn(text, "%");
    char digits[32];
    snprintf(digits, sizeof digits, "%.*s", (int)length, text);
    const double whole = text[length] ? 100 : 1;
    double share = 0;
    if (!parse_real(digits, &share) || share < 0 || share > whole || strlen(text) > length + 1)
        return io_fail_usage(error,
                             "%s is '%s', expected a number of documents, or a share of them such "
                             "as 0.5 or 50%%",
                             flag, text);
    *documents = share * (double)total / whole;
    return true;
}

static bool set_limits(const settings *s, size_t total, vocabulary_rules *rules, io_error *error) {
    const double slack = 1e-6; /* so that 0.07 of 100 is 7 */
    const bool is_small = total < SMALL_COLLECTION;
    double least = is_small ? 1 : 2;
    double most = is_small ? (double)total : 0.9 * (double)total;
    if ((s->min_df && !parse_frequency("--min-df", s->min_df, total, &least, error)) ||
        (s->max_df && !parse_frequency("--max-df", s->max_df, total, &most, error)))
        return false;
    rules->min_df = (size_t)fmin(ceil(least - slack), (double)total + 1);
    rules->max_df = (size_t)fmin(floor(most + slack), (double)total);
    return true;
}

static bool is_none(const char *word) {
    return word && span_is(span_of(word), "none");
}

static bool guesses_language(const settings *s) {
    return span_is(span_of(s->language), "auto");
}

bool vectorize_check(const settings *s, const output_set *outputs, reference *icf,
                     io_error *error) {
    if (s->reference && s->given[OPTION_WEIGHTING])
        return io_fail_usage(error, "--reference weighs by TF-ICF, so leave out --weighting");
    return set_limits(s, 0, &(vocabulary_rules){0}, error) &&
           (guesses_language(s) || language_choose(&(language){0}, s->language, error)) &&
           output_check_input(outputs, s->stop_words, error) &&
           (!s->reference || (output_check_input(outputs, s->reference, error) &&
                              reference_read(icf, s->reference, error)));
}

static bool read_stop_words(language *l, const char *path, io_error *error) {
    char *text = NULL;
    size_t length = 0;
    if (!text_file_read(path, NULL, &text, &length, error)) return false;
    const bool added = language_add_stop_words(l, (span){text, length}, error);
    free(text);
    return added;
}

static bool choose_stop_words(language *l, const settings *s, io_error *error) {
    if (s->more_stop_words && !language_add_stop_words(l, span_of(s->more_stop_words), error))
        return false;
    if (s->stop_words) return is_none(s->stop_words) || read_stop_words(l, s->stop_words, error);
    const char *usual = language_usual_stop_words(l);
    if (!usual && !is_none(l->name))
        console_notef("no stop words are built in for %s; --stop-words FILE gives yours", l->name);
    return !usual || language_add_stop_words(l, span_of(usual), error);
}

bool vectorize_choose_language(collection *c, const settings *s, const reference *icf,
                               io_error *error) {
    language *l = &c->language;
    const char *name = s->language;
    if (guesses_language(s) && icf->root) {
        name = icf->language;
    } else if (guesses_language(s)) {
        if (!language_guess(c->corpus.texts, c->corpus.text_count, &name, error)) return false;
        if (is_none(name))
            console_notef("%s: the text reads as neither English nor German, so its words are not "
                          "stemmed; name its --language",
                          input_name(c->corpus.path));
    }
    if (!language_choose(l, name, error)) return false;
    l->stems = l->stems && !s->no_stem;
    if (icf->root && strcmp(icf->stemmer, language_stemmer(l)) != 0)
        return io_fail_usage(error,
                             "%s: its terms are stemmed as %s, but these as %s; give the "
                             "--language and --no-stem that it was saved with",
                             s->reference, icf->stemmer, language_stemmer(l));
    if (icf->root && icf->rules != l->rules) {
        l->rules = icf->rules;
        console_notef("%s: it has no n-grams and no Turkish i, so these documents get none either; "
                      "save it again with --save-reference",
                      s->reference);
    }
    return choose_stop_words(l, s, error);
}

static bool fail_no_terms(const collection *c, const vocabulary_rules *rules, io_error *error) {
    const char *path = input_name(c->corpus.path);
    if (c->bags.stems.count == 0)
        return io_fail(error, "%s: no document has a word that is not a stop word", path);
    return io_fail(error,
                   "%s: of its %s, none can be used, since a term must occur in %s to %s documents "
                   "and tell them apart; widen --min-df and --max-df, or give more documents",
                   path, counted(c->bags.stems.count, "term").text, grouped(rules->min_df).text,
                   grouped(rules->max_df).text);
}

bool vectorize(collection *c, const settings *s, const reference *icf, io_error *error) {
    vocabulary_rules rules = {.weighting = icf->root ? WEIGHTING_ICF : (weighting)s->weighting,
                              .reference = icf,
                              .max_terms = (size_t)s->max_terms};
    if (!set_limits(s, bags_filled(&c->bags), &rules, error) ||
        !vocabulary_choose(&c->vocabulary, &c->bags, &rules, error))
        return false;
    c->needs_shared_term = s->method == TOPICS_BY_FLOCKING;
    return c->vocabulary.count > 0 ? collection_weigh(c, error) : fail_no_terms(c, &rules, error);
}
