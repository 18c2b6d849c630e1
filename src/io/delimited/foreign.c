#include "io/delimited/foreign.h"

#include "io/number.h"

static bool refuse(const char *file, const char *what, io_error *error) {
    return io_fail(error, "%s: this is %s, which cannot be read; save the table as CSV or .npy",
                   file, what);
}

bool foreign_refuse_binary(const char *file, span start, io_error *error) {
    static const struct {
        const char *magic, *what;
    } known[] = {{"PK\x03\x04", "a zip archive (such as .xlsx, .ods or .npz)"},
                 {"\xd0\xcf\x11\xe0", "an Excel workbook"},
                 {"PAR1\x15", "a Parquet file"},
                 {"\x89HDF", "an HDF5 file"},
                 {"BZh91AY", "packed with bzip2"},
                 {"\xfd\x37zXZ", "packed with xz"},
                 {"\x28\xb5\x2f\xfd", "packed with zstd"},
                 {"\x1f\x8b", "packed with gzip twice"}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (span_starts(start, known[i].magic)) return refuse(file, known[i].what, error);
    if (span_starts(start, "\xff\xfe") || span_starts(start, "\xfe\xff"))
        return io_fail(error, "%s: the text is not UTF-8; try --encoding UTF-16", file);
    if (!span_has(start, '\0')) return true;
    if (strstr(file, ".fvecs")) return refuse(file, "an .fvecs file", error);
    return io_fail(
        error,
        "%s: it holds NUL bytes, so it is neither UTF-8 text nor .npy; save the table as "
        "one of those, or name its --encoding",
        file);
}

static span take_word(span *line) {
    span word = {line->text, 0};
    while (word.length < line->length && !is_blank(line->text[word.length])) word.length++;
    *line = span_trim(span_after(*line, word.length));
    return word;
}

/* A label, then pairs with rising indexes: "+1 1:0.7 3:-1". */
static size_t libsvm_pairs(span line) {
    double value = 0;
    const span label = take_word(&line);
    if (!number_scan(label.text, span_end(label), '.', &value)) return 0;
    size_t pairs = 0;
    for (double previous = -1; line.length > 0 && line.text[0] != '#';) {
        const span word = take_word(&line);
        if (span_starts(word, "qid:")) continue;
        double index = 0;
        const char *colon = number_scan(word.text, span_end(word), '.', &index);
        if (!colon || colon == span_end(word) || *colon != ':' || index <= previous ||
            !number_parse(span_between(colon + 1, span_end(word)), '.', 0, &value))
            return 0;
        previous = index;
        pairs++;
    }
    return pairs;
}

static bool is_json(span line) {
    return (line.text[0] == '[' || line.text[0] == '{') &&
           (line.length == 1 || line.text[1] == '"' || line.text[1] == '[' || line.text[1] == '{' ||
            (span_has(line, ',') && (is_digit(line.text[1]) || line.text[1] == '-') &&
             (span_end(line)[-1] == ']' || span_end(line)[-1] == '}')));
}

bool foreign_refuse_text(const char *file, cursor start, io_error *error) {
    enum { LINES = 20 };
    record r;
    for (int seen = 0; seen < LINES && cursor_next(&start, (dialect){0}, &r);) {
        const span line = span_trim(r.text);
        span rest = line;
        if (span_is(take_word(&rest), "%%MatrixMarket"))
            return refuse(file, "Matrix Market", error);
        if (line.length == 0 || line.text[0] == '%' || line.text[0] == '#') continue;
        rest = line;
        if (span_is(take_word(&rest), "@relation")) return refuse(file, "an ARFF file", error);
        if (seen++ == 0 && is_json(line)) return refuse(file, "JSON", error);
        if (libsvm_pairs(line) > 0)
            return io_fail(
                error,
                "%s: this looks like a LIBSVM file, which cannot be read; save the table "
                "as CSV or .npy or, if it is delimited text, name its --separator",
                file);
    }
    return true;
}
