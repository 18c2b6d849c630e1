#include "command/read/reread.h"

bool reread_batches(table *t, size_t n, batch_visitor visit, void *user, io_error *error) {
    if (!table_rewind(t, error)) return false;
    size_t done = 0;
    for (table_batch batch; table_read(t, &batch, error); done += batch.features.n) {
        const size_t count = batch.features.n;
        if (count == 0 && done == n) return true;
        if (count == 0 || count > n - done)
            return table_check_unchanged(t, error) &&
                   io_fail(error, "the input changed while it was being clustered; leave it alone "
                                  "until the end, or use a copy");
        if (!visit(user, &batch, done, error)) return false;
    }
    return false;
}
