#include "command/read/tray.h"

#include "command/read/cell/number.h"
#include "command/read/delimited/cell.h"
#include "command/read/message.h"

#include <math.h>
#include <stdlib.h>

bool tray_open(tray *t, const reading *job, glc_type type, io_error *error) {
    *t = (tray){.job = job, .type = type, .capacity = format_batch_rows(job->columns.count)};
    t->features = malloc(t->capacity * job->columns.feature_count * sizeof(double));
    t->weights = malloc(t->capacity * sizeof *t->weights);
    return (t->features && t->weights) || io_fail_memory(error);
}

void tray_close(tray *t) {
    free(t->features);
    free(t->weights);
}

const char *tray_put(tray *t, const column *c, double value) {
    if (is_missing_number(&t->job->missing, value)) value = NAN;
    const size_t place = t->rows * t->job->columns.feature_count + c->feature;
    if (c->role == ROLE_WEIGHTS)
        t->weights[t->rows] = value;
    else if (t->type == GLC_FLOAT32)
        ((float *)t->features)[place] = (float)value;
    else
        ((double *)t->features)[place] = value;
    return isfinite(value) && c->role == ROLE_FEATURE ? NULL : format_objection(t->job, c, value);
}

const char *tray_put_text(tray *t, const column *c, span cell) {
    double value = 0;
    if (number_parse(cell, '.', 0, &value)) return tray_put(t, c, value);
    if (is_missing_word(&t->job->missing, cell)) return tray_put(t, c, NAN);
    if (cell_is_infinity(cell)) return tray_put(t, c, INFINITY);
    return "is not a number; correct it, name it in --na if it means a missing value, or leave the "
           "column out with --ignore";
}

table_batch tray_serve(tray *t) {
    const columns *all = &t->job->columns;
    const table_batch batch = {.features = {t->features, t->rows, all->feature_count, 0, t->type},
                               .weights = all->has_weights ? t->weights : NULL};
    t->rows = 0;
    return batch;
}
