#include "command/commands/documents/map.h"

#include "command/job/plot.h"
#include "command/runtime/library.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_AXES = 64, NAME_SIZE = 40 }; /* the plot shows two principal components of these */

static float *measure_cosines(const collection *c, const glc_result *r, size_t axes) {
    float *cosines = malloc(r->n * axes * sizeof *cosines);
    for (size_t i = 0; cosines && i < r->n; i++)
        for (size_t a = 0; a < axes; a++)
            cosines[i * axes + a] =
                collection_lacks_vector(c, i)
                    ? 0
                    : (float)vectors_cosine(&c->vectors, i, r->centers + a * r->d);
    return cosines;
}

bool map_write(const job *j, const collection *c, io_error *error) {
    const glc_result *r = j->result;
    const size_t axes = r->k < MOST_AXES ? r->k : MOST_AXES;
    float *cosines = measure_cosines(c, r, axes);
    if (!cosines) return io_fail(error, "out of memory");
    for (size_t i = 0; i < r->n; i++)
        if (collection_lacks_vector(c, i)) cosines[i * axes] = NAN;
    char texts[MOST_AXES][NAME_SIZE];
    const char *names[MOST_AXES];
    for (size_t a = 0; a < axes; a++) {
        snprintf(texts[a], NAME_SIZE, "cosine with cluster %zu", a);
        names[a] = texts[a];
    }
    glc_data_options options;
    glc_data_options_init(&options, sizeof options);
    options.missing = GLC_MISSING_DROP;
    dataset shown = {.path = j->input.path, .d = axes, .names = names, .has_header = true};
    const glc_matrix x = {cosines, r->n, axes, 0, GLC_FLOAT32};
    const glc_status status = glc_data_from_matrix(j->ctx, &x, NULL, &options, &shown.data);
    const glc_result clusters = {.n = r->n, .d = axes, .k = r->k, .labels = r->labels};
    const bool written = library_check(j->ctx, status, NULL, error) &&
                         plot_clusters(j->plot, &shown, &clusters, error);
    glc_data_destroy(shown.data);
    free(cosines);
    return written;
}
