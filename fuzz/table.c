/* The table readers, one program for each FUZZ_FORMAT. An input is a line of options, such as
 * "columns=1,3 transpose", and then the file. The format's opening bytes are put in front of the
 * file, so that mutations stay with that parser. */
#include "check.h"
#include "command/read/labels.h"
#include "harness.h"

#include <math.h>
#include <unistd.h>

enum { MOST_NAMES = 8, MOST_CELLS = 1 << 16 };

size_t fuzz_accepted;
static char path[] = "fuzz-XXXXXX." FUZZ_FORMAT;

typedef struct request {
    table_options options;
    bool labels;
    char words[256];
    const char *names[MOST_NAMES];
    uint32_t numbers[MOST_NAMES];
} request;

static void obey_word(request *r, const char *key, const char *value) {
    table_options *o = &r->options;
    const struct {
        const char *key;
        const char **field;
    } texts[] = {
        {"columns", &o->columns},     {"ignore", &o->ignore},       {"weights", &o->weights},
        {"truth", &o->truth},         {"separator", &o->separator}, {"decimal", &o->decimal},
        {"thousands", &o->thousands}, {"header", &o->header},       {"skip", &o->skip},
        {"quote", &o->quote},         {"nominal", &o->nominal},     {"na", &o->na}};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (strcmp(key, texts[i].key) == 0) *texts[i].field = value;
    o->transpose |= strcmp(key, "transpose") == 0;
    o->allow_missing |= strcmp(key, "missing") == 0;
    o->rewindable |= strcmp(key, "rewind") == 0;
    if (strcmp(key, "onehot") == 0) o->categories = CATEGORIES_ONEHOT;
    if (strcmp(key, "auto") == 0) o->categories = CATEGORIES_AUTO;
    r->labels |= strcmp(key, "labels") == 0;
    if (strcmp(key, "latin") == 0) o->encoding = "ISO-8859-1";
    const bool is_name = strcmp(key, "name") == 0;
    if ((is_name || strcmp(key, "number") == 0) && o->feature_count < MOST_NAMES) {
        if (is_name) o->feature_names = r->names;
        o->feature_numbers = r->numbers;
        r->names[o->feature_count] = value;
        r->numbers[o->feature_count++] = (uint32_t)strtoul(value, NULL, 10);
    }
}

/* Returns the file. */
static span obey_first_line(request *r, span input) {
    size_t length = 0;
    while (length < input.length && input.text[length] != '\n') length++;
    memcpy(r->words, input.text, length < sizeof r->words ? length : sizeof r->words - 1);
    for (char *rest = r->words; rest;) {
        char *value = strsep(&rest, " ");
        const char *key = strsep(&value, "=");
        obey_word(r, key, value ? value : "");
    }
    return span_after(input, length + (length < input.length));
}

static const char *opening_bytes(void) {
    static const char *const openings[][2] = {
        {"npy", "\x93NUMPY"}, {"arff", "@relation r\n"}, {"libsvm", "1 1:1\n"}};
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++)
        if (strcmp(openings[i][0], FUZZ_FORMAT) == 0) return openings[i][1];
    return "";
}

static void remove_file(void) {
    unlink(path);
}

static void save(span bytes) {
    static int file = -1;
    if (file < 0) {
        file = mkstemps(path, sizeof FUZZ_FORMAT);
        CHECK(file >= 0 && atexit(remove_file) == 0);
    }
    const span opening = span_of(opening_bytes());
    CHECK(pwrite(file, opening.text, opening.length, 0) == (ssize_t)opening.length);
    CHECK(pwrite(file, bytes.text, bytes.length, (off_t)opening.length) == (ssize_t)bytes.length);
    CHECK(ftruncate(file, (off_t)(opening.length + bytes.length)) == 0);
}

static void check_batch(const table *t, const table_options *o, const table_batch *batch) {
    const glc_matrix *x = &batch->features;
    CHECK(x->d == table_feature_count(t));
    for (size_t i = 0; i < x->n; i++) {
        size_t missing = 0;
        for (size_t j = i * x->d; j < (i + 1) * x->d; j++) {
            const double value = x->type == GLC_FLOAT32 ? ((const float *)x->values)[j]
                                                        : ((const double *)x->values)[j];
            CHECK(!isinf(value));
            missing += isnan(value) != 0;
        }
        CHECK(missing == 0 || missing == x->d ||
              o->allow_missing); /* an empty row keeps its place */
        CHECK(!batch->weights || batch->weights[i] >= 0);
        CHECK(!batch->classes || batch->classes[i] < (int32_t)table_class_count(t));
    }
}

/* The count of rows; 0 on a fault, or if a sparse file stands for more than is worth the time. */
static size_t read_rows(table *t, const table_options *o) {
    io_error error;
    table_batch batch;
    for (size_t rows = 0; table_read(t, &batch, &error);) {
        if (batch.features.n == 0) return rows;
        rows += batch.features.n;
        if (rows * table_column_count(t) > MOST_CELLS) break;
        check_batch(t, o, &batch);
        const span *cells = NULL;
        for (size_t i = 0; i < batch.features.n; i++)
            if (!table_cells(t, i, &cells, &error)) return 0;
    }
    return 0;
}

static bool read_table(const table_options *o) {
    io_error error;
    table *t = NULL;
    if (!table_open(path, o, &t, &error)) return false;
    const size_t rows = read_rows(t, o);
    if (rows > 0 && o->rewindable) CHECK(table_rewind(t, &error) && read_rows(t, o) == rows);
    table_close(t);
    return rows > 0;
}

static bool read_labels(const table_options *o) {
    io_error error;
    label_file labels;
    if (!label_file_read(path, o, 0, &labels, &error)) return false;
    for (size_t i = 0; i < labels.count; i++) CHECK(labels.ids[i] < (int32_t)labels.class_count);
    label_file_free(&labels);
    return true;
}

static void hear(void *user, const char *message) {
    (void)user;
    CHECK(*message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    request r = {.options = {.threads = 1, .note = hear}};
    save(obey_first_line(&r, (span){(const char *)data, size}));
    fuzz_accepted += r.labels ? read_labels(&r.options) : read_table(&r.options);
    return 0;
}
