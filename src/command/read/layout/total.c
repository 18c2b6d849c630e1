/* A total holds the sums or the means of the rows above, rounded to the digits that it shows. In a
 * small table a point may do so too, as 3,3 does below 1,1 and 2,2. So each column that agrees
 * multiplies the chance of such an accident by the share of likely values that would agree as well,
 * and only a small product makes a total. A label unlike the others lowers the bar. */
#include "command/read/layout/total.h"

#include <stdlib.h>

typedef struct column_sums {
    double count, sum, least, most;
    uint64_t nonzero;
} column_sums;

static bool is_called_total(const fields *row) {
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum",
                                        "summe", "gesamt", "totaal", "totale",      NULL};
    for (size_t i = 0; i < row->count; i++)
        if (span_is_any(row->at[i], words)) return true;
    return false;
}

bool totals_open(totals *t, const reading *job, sample rows, io_error *error) {
    const columns *all = &job->columns;
    *t = (totals){job, calloc(all->feature_count, sizeof *t->sums), SIZE_MAX, SIZE_MAX, 0, false};
    if (!t->sums) return io_fail_memory(error);
    for (size_t j = 0; j < all->feature_count; j++)
        t->sums[j] = (column_sums){.least = INFINITY, .most = -INFINITY};
    for (size_t i = all->count; i-- > 0;)
        if (all->at[i].kind != COLUMN_NUMBERS && all->at[i].kind != COLUMN_EMPTY) t->label = i;
    size_t called = 0;
    for (size_t above = SIZE_MAX; sample_next(&rows);) { /* the last label may be the total's */
        called += is_called_total(rows.row);
        if (t->label >= rows.row->count || sample_count_numbers(&rows) == 0) continue;
        if (above < t->shortest) t->shortest = above;
        if (above > t->longest && above != SIZE_MAX) t->longest = above;
        above = rows.row->at[t->label].length;
    }
    t->name_is_category = called > 1;
    return true;
}

void totals_close(totals *t) {
    free(t->sums);
}

void totals_add(totals *t, const double *features) {
    column_sums *c = t->sums;
    for (const double *x = features, *end = x + t->job->columns.feature_count; x < end; x++, c++) {
        if (isnan(*x)) continue;
        c->count++;
        c->nonzero += *x != 0;
        c->sum += *x;
        if (*x < c->least) c->least = *x;
        if (*x > c->most) c->most = *x;
    }
}

/* The place values of the last digit shown, and of the last that is not 0: 0.1 and 10 in "250.0".
 */
static void find_places(span cell, double value, double *shown, double *significant) {
    double digits = 0;
    double without_zeros = 0;
    for (size_t i = 0; i < cell.length && cell.text[i] != 'e' && cell.text[i] != 'E'; i++) {
        if (!is_digit(cell.text[i])) continue;
        digits = 10 * digits + (cell.text[i] - '0');
        if (cell.text[i] != '0') without_zeros = digits;
    }
    *shown = digits > 0 ? fabs(value) / digits : 0.5;
    *significant = digits > 0 ? fabs(value) / without_zeros : INFINITY;
}

/* The chance that a point agrees so well with the sum or the mean; above 1 if it does not agree.
 * The rows above were rounded too, which moves a sum by about the root of their number. */
static double chance_in_column(const column_sums *c, span cell, double value) {
    enum { DISAGREEMENT = 30 };
    double unit = 0;
    double step = 0;
    find_places(cell, value, &unit, &step);
    unit = fmax(unit, 1e-12 * fmax(fabs(c->most), fabs(c->least)) * sqrt(c->count));
    step = fmax(step, unit);
    const double spread = (c->most - c->least) / 2;
    const double off_sum = fabs(value - c->sum);
    const double off_mean = fabs(value - c->sum / c->count);
    double chance = DISAGREEMENT;
    if (off_sum <= unit * (0.5 + sqrt(c->count))) {
        const double window = fmax(c->nonzero > 2 ? unit : step, 2 * off_sum); /* as 10, 20, 30 */
        const double beyond = fmax(value - c->most, c->least - value);
        const bool has_both_signs = c->least < 0 && c->most > 0;
        chance = beyond > window ? window / beyond / c->count : 1;
        if (has_both_signs && beyond < -window && off_sum < unit)
            chance = fmin(chance, step / spread);
    }
    if (off_mean <= 0.75 * unit) chance = fmin(chance, fmin(1, step / spread));
    return chance;
}

size_t totals_rows_from_end(const totals *t, const fields *row, const double *features) {
    const columns *all = &t->job->columns;
    const size_t length = t->label < row->count ? row->at[t->label].length : t->shortest;
    const bool is_set_apart =
        t->label < row->count && (length < t->shortest || length > t->longest);
    const bool stands_out = length == 0 || (t->shortest == t->longest && length > t->longest + 1);
    double log_chance = is_set_apart ? -(double)stands_out : 1;
    double previous = NAN;
    ptrdiff_t lead = 0; /* of the columns that agree */
    for (size_t i = 0; i < all->count; i++) {
        if (all->at[i].role != ROLE_FEATURE) continue;
        const column_sums *c = &t->sums[all->at[i].feature];
        const double value = features[all->at[i].feature];
        if (isnan(value) || value == previous || c->count < (is_set_apart ? 2 : 3)) continue;
        const double chance = chance_in_column(c, row->at[i], value);
        log_chance += log10(chance);
        lead += chance <= 1 ? 1 : -1;
        previous = value;
    }
    if (lead >= 0 && log_chance < -2) return log_chance < -5 ? TOTALS_MOST_ROWS : 1;
    return !t->name_is_category && is_called_total(row);
}
