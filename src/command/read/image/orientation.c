/* image_orient(): a camera stores its pixels as the sensor gave them, and EXIF says how to turn
 * them. Nothing is moved here; the picture only gets another origin and other steps. */
#include "command/read/image/image.h"

#include <libexif/exif-data.h>
#include <stdlib.h>

enum { UPRIGHT = 1, FIRST_TRANSPOSED = 5, LAST = 8 };

static bool read_orientation(span tiff, unsigned *orientation, io_error *error) {
    static const char header[] = {'E', 'x', 'i', 'f', 0, 0}; /* which libexif looks for */
    const size_t size = sizeof header + tiff.length;
    unsigned char *block = malloc(size);
    if (!block) return io_fail(error, "out of memory");
    memcpy(block, header, sizeof header);
    memcpy(block + sizeof header, tiff.text, tiff.length);
    ExifData *exif = exif_data_new_from_data(block, (unsigned)size);
    free(block);
    if (!exif) return io_fail(error, "out of memory");
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    if (entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= sizeof(ExifShort))
        *orientation = exif_get_short(entry->data, exif_data_get_byte_order(exif));
    exif_data_unref(exif);
    return true;
}

static void mirror(image *im, ptrdiff_t *step, size_t count) {
    im->origin += *step * (ptrdiff_t)(count - 1);
    *step = -*step;
}

bool image_orient(image *im, span tiff, io_error *error) {
    unsigned orientation = UPRIGHT;
    if (tiff.length > 0 && !read_orientation(tiff, &orientation, error)) return false;
    if (orientation < UPRIGHT || orientation > LAST) return true; /* viewers ignore it too */
    if (orientation >= FIRST_TRANSPOSED) {
        const image stored = *im;
        im->width = stored.height;
        im->height = stored.width;
        im->x_step = stored.y_step;
        im->y_step = stored.x_step;
    }
    /* Each four values go round the corners, clockwise from the top left. */
    const unsigned corner = (orientation - UPRIGHT) % 4;
    if (corner == 1 || corner == 2) mirror(im, &im->x_step, im->width);
    if (corner == 2 || corner == 3) mirror(im, &im->y_step, im->height);
    return true;
}
