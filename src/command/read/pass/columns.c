#include "command/read/pass/columns.h"

#include "command/base/unicode.h"
#include "command/read/cell/number.h"
#include "command/read/message.h"
#include "command/read/split/fields.h"

#include <stdio.h>
#include <stdlib.h>

#define NOT_FOUND SIZE_MAX
#define AMBIGUOUS (SIZE_MAX - 1)

bool columns_create(columns *c, size_t count, const char *file, io_error *error) {
    if (count > GLC_MAX_COLUMNS)
        return io_fail(error, "%s: it has %zu columns, and the limit is %d", file, count,
                       GLC_MAX_COLUMNS);
    *c = (columns){.at = calloc(count + 1, sizeof *c->at)};
    if (!c->at) return io_fail_memory(error);
    c->count = count;
    return true;
}

bool columns_name(columns *c, size_t index, span name, const char *file, uint64_t line,
                  io_error *error) {
    if (name.length == 0) return true;
    if (!unicode_is_valid(name))
        return line ? io_fail(error, "%s, line %" PRIu64 ", column %zu: the name " IS_NOT_UTF8,
                              file, line, index + 1)
                    : io_fail(error, "%s: the name '%s' " IS_NOT_UTF8, file, excerpt(name).text);
    c->at[index].name = span_copy(name);
    return c->at[index].name || io_fail_memory(error);
}

void columns_free(columns *c) {
    for (size_t i = 0; i < c->count; i++) {
        free(c->at[i].name);
        free(c->at[i].placeholder);
    }
    free(c->at);
}

void listing_add(listing *list, size_t index, const char *name) {
    char *end = list->text + list->length;
    const size_t room = sizeof list->text - list->length;
    list->count++;
    if (room < 2 * sizeof(phrase))
        (void)snprintf(end, room, " and %zu more", list->count - list->shown);
    else
        list->length += (size_t)snprintf(end, room, "%s%s", list->shown++ ? ", " : "",
                                         column_label(index, name).text);
}

enum { ALL_NAMED = -1 };

/* In words, the first few columns that are left out for being of that `kind`, or ALL_NAMED. */
static listing list_columns(const columns *c, int kind) {
    listing list = {0};
    for (size_t i = 0; i < c->count; i++) {
        const column *one = &c->at[i];
        if (kind == ALL_NAMED ? !!one->name : one->role == ROLE_LEFT_OUT && (int)one->kind == kind)
            listing_add(&list, i, one->name);
    }
    return list;
}

/* One of the options, being read. */
typedef struct request {
    columns *columns;
    const table_options *options;
    const char *file;
    const char *flag;
    column_role role;
    io_error *error;
} request;

/* Without a header's comment mark, or the apostrophe that shields a name from a spreadsheet. */
static span bare(span name) {
    const bool shielded = name.length > 1 && name.text[0] == '\'' && strchr("=+-@", name.text[1]);
    return shielded || (name.length > 1 && name.text[0] == '#') ? span_trim(span_after(name, 1))
                                                                : name;
}

static bool same_bare_letters(span a, span b) {
    return unicode_same_letters(bare(a), bare(b));
}

static size_t find_name(const columns *c, span name, bool (*same)(span, span)) {
    size_t found = NOT_FOUND;
    for (size_t i = 0; i < c->count; i++) {
        if (!c->at[i].name || !same(span_of(c->at[i].name), name)) continue;
        if (found != NOT_FOUND) return AMBIGUOUS;
        found = i;
    }
    return found;
}

static size_t find_number(const columns *c, span word) {
    size_t number = 0;
    return number_parse_index(word, &number) && number >= 1 && number <= c->count ? number - 1
                                                                                  : NOT_FOUND;
}

bool columns_have(const columns *c, const char *word) {
    return find_number(c, span_of(word)) != NOT_FOUND ||
           find_name(c, span_of(word), same_bare_letters) != NOT_FOUND;
}

/* A column's number comes first, then a name as spelled, then a name in any letter case. */
static size_t find(const request *r, span word) {
    const size_t numbered = find_number(r->columns, word);
    if (!r->columns->has_header) return numbered;
    const size_t named = find_name(r->columns, word, span_equals);
    if (numbered == NOT_FOUND)
        return named != NOT_FOUND ? named : find_name(r->columns, word, same_bare_letters);
    if (named < AMBIGUOUS && named != numbered)
        io_note(
            r->options,
            "%s: took %zu as a column's number; for the column that has it as its name, write %zu",
            r->flag, numbered + 1, named + 1);
    return numbered;
}

/* "2-5", "height-age" or "3-". Names may hold hyphens themselves, so each is tried. */
static bool find_range(const request *r, span item, size_t *first, size_t *last) {
    for (size_t i = 1; i < item.length; i++) {
        if (item.text[i] != '-') continue;
        const span to = span_trim(span_after(item, i + 1));
        *first = find(r, span_trim((span){item.text, i}));
        *last = to.length > 0 ? find(r, to) : r->columns->count - 1;
        if (*first < AMBIGUOUS && *last < AMBIGUOUS) return true;
    }
    return false;
}

static bool fail_to_find(const request *r, span item, size_t found) {
    const columns *c = r->columns;
    if (found == AMBIGUOUS)
        return io_fail_usage(r->error, "%s: %s has several columns named '%s'; use a number",
                             r->flag, r->file, excerpt(item).text);
    if (!c->has_header)
        return io_fail_usage(r->error,
                             "%s: %s has no column '%s'; it has no header, so use numbers from 1 "
                             "to %zu",
                             r->flag, r->file, excerpt(item).text, c->count);
    return io_fail_usage(r->error, "%s: %s has no column '%s'; its %zu columns are %s", r->flag,
                         r->file, excerpt(item).text, c->count, list_columns(c, ALL_NAMED).text);
}

bool columns_find(columns *c, const table_options *options, const char *file, const char *flag,
                  span word, size_t *index, io_error *error) {
    const request r = {c, options, file, flag, .error = error};
    *index = find(&r, word);
    return *index < AMBIGUOUS || fail_to_find(&r, word, *index);
}

/* The first role that a column gets is the one it keeps. ROLE_CATEGORY only marks it as one. */
static void give_role(columns *c, size_t index, column_role role) {
    column *one = &c->at[index];
    if (role == ROLE_CATEGORY) one->is_category = one->is_listed_nominal = true;
    if (role == ROLE_CATEGORY || one->role != ROLE_LEFT_OUT) return;
    one->role = role;
    if (role != ROLE_FEATURE) return;
    one->place = c->feature_count + c->category_count;
    if (c->fitted_categories)
        one->is_category = one->place < c->fitted_places && c->fitted_categories[one->place];
    if (one->is_category) one->role = ROLE_CATEGORY;
    one->feature = one->is_category ? c->category_count++ : c->feature_count++;
}

static bool apply_to_column(const request *r, size_t index) {
    const column *c = &r->columns->at[index];
    if (r->role == ROLE_IGNORED && r->options->hides_ignored &&
        (c->role == ROLE_TRUTH || c->role == ROLE_WEIGHTS)) {
        const char *other = c->role == ROLE_TRUTH ? "--truth" : "--weights";
        return io_fail_usage(r->error,
                             "--ignore keeps column %s out of the report, and %s would show it "
                             "there; take it out of one of the two",
                             column_label(index, c->name).text, other);
    }
    give_role(r->columns, index, r->role);
    return true;
}

/* "embedding" stands for "embedding.0" and so on, and "size" for "size.width". */
static bool apply_to_parts(const request *r, span item, bool *found) {
    for (size_t i = 0; i < r->columns->count; i++) {
        const span name = span_of(r->columns->at[i].name ? r->columns->at[i].name : "");
        if (name.length <= item.length || name.text[item.length] != '.' ||
            !unicode_same_letters((span){name.text, item.length}, item))
            continue;
        if (!apply_to_column(r, i)) return false;
        *found = true;
    }
    return true;
}

static bool apply_item(const request *r, span item) {
    size_t first = find(r, item);
    size_t last = first;
    if (first == AMBIGUOUS) return fail_to_find(r, item, first);
    const bool takes_many = r->role != ROLE_WEIGHTS && r->role != ROLE_TRUTH;
    bool has_parts = false;
    if (first == NOT_FOUND && takes_many && !apply_to_parts(r, item, &has_parts)) return false;
    if (has_parts) return true;
    if (first == NOT_FOUND && !find_range(r, item, &first, &last))
        return fail_to_find(r, item, NOT_FOUND);
    if (first > last)
        return io_fail_usage(r->error, "%s: the range '%s' runs backwards; write %zu-%zu", r->flag,
                             excerpt(item).text, last + 1, first + 1);
    if (!takes_many) {
        bool *given = r->role == ROLE_TRUTH ? &r->columns->has_truth : &r->columns->has_weights;
        if (first != last || *given)
            return io_fail_usage(r->error, "%s: name one column, not several", r->flag);
        if (r->columns->at[first].role != ROLE_LEFT_OUT)
            return io_fail_usage(r->error, "--truth and --weights name the same column");
        *given = true;
        if (r->role == ROLE_TRUTH) r->columns->truth = first;
    }
    for (size_t i = first; i <= last; i++)
        if (!apply_to_column(r, i)) return false;
    return true;
}

static bool apply(request r, const char *flag, const char *list, column_role role) {
    if (!list) return true;
    r.flag = flag;
    r.role = role;
    if (find_name(r.columns, span_of(list), same_bare_letters) != NOT_FOUND)
        return apply_item(&r, span_of(list)); /* one name, even if it holds commas */
    fields items = {0};
    bool ok = fields_split(&items, span_of(list), (dialect){',', '"', false}) == SPLIT_OK;
    fields_drop_empty(&items);
    if (!ok || items.count == 0)
        ok = io_fail_usage(r.error, "%s: expected names, numbers or ranges, such as age,3,5-8",
                           flag);
    for (size_t i = 0; ok && i < items.count; i++) ok = apply_item(&r, items.at[i]);
    fields_free(&items);
    return ok;
}

bool columns_mark_nominal(columns *c, const table_options *options, const char *file,
                          io_error *error) {
    const request r = {.columns = c, .options = options, .file = file, .error = error};
    return apply(r, "--nominal", options->nominal, ROLE_CATEGORY);
}

/* A model may ask for thousands of names, so they are looked up in sorted order. */
typedef struct named {
    span name;
    size_t index;
} named;

static int compare_names(const void *a, const void *b) {
    return unicode_compare_letters(bare(((const named *)a)->name), bare(((const named *)b)->name));
}

/* As in find(), a name as spelled wins. */
static size_t find_sorted(const named *sorted, size_t count, span name) {
    const named wanted = {name, 0};
    const named *first = bsearch(&wanted, sorted, count, sizeof wanted, compare_names);
    if (!first) return NOT_FOUND;
    while (first > sorted && compare_names(first - 1, &wanted) == 0) first--;
    size_t exact = NOT_FOUND;
    const named *end = first;
    for (; end < sorted + count && compare_names(end, &wanted) == 0; end++)
        if (span_equals(end->name, name)) exact = exact == NOT_FOUND ? end->index : AMBIGUOUS;
    if (exact != NOT_FOUND) return exact;
    return end - first == 1 ? first->index : AMBIGUOUS;
}

static bool require(const request *r, size_t index) {
    const column *c = &r->columns->at[index];
    if (c->role != ROLE_LEFT_OUT)
        return io_fail(r->error, "%s: column %s is needed, but %s", r->file,
                       column_label(index, c->name).text,
                       column_is_chosen(c) ? "two of its columns match that one"
                                           : "another option has taken it");
    give_role(r->columns, index, ROLE_FEATURE);
    return true;
}

static bool require_name(const request *r, const named *sorted, size_t count, size_t feature) {
    const columns *c = r->columns;
    const span name = span_of(r->options->feature_names[feature]);
    size_t index = find_sorted(sorted, count, name);
    if (index == AMBIGUOUS && r->options->feature_numbers) { /* the one where it stood in the fit */
        const size_t place = r->options->feature_numbers[feature] - 1U;
        if (place < c->count && c->at[place].name && span_equals(span_of(c->at[place].name), name))
            index = place;
    }
    const size_t numbered = find_number(c, name); /* what a column without a name is called */
    if (index == NOT_FOUND && numbered != NOT_FOUND && !c->at[numbered].name) index = numbered;
    if (index < AMBIGUOUS) return require(r, index);
    return io_fail(r->error,
                   "%s: a column named '%s' is needed, and the file has %s; its %zu "
                   "columns are %s",
                   r->file, excerpt(name).text,
                   index == AMBIGUOUS ? "several (--columns chooses by number)" : "none", c->count,
                   list_columns(c, ALL_NAMED).text);
}

static bool require_names(const request *r) {
    const columns *c = r->columns;
    named *sorted = calloc(c->count + 1, sizeof *sorted);
    if (!sorted) return io_fail_memory(r->error);
    size_t count = 0;
    for (size_t i = 0; i < c->count; i++)
        if (c->at[i].name) sorted[count++] = (named){span_of(c->at[i].name), i};
    qsort(sorted, count, sizeof *sorted, compare_names);
    bool ok = true;
    for (size_t i = 0; ok && i < r->options->feature_count; i++)
        ok = require_name(r, sorted, count, i);
    free(sorted);
    return ok;
}

static bool require_features(const request *r) {
    const table_options *o = r->options;
    if (o->feature_names && r->columns->has_header) return require_names(r);
    if (!o->feature_numbers)
        return io_fail(r->error,
                       "%s: columns are needed by name, and the file has no header; "
                       "add one, or use --header yes",
                       r->file);
    for (size_t i = 0; i < o->feature_count; i++) {
        const size_t number = o->feature_numbers[i];
        if (number < 1 || number > r->columns->count)
            return io_fail(r->error, "%s: column %zu is needed, and the file has %zu column%s",
                           r->file, number, r->columns->count, plural(r->columns->count));
        if (!require(r, number - 1)) return false;
    }
    return true;
}

static void note_left_out(const request *r, int kind, const char *what) {
    const listing list = list_columns(r->columns, kind);
    if (list.count > 0)
        io_note(r->options, "%s: left out %s column%s %s", r->file, what, plural(list.count),
                list.text);
}

static bool fail_no_features(const request *r) {
    const listing text = list_columns(r->columns, COLUMN_TEXT);
    const listing ids = list_columns(r->columns, COLUMN_IDENTIFIERS);
    if (ids.count > 0)
        return io_fail(r->error,
                       "%s: the only numbers are the identifiers in column%s %s; to cluster them, "
                       "name them in --columns",
                       r->file, plural(ids.count), ids.text);
    for (size_t i = 0; i < r->columns->count; i++)
        if (r->columns->at[i].role != ROLE_LEFT_OUT)
            return io_fail_usage(r->error,
                                 "%s: no column of numbers is left; check --columns, --ignore, "
                                 "--truth and --weights%s",
                                 r->file,
                                 text.count && r->options->categories == CATEGORIES_AUTO
                                     ? ", or cluster the text with --categories onehot"
                                     : "");
    return io_fail(r->error,
                   "%s: no column holds numbers%s%s; check --separator, --quote, --skip and --na",
                   r->file, text.count ? "; there is text in column " : "", text.text);
}

bool columns_choose(columns *c, const table_options *options, const char *file, io_error *error) {
    const request r = {.columns = c, .options = options, .file = file, .error = error};
    const bool lacks_truth =
        options->truth && options->truth_is_optional && !columns_have(c, options->truth);
    if (!apply(r, "--weights", options->weights, ROLE_WEIGHTS) ||
        !apply(r, "--truth", lacks_truth ? NULL : options->truth, ROLE_TRUTH) ||
        !apply(r, "--ignore", options->ignore, ROLE_IGNORED) ||
        !apply(r, "--columns", options->columns, ROLE_FEATURE) ||
        (options->feature_count > 0 && !require_features(&r)))
        return false;
    for (size_t i = 0; i < c->count; i++) {
        if (options->columns || options->feature_count > 0)
            give_role(c, i, ROLE_IGNORED);
        else if (c->at[i].kind == COLUMN_NUMBERS || c->at[i].is_category)
            give_role(c, i, ROLE_FEATURE);
    }
    if (c->feature_count + c->category_count == 0) return fail_no_features(&r);
    note_left_out(&r, COLUMN_ROW_NAMES, "the row names in");
    const listing ids = list_columns(c, COLUMN_IDENTIFIERS);
    if (ids.count > 0)
        io_note(options, "%s: left out the identifiers in column%s %s; --columns brings them back",
                file, plural(ids.count), ids.text);
    note_left_out(&r, COLUMN_LABEL, "the labels in");
    if (options->categories == CATEGORIES_ONEHOT) return true; /* the census has told of the rest */
    const listing text = list_columns(c, COLUMN_TEXT);
    const bool offers = options->categories == CATEGORIES_AUTO;
    if (text.count > 0)
        io_note(options, "%s: left out the text in column%s %s%s", file, plural(text.count),
                text.text, offers ? "; --categories onehot takes text of few values" : "");
    note_left_out(&r, COLUMN_EMPTY, "empty");
    return true;
}
