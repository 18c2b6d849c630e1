/* PNG and JPEG: a row of red, green and blue for each pixel, line by line as a viewer shows them.
 * A wholly transparent pixel is a row without values, so it keeps its place and joins no cluster.
 */
#include "command/read/image/image.h"
#include "command/read/array.h"
#include "command/read/cell/number.h"
#include "command/read/formats/formats.h"

#define PNG_MAGIC "\x89PNG"
#define JPEG_MAGIC "\xff\xd8\xff"

enum { COLORS = 3 };

typedef struct image_reader {
    image image;
    size_t first; /* the pixel in the first row of the latest batch */
    number_text cell;
} image_reader;

static bool image_recognizes(const reading *job, span start) {
    (void)job;
    return span_starts(start, PNG_MAGIC) || span_starts(start, JPEG_MAGIC);
}

/* A file that cannot be mapped is read into `*copy`, which the caller frees. */
static bool read_whole(source *input, char **copy, span *bytes, io_error *error) {
    *bytes = source_map(input);
    if (bytes->text) return true;
    size_t capacity = 0;
    for (size_t got = 1; got > 0; bytes->length += got)
        if (!array_reserve(copy, &capacity, bytes->length + SOURCE_PEEK_MAX, 1, error) ||
            !source_read_some(input, *copy + bytes->length, SOURCE_PEEK_MAX, &got, error))
            return false;
    bytes->text = *copy;
    return true;
}

static bool decode(reading *job, image *im, io_error *error) {
    span bytes;
    if (!source_peek(job->input, strlen(PNG_MAGIC), &bytes, error)) return false;
    const bool is_png = span_starts(bytes, PNG_MAGIC);
    char *copy = NULL;
    const bool ok = read_whole(job->input, &copy, &bytes, error) &&
                    (is_png ? image_decode_png : image_decode_jpeg)(bytes, job->file, im, error);
    if (!copy) source_let_go(job->input, bytes);
    free(copy);
    return ok;
}

static bool shows_anything(const image *im) {
    for (size_t y = 0; y < im->height; y++)
        for (size_t x = 0; x < im->width; x++)
            if (image_alpha(im, image_pixel(im, x, y)) > 0) return true;
    return false;
}

static bool image_open(reading *job, io_error *error) {
    static const char *const names[COLORS] = {"red", "green", "blue"};
    image_reader *r = job->reader;
    if (job->options.na)
        return io_fail_usage(error, "--na is for tables, but %s is a picture", job->file);
    if (!decode(job, &r->image, error) || !columns_create(&job->columns, COLORS, job->file, error))
        return false;
    if (!shows_anything(&r->image))
        return io_fail(error, "%s: every pixel is transparent, so the picture has no colors",
                       job->file);
    if (r->image.is_cmyk)
        io_note(&job->options,
                "%s: its CMYK inks were turned into red, green and blue without a printer's "
                "profile, so the colors are approximate",
                job->file);
    job->image = &r->image;
    job->columns.has_header = true;
    for (size_t j = 0; j < COLORS; j++)
        if (!columns_name(&job->columns, j, span_of(names[j]), job->file, 0, error)) return false;
    return true;
}

static bool image_start(reading *job, io_error *error) {
    return batch_open(job, GLC_FLOAT32, COLORS, error);
}

static float value_of(const image *im, const uint8_t *pixel, size_t channel) {
    return image_alpha(im, pixel) > 0 ? image_sample(im, pixel, channel) : NAN;
}

/* Fills one column of the batch, whose `rows` are set. */
static void read_channel(const image_reader *r, const reading *job, size_t channel) {
    const image im = r->image;
    const row_batch *b = &job->batch;
    const column *c = &job->columns.at[channel];
    const size_t d = job->columns.feature_count;
    for (size_t i = 0, x = r->first % im.width, y = r->first / im.width; i < b->rows; i++) {
        const float value = value_of(&im, image_pixel(&im, x, y), channel);
        if (c->role == ROLE_WEIGHTS)
            b->weights[i] = value;
        else
            ((float *)b->features)[i * d + c->feature] = value;
        if (++x < im.width) continue;
        x = 0;
        y++;
    }
}

static bool image_read(reading *job, io_error *error) {
    (void)error;
    image_reader *r = job->reader;
    r->first = (size_t)job->rows_read;
    const size_t left = r->image.width * r->image.height - r->first;
    job->batch.rows = left < job->batch.capacity ? left : job->batch.capacity;
    for (size_t j = 0; j < COLORS; j++)
        if (column_is_used(&job->columns.at[j])) read_channel(r, job, j);
    return true;
}

static bool image_cell(reading *job, size_t row, size_t index, span *text, io_error *error) {
    (void)error;
    image_reader *r = job->reader;
    const image *im = &r->image;
    const size_t place = r->first + row;
    const float value = value_of(im, image_pixel(im, place % im->width, place / im->width), index);
    *text = isnan(value) ? span_of("") : number_spell(value, true, &r->cell);
    return true;
}

static void image_close(reading *job) {
    image_reader *r = job->reader;
    image_free(&r->image);
}

const format image_format = {.reader_size = sizeof(image_reader),
                             .recognizes = image_recognizes,
                             .open = image_open,
                             .start = image_start,
                             .read = image_read,
                             .cell = image_cell,
                             .close = image_close};
