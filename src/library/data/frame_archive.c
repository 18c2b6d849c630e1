#include "library/data/frame_archive.h"

#include <glcluster/sparse.h>

#include <math.h>

enum { SCALED = 1, NAMED = 2, NOTED = 4, CATEGORICAL = 8, BOUNDED = 16 };
enum { COLUMN_BYTES = 4 * 8 + 4 + 4 };

void glc_frame_put(glc_writer *writer, const glc_frame *frame) {
    glc_put_u32(writer, (uint32_t)frame->d);
    glc_put_u32(writer, (frame->scaled ? SCALED : 0U) | (frame->names ? NAMED : 0U) |
                            (frame->note ? NOTED : 0U) | (frame->categories ? CATEGORICAL : 0U) |
                            (frame->extremes ? BOUNDED : 0U));
    if (frame->note) glc_put_text(writer, frame->note);
    for (size_t j = 0; j < frame->d; j++) {
        const glc_frame_column *column = &frame->columns[j];
        glc_put_double(writer, column->shift);
        glc_put_double(writer, column->inverse_unit);
        glc_put_double(writer, column->origin);
        glc_put_double(writer, column->gain);
        glc_put_floats(writer, &column->fill, 1);
        glc_put_u32(writer, frame->numbers[j]);
        if (frame->names) glc_put_text(writer, frame->names[j]);
    }
    for (size_t j = 0; frame->categories && j < frame->d; j++)
        glc_put_u32(writer, frame->categories[j]);
    for (size_t j = 0; frame->extremes && j < 2 * frame->d; j++)
        glc_put_double(writer, frame->extremes[j]);
}

static bool is_positive(double value) {
    return isnormal(value) && value > 0;
}

static glc_status get_column(glc_reader *reader, glc_frame *frame, size_t j) {
    glc_frame_column *column = &frame->columns[j];
    column->shift = glc_get_double(reader);
    column->inverse_unit = glc_get_double(reader);
    column->origin = glc_get_double(reader);
    column->gain = glc_get_double(reader);
    glc_get_floats(reader, &column->fill, 1);
    frame->numbers[j] = glc_get_u32(reader);
    GLC_TRY(glc_reader_require(reader, isfinite(column->shift) && isfinite(column->origin) &&
                                           is_positive(column->inverse_unit) &&
                                           is_positive(column->gain)));
    return frame->names ? glc_get_text(reader, &frame->names[j]) : GLC_OK;
}

static glc_status get_categories(glc_reader *reader, glc_frame *frame) {
    frame->categories = glc_alloc(reader->ctx, frame->d, sizeof *frame->categories);
    if (!frame->categories) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < frame->d; j++) frame->categories[j] = glc_get_u32(reader);
    return glc_reader_require(reader, frame->scaled);
}

static glc_status get_extremes(glc_reader *reader, glc_frame *frame) {
    frame->extremes = glc_alloc(reader->ctx, 2 * frame->d, sizeof *frame->extremes);
    if (!frame->extremes) return GLC_ERR_MEMORY;
    for (size_t j = 0; j < 2 * frame->d; j++) {
        frame->extremes[j] = glc_get_double(reader);
        GLC_TRY(glc_reader_require(reader, !isnan(frame->extremes[j])));
    }
    return GLC_OK;
}

glc_status glc_frame_get(glc_reader *reader, glc_frame *frame) {
    const size_t d = glc_get_u32(reader);
    const uint32_t flags = glc_get_u32(reader);
    GLC_TRY(
        glc_reader_require(reader, d >= 1 && d <= GLC_MAX_SPARSE_COLUMNS && flags < 2 * BOUNDED));
    GLC_TRY(glc_reader_expect(reader, d, COLUMN_BYTES));
    GLC_TRY(glc_frame_init(reader->ctx, frame, d, &(const glc_data_options){0}));
    frame->scaled = flags & SCALED;
    if (flags & NOTED) GLC_TRY(glc_get_text(reader, &frame->note));
    if (flags & NAMED) {
        frame->names = glc_alloc(reader->ctx, d, sizeof *frame->names);
        if (!frame->names) return GLC_ERR_MEMORY;
    }
    for (size_t j = 0; j < d; j++) GLC_TRY(get_column(reader, frame, j));
    if (flags & CATEGORICAL) GLC_TRY(get_categories(reader, frame));
    return flags & BOUNDED ? get_extremes(reader, frame) : GLC_OK;
}
