#include "command/text/text_file.h"

#include "command/read/array.h"
#include "command/read/split/records.h"

enum { TEST_BYTES = 1024, MAX_FILE_MIB = 512 };

static bool is_control(char c) {
    return (unsigned char)c < ' ' && (c < '\t' || c > '\r') && c != '\x1b';
}

/* In packed or random bytes, one in ten is a control character. */
static bool is_binary(span start) {
    if (start.length > TEST_BYTES) start.length = TEST_BYTES;
    size_t controls = 0;
    for (size_t i = 0; i < start.length; i++) controls += is_control(start.text[i]);
    return span_has(start, '\0') || span_starts(start, "%PDF-") || controls > 1 + start.length / 20;
}

static bool fail_binary(const char *name, io_error *error) {
    return io_fail(error, "%s: it is binary, not plain text; convert it, or name its --encoding",
                   name);
}

bool text_has_line(span start) {
    bool has_text = false;
    for (size_t i = 0; i < start.length; i++) {
        const bool ends_line = start.text[i] == '\n' || start.text[i] == '\r';
        if (ends_line && has_text) return true;
        has_text |= !ends_line && !is_blank(start.text[i]);
    }
    return false;
}

bool text_file_open(const char *path, const table_options *options, source **out, io_error *error) {
    const char *encoding = options->encoding;
    const source_pace pace = {options->streaming, options->cancelled};
    span start;
    if (!source_open_paced(path, pace, out, error) ||
        (options->rewindable && !source_keep(*out, error)) ||
        !source_glimpse(*out, TEST_BYTES, text_has_line, &start, error))
        return false;
    if (span_starts(start, BYTE_ORDER_MARK)) encoding = NULL;
    if (!encoding && (span_starts(start, "\xff\xfe") || span_starts(start, "\xfe\xff")))
        encoding = "UTF-16";
    if (encoding && !(source_decode(*out, encoding, error) &&
                      source_glimpse(*out, TEST_BYTES, text_has_line, &start, error)))
        return false;
    if (is_binary(start)) return fail_binary(source_name(*out), error);
    char mark[sizeof BYTE_ORDER_MARK];
    size_t got = 0;
    return !span_starts(start, BYTE_ORDER_MARK) ||
           source_read(*out, mark, strlen(BYTE_ORDER_MARK), &got, error);
}

static bool read_all(source *input, char **text, size_t *length, io_error *error) {
    size_t capacity = 0;
    for (span next; source_peek(input, 1, &next, error);) {
        if (*length + next.length > (size_t)MAX_FILE_MIB << 20)
            return io_fail(error, "%s: it is longer than the limit of %d MiB", source_name(input),
                           MAX_FILE_MIB);
        size_t got = 0;
        if (!array_reserve((void *)text, &capacity, *length + next.length + 1, 1, error) ||
            !source_read(input, *text + *length, next.length, &got, error))
            return false;
        *length += got;
        (*text)[*length] = '\0';
        if (got == 0) return strlen(*text) == *length || fail_binary(source_name(input), error);
    }
    return false;
}

bool text_file_read(const char *path, const char *encoding, char **text, size_t *length,
                    io_error *error) {
    source *input = NULL;
    *text = NULL;
    *length = 0;
    const bool read = text_file_open(path, &(table_options){.encoding = encoding}, &input, error) &&
                      read_all(input, text, length, error);
    source_close(input);
    if (read) return true;
    free(*text);
    *text = NULL;
    *length = 0;
    return false;
}
