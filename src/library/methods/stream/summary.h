/* Weighted points that stand for rows: what every stream method takes in and gives out. A row
 * itself is a summary of one. */
#ifndef GLC_METHODS_STREAM_SUMMARY_H
#define GLC_METHODS_STREAM_SUMMARY_H

#include "library/core/archive.h"
#include "library/core/rows.h"
#include "library/data/frame.h"

typedef struct glc_mass {
    uint64_t rows;
    double weight;
    double ssq; /* the rows' sum of weight x squared distance to their mean */
} glc_mass;

/* All zero but d is empty. */
typedef struct glc_summaries {
    size_t d, count, capacity;
    float *means; /* count x d working floats */
    glc_mass *masses;
} glc_summaries;

static inline float *glc_summary_mean(const glc_summaries *s, size_t i) {
    return s->means + i * s->d;
}

/* A view of `count` from `first` on. */
static inline glc_summaries glc_summaries_part(const glc_summaries *s, size_t first, size_t count) {
    return (glc_summaries){s->d, count, count, glc_summary_mean(s, first), s->masses + first};
}

/* Makes room for `more` behind the count. */
glc_status glc_summaries_reserve(glc_context *ctx, glc_summaries *s, size_t more);
void glc_summaries_free(glc_summaries *s);

glc_status glc_summaries_append(glc_context *ctx, glc_summaries *s, const glc_summaries *more);

void glc_summaries_remove_first(glc_summaries *s, size_t count);

/* Moves the means from one scale to another of the same shift and unit. */
void glc_summaries_rescale(glc_summaries *s, const glc_frame_column *from,
                           const glc_frame_column *to);

/* Appends one summary, whose mean is rounded to working floats. */
glc_status glc_summaries_add(glc_context *ctx, glc_summaries *s, const double *mean, glc_mass mass);

/* Appends one summary for each label below k that has members. */
glc_status glc_summaries_add_groups(glc_context *ctx, glc_summaries *s,
                                    const glc_summaries *members, const int32_t *labels, size_t k);

/* The means as rows for an engine, without weights. */
glc_rows glc_summaries_rows(const glc_context *ctx, const glc_summaries *s);

void glc_mass_put(glc_writer *writer, const glc_mass *mass);
glc_mass glc_mass_get(glc_reader *reader);
void glc_summaries_put(glc_writer *writer, const glc_summaries *s);

/* Reads at most `most` into an empty list. */
glc_status glc_summaries_get(glc_reader *reader, glc_summaries *s, size_t most);

#endif
