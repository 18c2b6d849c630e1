#include "command/read/formats/formats.h"

#include "command/read/conversion.h"
#include "command/read/formats/lines.h"
#include "command/read/formats/npy_header.h"

/* The first to recognize a file reads it. Delimited text takes whatever is left. */
static const format *const formats[] = {&npy_format,  &image_format, &fvecs_format,
                                        &json_format, &arff_format,  &libsvm_format};

static bool has_magic(span start) {
    return npy_format.recognizes(NULL, start) || image_format.recognizes(NULL, start);
}

/* Text shows its format in its first whole line that is no comment. */
static bool shows_format(span start) {
    if (has_magic(start)) return true;
    cursor window = lines_preview(start);
    window.is_last = false;
    record line;
    while (!span_has(start, '\0') && lines_next_in(&window, '#', &line))
        if (!span_starts(line.text, "%")) return true;
    return false;
}

static bool shows_magic(span start) {
    return start.length >= strlen(NPY_MAGIC);
}

/* As PowerShell saves it. Its byte order mark leaves no doubt. */
static bool is_json_in_utf16(span start) {
    const bool is_little = span_starts(start, "\xff\xfe");
    if (start.length < 4 || (!is_little && !span_starts(start, "\xfe\xff"))) return false;
    const char first = start.text[is_little ? 2 : 3];
    return first == '{' || first == '[';
}

bool reading_recognize(reading *job, source *input, const table_options *options, io_error *error) {
    *job = (reading){.input = input,
                     .file = source_name(input),
                     .options = *options,
                     .separator = ',',
                     .decimal = '.',
                     .format = &delimited_format};
    span start;
    if (!missing_marks_parse(&job->missing, options->na, error) ||
        !source_glimpse(input, SOURCE_PEEK_MAX, options->encoding ? shows_magic : shows_format,
                        &start, error))
        return false;
    if (start.length == 0) return io_fail(error, "%s: the file is empty", job->file);
    if (!refuse_foreign_format(input, start, error)) return false;
    const char *encoding = options->encoding;
    if (!encoding && is_json_in_utf16(start)) encoding = "UTF-16";
    if (encoding && !has_magic(start) &&
        !(source_decode(input, encoding, error) &&
          source_glimpse(input, SOURCE_PEEK_MAX, shows_format, &start, error)))
        return false;
    for (size_t i = 0; i < sizeof formats / sizeof formats[0]; i++) {
        if (!formats[i]->recognizes(job, start)) continue;
        job->format = formats[i];
        break;
    }
    return true;
}

bool reading_open(reading *job, source *input, const table_options *options, io_error *error) {
    if (!reading_recognize(job, input, options, error)) return false;
    if (options->transpose) job->format = &transposed_format;
    return reading_begin(job, error);
}
