#include "library/data/distance_matrix.h"

#include "library/os/threads.h"

static bool is_as_given(const glc_data *data) {
    for (size_t j = 0; j < data->rows.d; j++)
        if (data->frame.columns[j].shift != 0) return false;
    return data->rows.metric == GLC_METRIC_EUCLIDEAN && !data->frame.scaled &&
           data->missing == GLC_MISSING_ERROR;
}

GLC_WIDE static bool has_negative(const float *row, size_t d) {
    int found = 0;
    for (size_t j = 0; j < d; j++) found |= row[j] < 0;
    return found;
}

typedef struct check_job {
    const glc_rows *rows;
    size_t *bad;
} check_job;

static void find_bad_row(void *user, size_t first, size_t end) {
    const check_job job = *(const check_job *)user;
    size_t i = first;
    while (i < end && glc_row(job.rows, i)[i] == 0 &&
           !has_negative(glc_row(job.rows, i), job.rows->d))
        i++;
    if (i == end) return;
    glc_parallel_lock();
    *job.bad = glc_min(*job.bad, i);
    glc_parallel_unlock();
}

static glc_status check_distances(const glc_data *data) {
    const glc_rows *rows = &data->rows;
    size_t bad = rows->n;
    glc_parallel_for(glc_threads_for(data->ctx, rows->n * rows->n), rows->n, GLC_ANY_CHUNK,
                     find_bad_row, &(check_job){rows, &bad});
    if (bad == rows->n) return GLC_OK;
    const float *row = glc_row(rows, bad);
    size_t j = 0;
    while (j == bad ? row[j] == 0 : row[j] >= 0) j++;
    return glc_fail(data->ctx, GLC_ERR_DATA, "row %zu, %s: %g %s", bad + 1,
                    glc_frame_label(&data->frame, j).text, glc_frame_undo(&data->frame, j, row[j]),
                    j == bad ? "is the row's distance to itself, expected 0; similarities must "
                               "first be turned into distances"
                             : "is negative, expected a distance");
}

glc_status glc_distance_matrix_check(const glc_data *data) {
    const glc_rows *rows = &data->rows;
    if (!is_as_given(data))
        return glc_fail(data->ctx, GLC_ERR_ARGUMENT,
                        "precomputed distances are used as they are: with a shift of zeros, and no "
                        "metric, scale or rule for missing values");
    if (rows->n != rows->d)
        return glc_fail(data->ctx, GLC_ERR_DATA,
                        "the matrix has %zu rows of %zu columns, expected a square%s", rows->n,
                        rows->d,
                        rows->d == rows->n + 1
                            ? "; if the first column is names, pass the rows without that column"
                        : rows->n == rows->d + 1
                            ? "; if the first row is names, pass the matrix without that row"
                            : "");
    return check_distances(data);
}

glc_status glc_distance_matrix_check_symmetry(const glc_data *data) {
    const glc_rows *rows = &data->rows;
    for (size_t i = 0; i < rows->n; i++)
        for (size_t j = 0; j < i; j++) {
            const float below = glc_row(rows, i)[j];
            const float above = glc_row(rows, j)[i];
            if (fabsf(below - above) <= 1e-5F * above) continue;
            return glc_fail(data->ctx, GLC_ERR_DATA,
                            "row %zu, %s: %g differs from the %g across the diagonal, expected a "
                            "symmetric matrix",
                            i + 1, glc_frame_label(&data->frame, j).text,
                            glc_frame_undo(&data->frame, j, below),
                            glc_frame_undo(&data->frame, i, above));
        }
    return GLC_OK;
}
