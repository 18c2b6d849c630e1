#include "command/profile/examples.h"

#include "command/profile/wording.h"
#include "command/read/cell/number.h"
#include "command/runtime/ranks.h"

#include <math.h>

/* Whether the data set has every row as the centers' method saw it. */
static bool holds_all_rows(const profile *p) {
    return !p->sample && !ranks_are_several();
}

bool example_finder_open(example_finder *f, io_error *error) {
    const profile *p = f->profile;
    const dataset *input = p->input;
    if (p->d == 0 || (metric_is_angular(input->metric) && input->scaled && !holds_all_rows(p)))
        return true;
    f->scales = calloc(p->d, sizeof *f->scales);
    f->row = calloc(p->d, sizeof *f->row);
    if (!f->scales || !f->row) return io_fail(error, "out of memory");
    /* Among ranks, a first summary needs them all, and loading makes none of a lone column. */
    const bool can_ask = input->data && (p->d > 1 || !ranks_are_several());
    for (size_t j = 0; j < p->d; j++) {
        glc_column_summary column = {.size = sizeof column};
        column.scale = input->scaled && p->deviation[j] > 0 ? p->deviation[j] : 1;
        if (can_ask && glc_data_summarize(input->data, j, &column) != GLC_OK)
            return io_fail(error, "cannot summarize column %zu", j + 1);
        f->scales[j] = column.scale;
    }
    return true;
}

void example_finder_close(example_finder *f) {
    free(f->scales);
    free(f->row);
}

/* The row at length 1, where the centers are. */
static const double *normalized(const example_finder *f, const labeled_row *row) {
    const profile *p = f->profile;
    if (holds_all_rows(p) && glc_data_read(p->input->data, row->index, 1, f->row) == GLC_OK)
        return f->row;
    double mean = 0;
    double length = 0;
    for (size_t j = 0; j < p->d; j++) {
        f->row[j] = isnan(row->values[j]) ? p->overall[j] : row->values[j];
        if (p->input->metric == GLC_METRIC_PEARSON) mean += f->row[j] / (double)p->d;
    }
    for (size_t j = 0; j < p->d; j++) length = hypot(length, f->row[j] - mean);
    for (size_t j = 0; j < p->d; j++) f->row[j] = (f->row[j] - mean) / length;
    return f->row;
}

/* `*known` is the share of its columns that the row has a value in. */
static double measure(const example_finder *f, const labeled_row *row, double *known) {
    const size_t d = f->profile->d;
    const dataset *input = f->profile->input;
    const double *x = metric_is_angular(input->metric) ? normalized(f, row) : row->values;
    const double *center = f->result->centers + (size_t)row->label * d;
    size_t count = 0;
    double sum = 0;
    double squares = 0;
    double most = 0;
    for (size_t j = 0; j < d; j++) {
        if (!isnan(row->values[j])) count++;
        if (isnan(x[j])) continue;
        const double gap = fabs(x[j] - center[j]) / f->scales[j];
        sum += gap;
        squares += gap * gap;
        if (gap > most) most = gap;
    }
    *known = (double)count / (double)d;
    if (metric_is_angular(input->metric)) return squares / 2;
    if (input->metric == GLC_METRIC_CHEBYSHEV) return most;
    return input->metric == GLC_METRIC_MANHATTAN ? sum / *known : sqrt(squares / *known);
}

static void free_cells(example_row *e) {
    for (char **cell = e->cells; cell && *cell; cell++) free(*cell);
    free((void *)e->cells);
    e->cells = NULL;
}

static bool copy_row(example_row *e, const example_finder *f, const labeled_row *row,
                     io_error *error) {
    const profile *p = f->profile;
    const span *cells = NULL;
    if (p->sample) {
        e->line = p->lines ? p->lines[row->index] : 0;
    } else {
        e->row = row->index + 1;
        e->line = table_line(p->input->source, row->in_batch);
        if (!table_cells(p->input->source, row->in_batch, &cells, error)) return false;
    }
    e->cells = (char **)calloc(f->column_count + 1, sizeof *e->cells);
    if (!e->cells) return io_fail(error, "out of memory");
    for (size_t i = 0; i < f->column_count; i++) {
        const size_t at = f->columns[i];
        number_text number;
        span text = cells ? cells[at] : span_of("");
        if (p->sample && !isnan(row->values[at]))
            text = number_spell(row->values[at], p->sample->type == GLC_FLOAT32, &number);
        e->cells[i] = excerpt_copy(text);
        if (!e->cells[i]) return io_fail(error, "out of memory");
    }
    return true;
}

/* Returns the empty place that a row of this rank takes in the list, or NULL. */
static example_row *make_room(example_row *list, double *ranks, size_t *count, double rank) {
    if (*count == DETAIL_EXAMPLES && !(rank < ranks[*count - 1])) return NULL;
    if (*count == DETAIL_EXAMPLES) free_cells(&list[--*count]);
    size_t at = (*count)++;
    for (; at > 0 && rank < ranks[at - 1]; at--) {
        list[at] = list[at - 1];
        ranks[at] = ranks[at - 1];
    }
    ranks[at] = rank;
    list[at] = (example_row){0};
    return &list[at];
}

bool examples_offer(examples *of, const example_finder *f, const labeled_row *row,
                    io_error *error) {
    if (!f->scales || !(row->weight > 0)) return true;
    double known = 1;
    const double distance = measure(f, row, &known);
    /* A row with few values is near or far by chance, so it is a poorer example of either. */
    example_row *places[] = {
        make_room(of->typical, of->ranks[0], &of->typical_count, distance / (known * known)),
        make_room(of->farthest, of->ranks[1], &of->farthest_count, -distance * sqrt(known))};
    for (size_t i = 0; i < 2; i++) {
        if (!places[i]) continue;
        places[i]->distance = distance;
        if (!copy_row(places[i], f, row, error)) return false;
    }
    return true;
}

static bool is_typical(const examples *of, const example_row *e) {
    for (size_t i = 0; i < of->typical_count; i++)
        if (of->typical[i].row == e->row && of->typical[i].line == e->line) return true;
    return false;
}

void examples_finish(examples *of) {
    size_t kept = 0;
    for (size_t i = 0; i < of->farthest_count; i++) {
        example_row e = of->farthest[i];
        if (is_typical(of, &e))
            free_cells(&e);
        else
            of->farthest[kept++] = e;
    }
    of->farthest_count = kept;
    for (size_t i = 1; i < kept; i++) /* gaps may have ranked them otherwise */
        for (size_t at = i; at > 0 && of->farthest[at - 1].distance < of->farthest[at].distance;
             at--) {
            const example_row nearer = of->farthest[at - 1];
            of->farthest[at - 1] = of->farthest[at];
            of->farthest[at] = nearer;
        }
}

void examples_free(examples *of) {
    for (size_t i = 0; i < of->typical_count; i++) free_cells(&of->typical[i]);
    for (size_t i = 0; i < of->farthest_count; i++) free_cells(&of->farthest[i]);
    *of = (examples){0};
}
