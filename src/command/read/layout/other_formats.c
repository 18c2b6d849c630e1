#include "command/read/layout/other_formats.h"

#include "command/read/json/records.h"
#include "command/read/message.h"

static bool refuse(const char *file, const char *what, io_error *error) {
    return io_fail(error, "%s: this is %s, which cannot be read; save the table as CSV or .npy",
                   file, what);
}

bool refuse_binary_formats(const char *file, span start, io_error *error) {
    enum { TEST_BYTES = 1024 };
    if (start.length > TEST_BYTES) start.length = TEST_BYTES;
    static const struct {
        const char *magic, *what;
    } known[] = {{"PK\x03\x04", "a zip archive"},
                 {"BZh91AY", "packed with bzip2"},
                 {"\xfd\x37zXZ", "packed with xz"},
                 {"\x28\xb5\x2f\xfd", "packed with zstd"},
                 {"\x1f\x8b", "packed with gzip twice"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (span_starts(start, known[i].magic)) return refuse(file, known[i].what, error);
    if (span_starts(start, "\xff\xfe") || span_starts(start, "\xfe\xff"))
        return io_fail(error, "%s: the text is not UTF-8; try --encoding UTF-16", file);
    if (!span_has(start, '\0')) return true;
    return io_fail(
        error,
        "%s: it holds NUL bytes, so it is not UTF-8 text, .npy or .fvecs; save the table as "
        "one of those, or name its --encoding",
        file);
}

/* Cut at its commas, it could pass for a row with some numbers. */
static bool is_json_record(span line) {
    if (span_end(line)[-1] == ',') line.length--;
    const bool has_brackets = span_starts(line, "{\"") ? span_end(line)[-1] == '}'
                              : span_starts(line, "[") ? span_end(line)[-1] == ']'
                                                       : false;
    return has_brackets && span_has(line, ',') && json_recognize(line);
}

bool refuse_text_formats(const char *file, cursor start, io_error *error) {
    enum { LINES = 20 };
    record r;
    for (int seen = 0; seen < LINES && cursor_next(&start, (dialect){0}, &r);) {
        const span line = span_trim(r.text);
        span rest = line;
        if (span_is(span_take_word(&rest), "%%MatrixMarket"))
            return refuse(file, "Matrix Market", error);
        if (span_starts(line, "element face ") && !span_is(line, "element face 0"))
            return refuse(file, "a PLY mesh, with faces below its points", error);
        if (line.length == 0 || line.text[0] == '%' || line.text[0] == '#') continue;
        rest = line;
        if (span_is(span_take_word(&rest), "@relation"))
            return io_fail_at(
                error, file, r.line,
                "ARFF's @relation must come first, after at most 64 KiB of %% comments");
        if (seen++ > 0 && is_json_record(line))
            return io_fail_at(error, file, r.line,
                              "this is JSON, and the text above it is not; remove that text, or "
                              "pass over its lines with --skip");
    }
    return true;
}
