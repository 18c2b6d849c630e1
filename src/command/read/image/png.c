/* image_decode_png(). libpng's simplified interface would change the stored values by their gamma,
 * and hides the profile and EXIF, so this uses the full one. */
#include "command/read/image/image.h"

#include <png.h>

typedef struct decoder {
    span rest;
    const char *file;
    io_error *error;
} decoder;

/* libpng hands these over as they are. The last one marks an animation. */
static const png_byte kept_chunks[] = "iCCP\0cICP\0sRGB\0gAMA\0cHRM\0acTL";

static void fail(png_structp png, png_const_charp reason) {
    const decoder *d = png_get_error_ptr(png);
    io_fail(d->error, "%s: the PNG picture is damaged (%s); copy or save it again", d->file,
            reason);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void take_bytes(png_structp png, png_bytep to, size_t count) {
    decoder *d = png_get_io_ptr(png);
    if (count > d->rest.length) png_error(png, "the file is truncated");
    memcpy(to, d->rest.text, count);
    d->rest = span_after(d->rest, count);
}

static bool keep_chunks(const decoder *d, png_structp png, png_infop info, image *im) {
    png_unknown_chunkp chunks = NULL;
    const int count = png_get_unknown_chunks(png, info, &chunks);
    for (int i = 0; i < count; i++) {
        const png_unknown_chunk *found = &chunks[i];
        if (memcmp(found->name, "acTL", 4) == 0)
            return io_fail(d->error,
                           "%s: this is an animated PNG, which cannot be read; save one frame as "
                           "PNG",
                           d->file);
        const span data = {(const char *)found->data, found->size};
        if (!image_keep_chunk(im, (const char *)found->name, data, d->error)) return false;
    }
    return true;
}

static bool read_pixels(const decoder *d, png_structp png, png_infop info, image *im) {
    im->is_gray = !(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR);
    png_set_expand(png); /* palettes, tRNS and fewer bits than 8 */
    png_set_gray_to_rgb(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!image_allocate(im, png_get_channels(png, info), png_get_bit_depth(png, info) / 8, d->file,
                        d->error))
        return false;
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < im->height; y++)
            png_read_row(png, im->samples + (ptrdiff_t)y * im->y_step, NULL);
    png_read_end(png, info);
    return true;
}

static bool decode(decoder *d, png_structp png, png_infop info, image *im) {
    if (setjmp(png_jmpbuf(png))) return false;
    png_set_read_fn(png, d, take_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours is on the product */
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kept_chunks, sizeof kept_chunks / 5);
    png_read_info(png, info);
    if (!image_set_size(im, png_get_image_width(png, info), png_get_image_height(png, info),
                        d->file, d->error) ||
        !keep_chunks(d, png, info, im) || !read_pixels(d, png, info, im))
        return false;
    png_uint_32 size = 0;
    png_bytep tiff = NULL;
    png_get_eXIf_1(png, info, &size, &tiff);
    return image_orient(im, (span){(const char *)tiff, size}, d->error);
}

bool image_decode_png(span bytes, const char *file, image *im, io_error *error) {
    decoder d = {bytes, file, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &d, fail, ignore_warning);
    png_infop info = png_create_info_struct(png);
    const bool ok = info ? decode(&d, png, info, im) : io_fail(error, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
