#include "command/commands/stream/checkpoint.h"

#include "command/arguments/flag_names.h"
#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/runtime/checkpoint_file.h"
#include "command/runtime/json.h"
#include "command/runtime/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT "glcluster stream checkpoint"
enum { VERSION = 1 };

bool checkpoint_plan(stream_run *r, io_error *error) {
    const settings *s = r->settings;
    if (s->resume && s->continues)
        return io_fail_usage(error, "give --resume for the same input again, or --continue for new "
                                    "rows, but not both");
    return checkpoint_file_plan(s, r->outputs, "--resume or --continue", &r->checkpoint, error);
}

static json_t *text_of_count(uint64_t count) {
    return json_sprintf("%" PRIu64, count);
}

/* The fewest digits that tell it from its neighbors. */
static json_t *text_of_real(double value) {
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    return strtod(text, NULL) == value ? json_string(text) : json_sprintf("%.17g", value);
}

/* Every option that shapes the stream's state, as text. The engine and the threads do not. */
static json_t *describe_options(const stream_run *r) {
    const settings *s = r->settings;
    const glc_stream_options *o = r->info->options;
    return JSON_OBJECT_OF(
        {"--method", json_string(option_word(OPTION_METHOD, s->method))},
        {"-k", text_of_count(o->k)}, {"--window", text_of_count(o->window)},
        {"--block", text_of_count(o->block)}, {"--beta", text_of_count(o->beta)},
        {"--horizon", o->horizon ? text_of_count(o->horizon) : json_string("left out")},
        {"--threshold", text_of_real(o->threshold)}, {"--restarts", text_of_count(o->restarts)},
        {"--seed", text_of_count(o->seed)},
        {"--scale", json_string(option_word(OPTION_SCALE, (int)r->input.scale))},
        {"--missing", json_string(option_word(OPTION_MISSING, s->missing))},
        {"--weights", json_of_text(s->table.weights ? s->table.weights : "left out")},
        {"--na", json_of_text(s->table.na ? s->table.na : "left out")},
        {"--shift", json_of_text(s->shift ? s->shift : "left out")},
        {"--unit", s->unit > 0 ? text_of_real(s->unit) : json_string("left out")},
        {"--profile", json_string(option_word(OPTION_PROFILE, s->profile))});
}

static json_t *json_of_numbered(const stream_run *r) {
    json_t *centers = json_array();
    for (size_t c = 0; c < r->numbered_count; c++)
        centers = json_appended(centers, json_of_reals(r->numbered + c * r->input.d, r->input.d));
    return centers;
}

static char *make_heading(const stream_run *r) {
    json_t *heading =
        JSON_OBJECT_OF({"format", json_string(FORMAT)}, {"format_version", json_integer(VERSION)},
                       {"input_rows", json_of_count(r->taken.rows)},
                       {"fingerprint", json_of_hash(r->taken.fingerprint)},
                       {"options", describe_options(r)}, {"centers", json_of_numbered(r)});
    char *text = heading ? json_dumps(heading, 0) : NULL;
    json_decref(heading);
    return text;
}

static bool write_file(stream_run *r, io_error *error) {
    output *out = r->checkpoint;
    const double start = console_clock();
    const size_t size = glc_stream_save(r->stream, NULL, 0);
    if (size == 0)
        return io_fail(error, "cannot write %s: the stream has failed", output_path(out));
    char *heading = make_heading(r);
    void *state = malloc(size);
    const bool written =
        (heading && state ? glc_stream_save(r->stream, state, size) == size
                          : io_fail(error, "cannot write %s: out of memory", output_path(out))) &&
        output_open(out, error) && output_write(out, heading, strlen(heading), error) &&
        output_write(out, "\n", 1, error) && output_write(out, state, size, error) &&
        output_close(out, error) && output_commit(out, error);
    free(heading);
    free(state);
    r->saved_rows = r->info->rows;
    r->has_unsaved_numbers = false;
    r->next_save = checkpoint_file_next_save(r->settings, start);
    if (!written) r->checkpoint = NULL; /* its draft is still open */
    return written;
}

bool checkpoint_save(stream_run *r, io_error *error) {
    return !r->checkpoint || (r->saved_rows == r->info->rows && !r->has_unsaved_numbers) ||
           write_file(r, error);
}

bool checkpoint_save_if_due(stream_run *r, io_error *error) {
    return console_clock() < r->next_save || checkpoint_save(r, error);
}

static bool fail_damaged(const char *path, io_error *error) {
    return io_fail(error,
                   "%s is cut short, or is not a checkpoint of 'glcluster stream'; remove it to "
                   "start afresh, or choose another --checkpoint",
                   path);
}

static bool compare_options(const stream_run *r, const json_t *saved, io_error *error) {
    const char *path = r->settings->checkpoint;
    json_t *own = describe_options(r);
    bool same = own || io_fail(error, "out of memory");
    const char *flag = NULL;
    const json_t *value = NULL;
    json_object_foreach(own, flag, value) {
        const char *then = json_string_value(json_object_get(saved, flag));
        if (!same || (then && strcmp(then, json_string_value(value)) == 0)) continue;
        same = then ? io_fail_usage(error,
                                    "%s was saved with %s %s, and this run has %s %s; repeat its "
                                    "options, or choose another --checkpoint",
                                    path, flag, then, flag, json_string_value(value))
                    : fail_damaged(path, error);
    }
    json_decref(own);
    return same;
}

/* `centers` may be NULL. A checkpoint of other columns is refused by name later on. */
static bool read_numbered(stream_run *r, const json_t *centers, io_error *error) {
    const size_t k = json_array_size(centers);
    const size_t d = r->input.d;
    for (size_t c = 0; c < k; c++)
        if (json_array_size(json_array_get(centers, c)) != d) return true;
    if (k == 0) return true;
    r->numbered = malloc(k * d * sizeof *r->numbered);
    if (!r->numbered) return io_fail(error, "out of memory");
    r->numbered_count = k;
    for (size_t i = 0; i < k * d; i++)
        r->numbered[i] = json_number_value(json_array_get(json_array_get(centers, i / d), i % d));
    return true;
}

static bool read_heading(stream_run *r, FILE *file, io_error *error) {
    const char *path = r->settings->checkpoint;
    json_t *heading = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL);
    const char *format = "";
    const char *fingerprint = "";
    int version = 0;
    json_int_t rows = 0;
    json_t *options = NULL;
    json_unpack(heading, "{s:s, s:i}", "format", &format, "format_version", &version);
    bool ok = false;
    if (strcmp(format, FORMAT) == 0 && version > VERSION)
        io_fail(error, "%s has format version %d, and this release reads up to %d", path, version,
                VERSION);
    else if (strcmp(format, FORMAT) != 0 || fgetc(file) != '\n' ||
             json_unpack(heading, "{s:I, s:s, s:o}", "input_rows", &rows, "fingerprint",
                         &fingerprint, "options", &options) != 0)
        fail_damaged(path, error);
    else
        ok = compare_options(r, options, error) &&
             read_numbered(r, json_object_get(heading, "centers"), error);
    r->taken = (bookmark){(uint64_t)rows, strtoull(fingerprint, NULL, 16)};
    json_decref(heading);
    return ok;
}

static bool read_state(stream_run *r, FILE *file, glc_stream **out, io_error *error) {
    const char *path = r->settings->checkpoint;
    void *bytes = NULL;
    size_t size = 0;
    const bool loaded = checkpoint_file_read(r->settings, file, &bytes, &size, error) &&
                        (size > 0 || fail_damaged(path, error)) &&
                        (glc_stream_load(r->ctx, bytes, size, out) == GLC_OK ||
                         io_fail(error, "%s: %s", path, library_message(r->ctx)));
    free(bytes);
    return loaded;
}

/* New rows often come without the header, and are then matched by their places. */
static bool compare_columns(const stream_run *r, const glc_stream_info *saved, io_error *error) {
    const dataset *input = &r->input;
    const char *path = r->settings->checkpoint;
    if (saved->d != input->d)
        return io_fail(
            error, "%s was saved with %s, and %s gives %s; name the same ones in --columns", path,
            counted(saved->d, "column").text, input_name(input->path), grouped(input->d).text);
    const bool by_name = saved->names && input->has_header;
    for (size_t j = 0; j < input->d; j++) {
        if (by_name && strcmp(saved->names[j], input->names[j]) != 0)
            return io_fail(error, "%s was saved with column '%s' where %s gives '%s'", path,
                           saved->names[j], input_name(input->path), input->names[j]);
        if (!by_name && saved->numbers[j] != input->numbers[j])
            return io_fail(error, "%s was saved with column %" PRIu32 " where %s gives %" PRIu32,
                           path, saved->numbers[j], input_name(input->path), input->numbers[j]);
    }
    return true;
}

static bool adopt(stream_run *r, FILE *file, io_error *error) {
    glc_stream *saved = NULL;
    if (!read_heading(r, file, error) || !read_state(r, file, &saved, error)) return false;
    glc_stream_destroy(r->stream);
    r->stream = saved;
    r->info = glc_stream_describe(saved);
    r->saved_rows = r->info->rows;
    return compare_columns(r, r->info, error);
}

bool checkpoint_restore(stream_run *r, io_error *error) {
    const settings *s = r->settings;
    r->next_save = checkpoint_file_next_save(s, console_clock());
    if (!s->resume && !s->continues) return true;
    FILE *file = NULL;
    if (!checkpoint_file_open(s, &file, error)) return false;
    if (!file) return true;
    const bool adopted = adopt(r, file, error);
    fclose(file);
    if (!adopted) return false;
    console_notef("%s: going on after %s", s->checkpoint, counted(r->info->rows, "row").text);
    if (s->continues) r->taken = (bookmark){0};
    return true;
}

bool checkpoint_begin_input(stream_run *r, io_error *error) {
    return !r->settings->continues || r->saved_rows == 0 || write_file(r, error);
}
