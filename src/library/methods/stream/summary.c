#include "library/methods/stream/summary.h"

#include "library/core/distance/rule.h"

#include <stdlib.h>
#include <string.h>

glc_status glc_summaries_reserve(glc_context *ctx, glc_summaries *s, size_t more) {
    if (s->means && s->count + more <= s->capacity) return GLC_OK;
    const size_t capacity = glc_max(s->count + more, s->capacity + s->capacity / 2);
    float *means = glc_realloc(ctx, s->means, capacity, s->d * sizeof *means);
    if (!means) return GLC_ERR_MEMORY;
    s->means = means;
    glc_mass *masses = glc_realloc(ctx, s->masses, capacity, sizeof *masses);
    if (!masses) return GLC_ERR_MEMORY;
    s->masses = masses;
    s->capacity = capacity;
    return GLC_OK;
}

void glc_summaries_free(glc_summaries *s) {
    free(s->means);
    free(s->masses);
    *s = (glc_summaries){.d = s->d};
}

glc_status glc_summaries_append(glc_context *ctx, glc_summaries *s, const glc_summaries *more) {
    if (more->count == 0) return GLC_OK;
    GLC_TRY(glc_summaries_reserve(ctx, s, more->count));
    memcpy(glc_summary_mean(s, s->count), more->means, more->count * s->d * sizeof *s->means);
    memcpy(s->masses + s->count, more->masses, more->count * sizeof *s->masses);
    s->count += more->count;
    return GLC_OK;
}

void glc_summaries_remove_first(glc_summaries *s, size_t count) {
    s->count -= count;
    if (count == 0 || s->count == 0) return;
    memmove(s->means, glc_summary_mean(s, count), s->count * s->d * sizeof *s->means);
    memmove(s->masses, s->masses + count, s->count * sizeof *s->masses);
}

void glc_summaries_rescale(glc_summaries *s, const glc_frame_column *from,
                           const glc_frame_column *to) {
    for (size_t i = 0; i < s->count; i++) {
        float *mean = glc_summary_mean(s, i);
        for (size_t j = 0; j < s->d; j++)
            mean[j] = glc_working_float((mean[j] / from[j].gain + (from[j].origin - to[j].origin)) *
                                        to[j].gain);
    }
}

glc_status glc_summaries_add(glc_context *ctx, glc_summaries *s, const double *mean,
                             glc_mass mass) {
    GLC_TRY(glc_summaries_reserve(ctx, s, 1));
    for (size_t j = 0; j < s->d; j++) glc_summary_mean(s, s->count)[j] = glc_working_float(mean[j]);
    s->masses[s->count++] = mass;
    return GLC_OK;
}

/* Fills k empty groups. The spread is measured about the finished means, so it cancels nothing. */
static void fill_groups(const glc_summaries *members, const int32_t *labels, double *sums,
                        const glc_summaries *groups) {
    const size_t d = members->d;
    for (size_t i = 0; i < members->count; i++) {
        const double weight = members->masses[i].weight;
        const float *x = glc_summary_mean(members, i);
        double *sum = sums + (size_t)labels[i] * d;
        for (size_t j = 0; j < d; j++) sum[j] += weight * x[j];
        groups->masses[labels[i]].weight += weight;
        groups->masses[labels[i]].rows += members->masses[i].rows;
    }
    for (size_t c = 0; c < groups->count; c++)
        for (size_t j = 0; j < d && groups->masses[c].rows > 0; j++)
            glc_summary_mean(groups, c)[j] =
                glc_working_float(sums[c * d + j] / groups->masses[c].weight);
    for (size_t i = 0; i < members->count; i++) {
        const float dist2 =
            glc_dist2(glc_summary_mean(members, i), glc_summary_mean(groups, (size_t)labels[i]), d);
        groups->masses[labels[i]].ssq += members->masses[i].ssq + members->masses[i].weight * dist2;
    }
}

glc_status glc_summaries_add_groups(glc_context *ctx, glc_summaries *s,
                                    const glc_summaries *members, const int32_t *labels, size_t k) {
    GLC_TRY(glc_summaries_reserve(ctx, s, k));
    double *sums = glc_alloc(ctx, k * s->d, sizeof *sums);
    if (!sums) return GLC_ERR_MEMORY;
    const glc_summaries groups = {s->d, k, k, glc_summary_mean(s, s->count), s->masses + s->count};
    memset(groups.masses, 0, k * sizeof *groups.masses);
    fill_groups(members, labels, sums, &groups);
    free(sums);
    for (size_t c = 0; c < k; c++) {
        if (groups.masses[c].rows == 0) continue;
        memmove(glc_summary_mean(s, s->count), glc_summary_mean(&groups, c),
                s->d * sizeof *s->means);
        s->masses[s->count++] = groups.masses[c];
    }
    return GLC_OK;
}

glc_rows glc_summaries_rows(const glc_context *ctx, const glc_summaries *s) {
    glc_rows rows = {.x = s->means, .n = s->count, .d = s->d, .stride = s->d};
    (void)glc_find_range(ctx, rows.x, rows.n, rows.d, rows.d, &rows.x_range);
    return rows;
}

void glc_mass_put(glc_writer *writer, const glc_mass *mass) {
    glc_put_u64(writer, mass->rows);
    glc_put_double(writer, mass->weight);
    glc_put_double(writer, mass->ssq);
}

glc_mass glc_mass_get(glc_reader *reader) {
    glc_mass mass;
    mass.rows = glc_get_u64(reader);
    mass.weight = glc_get_double(reader);
    mass.ssq = glc_get_double(reader);
    reader->damaged |=
        !(isfinite(mass.weight) && mass.weight >= 0 && isfinite(mass.ssq) && mass.ssq >= 0 &&
          (mass.rows > 0) == (mass.weight > 0) && mass.rows <= INT64_MAX);
    return mass;
}

void glc_summaries_put(glc_writer *writer, const glc_summaries *s) {
    glc_put_u64(writer, s->count);
    glc_put_floats(writer, s->means, s->count * s->d);
    for (size_t i = 0; i < s->count; i++) glc_mass_put(writer, &s->masses[i]);
}

glc_status glc_summaries_get(glc_reader *reader, glc_summaries *s, size_t most) {
    const uint64_t count = glc_get_u64(reader);
    GLC_TRY(glc_reader_require(reader, count <= most));
    GLC_TRY(glc_reader_expect(reader, count, s->d * sizeof(float) + sizeof(glc_mass)));
    GLC_TRY(glc_summaries_reserve(reader->ctx, s, count));
    glc_get_floats(reader, s->means, count * s->d);
    for (; s->count < count; s->count++) {
        s->masses[s->count] = glc_mass_get(reader);
        reader->damaged |= s->masses[s->count].rows == 0;
    }
    return glc_reader_require(reader, true);
}
