#include "command/job/distance_matrix.h"

#include "command/runtime/library.h"

#include <math.h>
#include <stdlib.h>

bool distance_matrix_prepare(settings *s, io_error *error) {
    static const option_id for_coordinates[] = {OPTION_METRIC, OPTION_SCALE,  OPTION_MISSING,
                                                OPTION_SHIFT,  OPTION_SAMPLE, OPTION_CATEGORIES,
                                                OPTION_NOMINAL};
    if (!s->precomputed) return true;
    for (size_t i = 0; i < sizeof for_coordinates / sizeof(option_id); i++)
        if (s->given[for_coordinates[i]])
            return io_fail_usage(
                error, "%s is for coordinates, and --precomputed gives distances; leave it out",
                option_table[for_coordinates[i]].flag);
    s->shift = "none";
    return true;
}

/* Compares a band of rows at a time with those columns, so the matrix is never held twice. */
enum { BAND = 256 };

static bool is_distance_matrix(const glc_data *data, size_t n, double *band, double *row) {
    for (size_t first = 0; first < n; first += BAND) {
        const size_t count = n - first < BAND ? n - first : BAND;
        if (glc_data_read(data, first, count, band) != GLC_OK) return false;
        for (size_t i = first; i < n; i++) {
            if (glc_data_read(data, i, 1, row) != GLC_OK || !(fabs(row[i]) < 1e-12)) return false;
            for (size_t b = 0; b < count; b++)
                if (!(fabs(band[b * n + i] - row[first + b]) <= 1e-5 * fabs(row[first + b])))
                    return false;
        }
    }
    return true;
}

bool distance_matrix_ask(const job *j, const char *remedy, io_error *error) {
    const settings *s = j->settings;
    const size_t n = j->input.rows;
    if (s->precomputed || s->given[OPTION_METRIC] || j->input.scaled || n != j->input.d || n < 3)
        return true;
    double *room = calloc(BAND + 1, n * sizeof *room);
    if (!room) return io_fail(error, "out of memory");
    const bool is_matrix = is_distance_matrix(j->input.data, n, room + n, room);
    free(room);
    return !is_matrix ||
           io_fail(error,
                   "%s is square and symmetric, with zeros on its diagonal; if it holds distances, "
                   "%s --precomputed, and if its rows are points, --metric euclidean",
                   input_name(j->input.path), remedy);
}
