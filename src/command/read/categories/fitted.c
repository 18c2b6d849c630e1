#include "command/read/categories/fitted.h"

#include "command/base/unicode.h"

static bool fail_to_match(io_error *error) {
    return io_fail(error,
                   "the model's categories do not match its columns; fit it again with --model");
}

/* Without the "=value" of a category's first indicator. */
static bool copy_name(const char *feature, const category *one, char **name, io_error *error) {
    const size_t suffix = one ? 1 + strlen(one->values.entries[0].text) : 0;
    if (suffix > strlen(feature)) return fail_to_match(error);
    *name = span_copy((span){feature, strlen(feature) - suffix});
    return *name || io_fail_memory(error);
}

bool fitted_collapse(fitted_columns *f, const coding *c, table_options *options, io_error *error) {
    const size_t d = options->fitted_count;
    f->names = options->fitted_names ? (char **)calloc(d, sizeof *f->names) : NULL;
    f->numbers = calloc(d, sizeof *f->numbers);
    f->are_categories = calloc(d, sizeof *f->are_categories);
    if ((options->fitted_names && !f->names) || !f->numbers || !f->are_categories)
        return io_fail_memory(error);
    size_t found = 0;
    size_t j = 0;
    for (; j < d; f->count++) {
        const category *one =
            found < c->count && c->at[found].place == f->count ? &c->at[found++] : NULL;
        if (f->names && !copy_name(options->fitted_names[j], one, &f->names[f->count], error))
            return false;
        if (options->feature_numbers) f->numbers[f->count] = options->feature_numbers[j];
        f->are_categories[f->count] = one != NULL;
        j += one ? one->values.count : 1;
    }
    if (j != d || found != c->count) return fail_to_match(error);
    if (options->feature_count == 0) return true;
    options->feature_names = (const char *const *)f->names;
    options->feature_numbers = f->numbers;
    options->feature_count = f->count;
    return true;
}

static bool names_category(const fitted_columns *f, const char *name) {
    for (size_t place = 0; name && place < f->count; place++)
        if (f->are_categories[place] &&
            unicode_same_letters(span_of(name), span_of(f->names[place])))
            return true;
    return false;
}

void fitted_mark(const fitted_columns *f, const table_options *options, columns *all) {
    all->fitted_categories = f->are_categories;
    all->fitted_places = f->count;
    if (options->columns || options->feature_count > 0) return; /* they say which to take */
    for (column *c = all->at; c < all->at + all->count; c++)
        c->is_category =
            f->names && all->has_header ? names_category(f, c->name) : c->kind == COLUMN_TEXT;
}

bool fitted_knows_first_row(const fitted_columns *f, coding *c, reading *job) {
    size_t known = 0;
    for (size_t i = 0; i < job->columns.count; i++) {
        const column *from = &job->columns.at[i];
        if (from->role != ROLE_CATEGORY || from->feature >= c->count) continue;
        span text;
        span key;
        io_error unheard;
        known += reading_cell(job, 0, i, &text, &unheard) &&
                 value_tidy(&c->buffer, text, &text, &unheard) &&
                 !unicode_same_letters(text, span_of(f->names[from->feature])) &&
                 value_key(&c->buffer, text, &key, &unheard) &&
                 dictionary_find(&c->at[from->feature].values, key) >= 0;
    }
    return 2 * known > c->count;
}

void fitted_free(fitted_columns *f) {
    for (size_t i = 0; f->names && i < f->count; i++) free(f->names[i]);
    free((void *)f->names);
    free(f->numbers);
    free(f->are_categories);
}
