#include "command/job/mixes.h"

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
        return mix_tally_finish(t, name, &d->mixes[d->mix_count++], error);
    d->mixes_omitted++;
    return true;
}
