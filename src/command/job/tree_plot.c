#include "command/job/tree_plot.h"

#include "command/base/numbers.h"
#include "command/job/plot.h"
#include "command/plots/dendrogram.h"
#include "command/plots/heat_map.h"

#include <stdlib.h>

enum { NAME_SIZE = 256 };

typedef struct leaf_names {
    char texts[DENDROGRAM_NAMED_LEAVES][NAME_SIZE];
    const char *list[DENDROGRAM_NAMED_LEAVES];
} leaf_names;

/* The first column that is neither clustered nor ignored; the count of columns without one. */
static size_t naming_column(const dataset *input) {
    size_t column = 0;
    while (column < table_column_count(input->source) &&
           (input->used[column] || table_column_is_ignored(input->source, column)))
        column++;
    return column;
}

static bool read_names(table *t, size_t column, const glc_hac_details *tree, leaf_names *names,
                       io_error *error) {
    if (!table_rewind(t, error)) return false;
    table_batch batch;
    for (size_t leaf = 0, first = 0; leaf < tree->leaves; first += batch.features.n) {
        if (!table_read(t, &batch, error)) return false;
        if (batch.features.n == 0)
            return io_fail(error, "the input changed while it was being clustered");
        for (; leaf < tree->leaves && tree->rows[leaf] < first + batch.features.n; leaf++) {
            const span *cells = NULL;
            if (!table_cells(t, tree->rows[leaf] - first, &cells, error)) return false;
            const span name = cells[column];
            if (name.length > 0)
                snprintf(names->texts[leaf], NAME_SIZE, "%.*s",
                         (int)(name.length < NAME_SIZE ? name.length : NAME_SIZE), name.text);
        }
    }
    return true;
}

static bool name_leaves(const dataset *input, const glc_hac_details *tree, leaf_names *names,
                        io_error *error) {
    for (size_t leaf = 0; leaf < tree->leaves; leaf++) {
        snprintf(names->texts[leaf], NAME_SIZE, "row %s", grouped(tree->rows[leaf] + 1).text);
        names->list[leaf] = names->texts[leaf];
    }
    const size_t column = naming_column(input);
    return column == table_column_count(input->source) ||
           read_names(input->source, column, tree, names, error);
}

static bool write_picture(output *out, const dendrogram *plot, io_error *error) {
    picture_format format;
    picture image = {0};
    const bool written = picture_format_of("--dendrogram", output_path(out), &format, error) &&
                         dendrogram_draw(plot, format, &image, error) &&
                         output_write_whole(out, image.bytes, image.size, error);
    picture_destroy(&image);
    return written;
}

bool tree_plot(output *out, const job *j, bool is_cut, bool with_values, io_error *error) {
    const dataset *input = &j->input;
    const glc_hac_details *tree = j->result->details;
    const bool named = tree->leaves <= DENDROGRAM_NAMED_LEAVES;
    char caption[200];
    snprintf(caption, sizeof caption, "%s; %s linkage; %s distance%s%s",
             counted(tree->leaves, "row").text, option_word(OPTION_LINKAGE, j->settings->linkage),
             j->settings->precomputed ? "precomputed"
                                      : option_word(OPTION_METRIC, (int)input->metric),
             is_cut ? "; cut into " : "", is_cut ? counted(j->result->k, "cluster").text : "");
    const char **columns = plot_column_labels(input);
    if (!columns) return io_fail(error, "out of memory");
    leaf_names names;
    const heat_table values = {input->data, input->d, columns, input->metric, input->scaled};
    const dendrogram plot = {.title = short_name(input),
                             .caption = caption,
                             .tree = tree,
                             .labels = is_cut ? j->result->labels : NULL,
                             .leaf_names = named ? names.list : NULL,
                             .values = with_values ? &values : NULL};
    const bool written =
        (!named || name_leaves(input, tree, &names, error)) && write_picture(out, &plot, error);
    free((void *)columns);
    return written;
}
