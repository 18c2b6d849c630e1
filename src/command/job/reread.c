#include "command/job/reread.h"

#include "command/read/reread.h"

typedef struct relay {
    rows_visitor visit;
    void *user;
} relay;

static bool pass_features(void *user, const table_batch *batch, size_t first, io_error *error) {
    const relay *to = user;
    return to->visit(to->user, &batch->features, first, error);
}

bool reread_rows(table *t, size_t n, rows_visitor visit, void *user, io_error *error) {
    return reread_batches(t, n, pass_features, &(relay){visit, user}, error);
}
