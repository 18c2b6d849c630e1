/* image_decode_jpeg(), through libjpeg's own interface, which also gives the profile and EXIF. */
#include "command/read/image/image.h"

#include <setjmp.h>
#include <stdio.h> /* jpeglib.h needs it first */
#include <stdlib.h>
#include <zlib.h>

#include <jpeglib.h>

#include <jerror.h>

enum { EXIF_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2, WHOLE_MARKER = 0xffff };
enum { MOST_SCANS = 500 }; /* each is a pass over all pixels, and encoders write about ten */

typedef struct decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    const char *file;
    io_error *error;
} decoder;

static void fail(j_common_ptr jpeg) {
    decoder *d = jpeg->client_data;
    char reason[JMSG_LENGTH_MAX] = "the file is truncated";
    if (jpeg->err->msg_code != JWRN_JPEG_EOF) jpeg->err->format_message(jpeg, reason);
    io_fail(d->error,
            "%s: the JPEG picture is damaged or of a rare kind (%s); copy or save it again",
            d->file, reason);
    longjmp(d->escape, 1);
}

/* libjpeg only warns of lost pixels, and paints them gray. Some cameras' flaws lose none. */
static void judge_message(j_common_ptr jpeg, int level) {
    const decoder *d = jpeg->client_data;
    const int code = jpeg->err->msg_code;
    const bool is_harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                             code == JWRN_BOGUS_ICC ||
                             (code == JWRN_EXTRANEOUS_DATA && d->jpeg.input_scan_number == 0);
    if (level < 0 && !is_harmless) fail(jpeg);
}

static void count_scans(j_common_ptr jpeg) {
    decoder *d = jpeg->client_data;
    if (d->jpeg.input_scan_number <= MOST_SCANS) return;
    io_fail(d->error, "%s: the JPEG picture has more scans than the limit of %d; save it again",
            d->file, MOST_SCANS);
    longjmp(d->escape, 1);
}

static span find_exif(const decoder *d) {
    for (jpeg_saved_marker_ptr m = d->jpeg.marker_list; m; m = m->next) {
        const span data = {(const char *)m->data, m->data_length};
        if (m->marker == EXIF_MARKER && data.length > 6 && span_starts(data, "Exif"))
            return span_after(data, 6);
    }
    return (span){0};
}

/* As the chunk that a PNG would have: a name, 0 for zlib's method, and the packed profile. */
static bool keep_profile(decoder *d, image *im) {
    static const char start[] = "ICC profile\0";
    JOCTET *profile = NULL;
    unsigned size = 0;
    if (!jpeg_read_icc_profile(&d->jpeg, &profile, &size)) return true;
    uLongf packed = compressBound(size);
    char *chunk = malloc(sizeof start + packed);
    if (chunk) memcpy(chunk, start, sizeof start);
    const bool ok =
        chunk && compress((Bytef *)chunk + sizeof start, &packed, profile, size) == Z_OK
            ? image_keep_chunk(im, "iCCP", (span){chunk, sizeof start + packed}, d->error)
            : io_fail(d->error, "out of memory");
    free(chunk);
    free(profile);
    return ok;
}

/* By the plain formula, without the printer's profile. JPEG files hold 255 less each ink. */
static void inks_to_rgb(const JSAMPLE *inks, uint8_t *rgb, size_t width) {
    for (size_t x = 0; x < width; x++, inks += 4)
        for (size_t c = 0; c < 3; c++) *rgb++ = (uint8_t)((inks[c] * inks[3] + 127) / 255);
}

static void read_pixels(j_decompress_ptr jpeg, const image *im) {
    jpeg->out_color_space = im->is_cmyk ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(jpeg);
    JSAMPARRAY inks =
        jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    for (size_t y = 0; y < im->height; y++) {
        JSAMPROW row = im->samples + (ptrdiff_t)y * im->y_step;
        jpeg_read_scanlines(jpeg, im->is_cmyk ? inks : &row, 1);
        if (im->is_cmyk) inks_to_rgb(inks[0], row, im->width);
    }
}

static bool decode(decoder *d, span bytes, image *im) {
    j_decompress_ptr jpeg = &d->jpeg;
    if (setjmp(d->escape)) return false;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &d->progress;
    jpeg_mem_src(jpeg, (const unsigned char *)bytes.text, (unsigned long)bytes.length);
    jpeg_save_markers(jpeg, EXIF_MARKER, WHOLE_MARKER);
    jpeg_save_markers(jpeg, ICC_MARKER, WHOLE_MARKER);
    jpeg_read_header(jpeg, TRUE);
    if (!image_set_size(im, jpeg->image_width, jpeg->image_height, d->file, d->error) ||
        !image_allocate(im, 3, 1, d->file, d->error))
        return false;
    im->is_gray = jpeg->num_components == 1;
    im->is_cmyk = jpeg->num_components == 4;
    if (!im->is_cmyk && !keep_profile(d, im)) return false;
    read_pixels(jpeg, im);
    return image_orient(im, find_exif(d), d->error) && jpeg_finish_decompress(jpeg);
}

bool image_decode_jpeg(span bytes, const char *file, image *im, io_error *error) {
    decoder d = {.progress.progress_monitor = count_scans, .file = file, .error = error};
    d.jpeg.err = jpeg_std_error(&d.errors);
    d.jpeg.client_data = &d;
    d.errors.error_exit = fail;
    d.errors.emit_message = judge_message;
    const bool ok = decode(&d, bytes, im);
    /* libjpeg refuses the longest sides itself, but its limit is not the one to aim for. */
    if (!ok) image_set_size(im, d.jpeg.image_width, d.jpeg.image_height, file, error);
    jpeg_destroy_decompress(&d.jpeg);
    return ok;
}
