#include "command/job/mixes.h"

void mixes_choose_clusters(details *d, size_t k, const uint64_t *sizes) {
    if (d->cluster_count > 0) return;
    for (size_t c = 0; c < k; c++) {
        if (d->cluster_count == DETAIL_CLUSTERS) {
            size_t least = 0;
            for (size_t g = 1; g < DETAIL_CLUSTERS; g++)
                if (sizes[d->clusters[g]] <= sizes[d->clusters[least]]) least = g;
            if (sizes[c] <= sizes[d->clusters[least]]) continue;
            memmove(d->clusters + least, d->clusters + least + 1,
                    (--d->cluster_count - least) * sizeof *d->clusters);
        }
        d->clusters[d->cluster_count++] = c;
    }
}

bool mixes_count(const details *d, mix_tally *t, span cell, int32_t label, io_error *error) {
    if (label < 0) return true;
    int group = (int)d->cluster_count - 1;
    while (group >= 0 && d->clusters[group] != (size_t)label) group--;
    if (cell.length > MIX_CELL_BYTES) cell.length = MIX_CELL_BYTES;
    t->groups = d->cluster_count;
    return mix_tally_add(t, cell, group, 1, error);
}

bool mixes_add(details *d, const mix_tally *t, const char *name, io_error *error) {
    if (!mix_tally_is_mix(t)) return true;
    if (d->mix_count < DETAIL_COLUMNS)
        return mix_tally_finish(t, name, MIX_VALUES, &d->mixes[d->mix_count++], error);
    d->mixes_omitted++;
    return true;
}
