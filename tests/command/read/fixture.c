#include "fixture.h"

#include "check.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

static outcome latest;

static void add_note(void *user, const char *message) {
    (void)user;
    const size_t used = strlen(latest.notes);
    (void)snprintf(latest.notes + used, sizeof latest.notes - used, "%s\n", message);
}

static void add_word(const char *before, const char *word) {
    const size_t used = strlen(latest.summary);
    (void)snprintf(latest.summary + used, sizeof latest.summary - used, "%s%s", before, word);
}

static void add_number(const char *before, double value) {
    if (latest.summary[sizeof latest.summary - 2]) return;
    char word[32];
    (void)snprintf(word, sizeof word, "%.12g", value);
    add_word(before, word);
}

static void add_batch(const table_batch *batch) {
    const glc_matrix *x = &batch->features;
    CHECK(x->d == latest.d);
    double *grown = realloc(latest.values, (latest.n + x->n) * x->d * sizeof *grown);
    CHECK(grown);
    latest.values = grown;
    latest.type = x->type;
    for (size_t i = 0; i < x->n; i++, latest.n++) {
        for (size_t j = 0; j < x->d; j++) {
            const size_t at = i * x->d + j;
            const double value = x->type == GLC_FLOAT32 ? ((const float *)x->values)[at]
                                                        : ((const double *)x->values)[at];
            grown[latest.n * x->d + j] = value;
            add_number(j ? " " : "|", value);
        }
        if (batch->weights) add_number(" ", batch->weights[i]);
    }
}

static void check_mapping(const glc_matrix *whole) {
    CHECK(whole->type == GLC_FLOAT32 && whole->n == latest.n && whole->d == latest.d);
    for (size_t i = 0; i < latest.n * latest.d; i++)
        CHECK(((const float *)whole->values)[i] == latest.values[i]);
}

static void read_path(const char *path, table_options options) {
    free(latest.values);
    latest = (outcome){0};
    options.note = add_note;
    table *t = NULL;
    if (!table_open(path, &options, &t, &latest.error)) return;
    latest.d = table_feature_count(t);
    for (size_t j = 0; j < latest.d; j++) add_word(j ? " " : "", table_feature_names(t)[j]);
    glc_matrix whole;
    latest.mapped = table_mapped(t, &whole);
    table_batch batch;
    while ((latest.ok = table_read(t, &batch, &latest.error)) && batch.features.n > 0)
        add_batch(&batch);
    if (latest.ok && latest.mapped) check_mapping(&whole);
    latest.progress = table_progress(t);
    table_close(t);
}

const outcome *read_file(span bytes, table_options options) {
    char path[] = "table-XXXXXX";
    const int file = mkstemp(path);
    CHECK(file >= 0 && write(file, bytes.text, bytes.length) == (ssize_t)bytes.length);
    close(file);
    read_path(path, options);
    unlink(path);
    if (!latest.ok && !latest.error.usage) CHECK_CONTAINS(latest.error.message, path);
    return &latest;
}

typedef struct feeder {
    span bytes;
    size_t step;
    int pipe;
} feeder;

static void *feed(void *user) {
    feeder *f = user;
    while (f->bytes.length > 0) {
        const size_t count = f->bytes.length < f->step ? f->bytes.length : f->step;
        const ssize_t written = write(f->pipe, f->bytes.text, count);
        if (written < 0) break; /* the reader has given up */
        f->bytes = span_after(f->bytes, (size_t)written);
    }
    close(f->pipe);
    return NULL;
}

const outcome *read_pipe(span bytes, size_t bytes_per_write, table_options options) {
    int ends[2];
    const int saved = dup(STDIN_FILENO);
    CHECK(signal(SIGPIPE, SIG_IGN) != SIG_ERR);
    CHECK(saved >= 0 && pipe(ends) == 0 && dup2(ends[0], STDIN_FILENO) >= 0);
    close(ends[0]);
    feeder f = {bytes, bytes_per_write, ends[1]};
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, feed, &f) == 0);
    read_path("-", options);
    CHECK(dup2(saved, STDIN_FILENO) >= 0);
    close(saved);
    pthread_join(thread, NULL);
    return &latest;
}

span gzipped(span bytes) {
    static char *packed;
    z_stream z = {.next_in = (const Bytef *)bytes.text, .avail_in = (uInt)bytes.length};
    CHECK(deflateInit2(&z, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    z.avail_out = (uInt)deflateBound(&z, bytes.length);
    free(packed);
    packed = malloc(z.avail_out);
    z.next_out = (Bytef *)packed;
    CHECK(packed && deflate(&z, Z_FINISH) == Z_STREAM_END);
    const span result = {packed, z.total_out};
    deflateEnd(&z);
    return result;
}
