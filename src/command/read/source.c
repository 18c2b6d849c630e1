/* A source is a chain of up to four stages, each pulling from the one before:
 * the file, then zlib, then iconv, then the replay of a pipe's first bytes. */
#include "command/read/source.h"

#include "command/read/array.h"
#include "command/read/message.h"
#include "library/os/command/file.h"
#include "library/os/os.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#define STAGE_BYTES (SOURCE_PEEK_MAX + 16) /* a whole character fits behind the longest peek */

enum { PATIENCE_MS = 250, SILENCE_MS = 100, CANCEL_CHECK_MS = 50 };

typedef struct stage stage;
typedef bool producer(source *s, stage *input, char *to, size_t capacity, size_t *got,
                      io_error *error);

struct stage {
    producer *produce;
    stage *input;
    bool ended;
    size_t start, end; /* the bytes made and not yet taken */
    char bytes[STAGE_BYTES];
};

struct source {
    char *name;
    int descriptor;
    int spool;     /* the copy of a pipe, or -1 */
    uint64_t size; /* 0 when unknown */
    uint64_t bytes_read;
    bool is_pipe;
    os_info opened; /* as the file was then */
    bool may_grow;
    source_pace pace;
    double first_byte_time;
    void *mapping;
    stage file, gunzip, decode, replay;
    stage *last;
    z_stream zlib;
    bool inside_member;
    iconv_t converter;
    const char *encoding;
    uint64_t decoded_lines;
    bool remembers;
    char
        *memory; /* what has been read, in `remembered` bytes, of which the last are `unreplayed` */
    size_t memory_capacity, remembered, unreplayed;
};

static span waiting(const stage *st) {
    return (span){st->bytes + st->start, st->end - st->start};
}

static bool fill(source *s, stage *st, size_t count, io_error *error) {
    if (waiting(st).length >= count) return true;
    memmove(st->bytes, st->bytes + st->start, st->end - st->start);
    st->end -= st->start;
    st->start = 0;
    while (st->end < count && !st->ended) {
        size_t got = 0;
        if (!st->produce(s, st->input, st->bytes + st->end, STAGE_BYTES - st->end, &got, error))
            return false;
        st->end += got;
        st->ended = got == 0;
    }
    return true;
}

static bool is_cancelled(const source *s) {
    return s->pace.cancelled && s->pace.cancelled();
}

/* Asks last of all: Ctrl-C ends the writer too, and its torn last line must not pass for a row. */
static bool await_bytes(const source *s, io_error *error) {
    if (!s->pace.cancelled) return true;
    while (!is_cancelled(s) && !os_can_read(s->descriptor, CANCEL_CHECK_MS)) continue;
    return !is_cancelled(s) || io_fail(error, "%s: stopped while waiting for rows", s->name);
}

/* Whether a read from the stages from `st` down would have to wait for longer than `wait_ms`. */
static bool is_dry(const source *s, const stage *st, int wait_ms) {
    if (!s->pace.prompt || s->unreplayed > 0) return false;
    for (; st; st = st->input)
        if (waiting(st).length > 0 || st->ended) return false;
    return is_cancelled(s) || !os_can_read(s->descriptor, wait_ms);
}

static int patience_left(const source *s) {
    const double left = PATIENCE_MS - 1000 * (glc_now() - s->first_byte_time);
    return left > 0 ? (int)left : 0;
}

/* A writer can put the time of modification back, but not that of the last change of status. That
 * one also moves with links and permissions, which leave the bytes alone. */
bool source_check_unchanged(const source *s, io_error *error) {
    const os_info *then = &s->opened;
    const os_info now = os_file_info(s->descriptor);
    if (s->is_pipe || then->size == 0 || now.kind == OS_MISSING) return true;
    if (s->may_grow && now.size > then->size) return true;
    const bool excused = now.links != then->links || now.permissions != then->permissions;
    return (now.size == then->size && now.modified_ns == then->modified_ns &&
            (excused || now.changed_ns == then->changed_ns)) ||
           io_fail(error, "%s changed during the run; leave it alone until the end, or use a copy",
                   s->name);
}

static bool read_file(source *s, stage *input, char *to, size_t capacity, size_t *got,
                      io_error *error) {
    (void)input;
    for (;;) {
        if (!await_bytes(s, error)) return false;
        if (os_read(s->descriptor, to, capacity, got)) break;
        if (errno != EAGAIN || !s->pace.cancelled)
            return io_fail(error, "%s: cannot read it: %s", s->name, strerror(errno));
    }
    if (s->bytes_read == 0) s->first_byte_time = glc_now();
    s->bytes_read += *got;
    return *got > 0 || source_check_unchanged(s, error);
}

/* A gzip file is any number of members, end to end, and perhaps a padding of zeros. */
static bool gunzip(source *s, stage *input, char *to, size_t capacity, size_t *got,
                   io_error *error) {
    z_stream *z = &s->zlib;
    z->next_out = (Bytef *)to;
    z->avail_out = capacity < UINT_MAX ? (uInt)capacity : UINT_MAX;
    for (*got = 0; *got == 0; *got = (size_t)((char *)z->next_out - to)) {
        if (!fill(s, input, 1, error)) return false;
        const span packed = waiting(input);
        if (!s->inside_member && packed.length == 0) return true;
        if (!s->inside_member && packed.text[0] == '\0') {
            input->start++;
            continue;
        }
        z->next_in = (const Bytef *)packed.text;
        z->avail_in = (uInt)packed.length;
        const int status = inflate(z, Z_NO_FLUSH);
        input->start = input->end - z->avail_in;
        s->inside_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END) {
            inflateReset(z);
        } else if (status == Z_BUF_ERROR) {
            return io_fail(error,
                           "%s: the gzip data is truncated after %" PRIu64
                           " bytes; copy or download the file again",
                           s->name, s->bytes_read);
        } else if (status != Z_OK) {
            return io_fail(error, "%s: the gzip data is damaged (%s); copy or download it again",
                           s->name, z->msg ? z->msg : zError(status));
        }
    }
    return true;
}

static bool decode(source *s, stage *input, char *to, size_t capacity, size_t *got,
                   io_error *error) {
    enum { LONGEST_CHARACTER = 8 };
    char *out = to;
    for (size_t wanted = 1; out == to;) {
        if (!fill(s, input, wanted, error)) return false;
        size_t left = waiting(input).length;
        if (left == 0) break;
        const bool cut_short = left < wanted;
        char *in = input->bytes + input->start;
        const bool stopped = iconv(s->converter, &in, &left, &out, &capacity) == (size_t)-1;
        input->start = input->end - left;
        if (stopped && out == to && (cut_short || left >= LONGEST_CHARACTER))
            return io_fail(error, "%s, line %" PRIu64 ": this is not %s text; check --encoding",
                           s->name, s->decoded_lines + 1, s->encoding);
        wanted = left + 1;
    }
    *got = (size_t)(out - to);
    for (size_t i = 0; i < *got; i++) s->decoded_lines += to[i] == '\n';
    return true;
}

static void append_stage(source *s, stage *st, producer *produce) {
    st->produce = produce;
    st->input = s->last;
    s->last = st;
}

static bool open_file(source *s, const char *path, io_error *error) {
    const bool standard = strcmp(path, "-") == 0;
    /* Opening a named pipe would wait for its writer, beyond the reach of cancelling. */
    const os_mode mode = s->pace.cancelled ? OS_READ_AT_ONCE : OS_READ;
    s->descriptor = standard ? os_duplicate(OS_STDIN) : os_open(path, mode);
    s->name = text_copy(standard ? "standard input" : path);
    if (!s->name) return io_fail_memory(error);
    if (s->descriptor >= 0) s->opened = os_file_info(s->descriptor);
    if (s->opened.kind == OS_MISSING)
        return io_fail(error, "%s: cannot open it: %s", s->name, strerror(errno));
    if (s->opened.kind == OS_FOLDER)
        return io_fail(error, "%s: this is a folder, not a file", s->name);
    s->is_pipe = s->opened.kind != OS_PLAIN;
    if (!s->is_pipe && os_tell(s->descriptor) == 0) s->size = s->opened.size;
    s->may_grow = s->pace.prompt;
    if (!s->is_pipe) s->pace = (source_pace){0};
    append_stage(s, &s->file, read_file);
    return true;
}

static bool unpack_if_gzip(source *s, io_error *error) {
    enum { GZIP_WRAPPER = 16 };
    if (!fill(s, &s->file, 2, error)) return false;
    if (!span_starts(waiting(&s->file), "\x1f\x8b")) return true;
    if (inflateInit2(&s->zlib, GZIP_WRAPPER + MAX_WBITS) != Z_OK) return io_fail_memory(error);
    append_stage(s, &s->gunzip, gunzip);
    return true;
}

bool source_open(const char *path, source **out, io_error *error) {
    return source_open_paced(path, (source_pace){0}, out, error);
}

bool source_open_paced(const char *path, source_pace pace, source **out, io_error *error) {
    *out = NULL;
    source *s = calloc(1, sizeof *s);
    if (!s) return io_fail_memory(error);
    s->spool = -1;
    s->pace = pace;
    if (!open_file(s, path, error) || !unpack_if_gzip(s, error)) {
        source_close(s);
        return false;
    }
    *out = s;
    return true;
}

void source_close(source *s) {
    if (!s) return;
    if (s->decode.produce) iconv_close(s->converter);
    if (s->gunzip.produce) inflateEnd(&s->zlib);
    os_unmap(s->mapping, (size_t)s->size);
    os_close(s->descriptor);
    os_close(s->spool);
    free(s->memory);
    free(s->name);
    free(s);
}

bool source_decode(source *s, const char *encoding, io_error *error) {
    if (s->encoding) return true;
    s->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)s->converter == -1)
        return io_fail_usage(error,
                             "--encoding: '%s' is unknown; try windows-1252 or UTF-16, or see "
                             "`iconv -l`",
                             encoding);
    s->encoding = encoding;
    append_stage(s, &s->decode, decode);
    return true;
}

const char *source_name(const source *s) {
    return s->name;
}

bool source_peek(source *s, size_t count, span *bytes, io_error *error) {
    if (!fill(s, s->last, count, error)) return false;
    *bytes = waiting(s->last);
    return true;
}

bool source_glimpse(source *s, size_t count, bool (*suffices)(span bytes), span *bytes,
                    io_error *error) {
    if (!s->pace.prompt) return source_peek(s, count, bytes, error);
    for (*bytes = waiting(s->last); bytes->length < count && !s->last->ended;) {
        if (suffices(*bytes) && is_dry(s, s->last->input, patience_left(s))) break;
        if (!source_peek(s, bytes->length + 1, bytes, error)) return false;
    }
    return true;
}

bool source_is_late(const source *s) {
    return is_dry(s, s->last, patience_left(s));
}

bool source_falls_silent(const source *s) {
    return is_dry(s, s->last, SILENCE_MS);
}

bool source_is_pipe(const source *s) {
    return s->is_pipe;
}

bool source_is_gzip(const source *s) {
    return s->gunzip.produce != NULL;
}

static bool take(source *s, stage *st, void *to, size_t capacity, size_t *got, io_error *error) {
    if (waiting(st).length == 0 && !st->ended && capacity >= STAGE_BYTES) { /* spare the copy */
        if (!st->produce(s, st->input, to, capacity, got, error)) return false;
        st->ended = *got == 0;
        return true;
    }
    if (!fill(s, st, 1, error)) return false;
    const span bytes = waiting(st);
    *got = bytes.length < capacity ? bytes.length : capacity;
    memcpy(to, bytes.text, *got);
    st->start += *got;
    return true;
}

/* A plain file and a spooled pipe can go back by themselves. */
static bool can_rewind(const source *s) {
    return s->size > 0 || s->spool >= 0;
}

static bool memorize(source *s, const char *bytes, size_t count, io_error *error) {
    if (!s->remembers || can_rewind(s) || count == 0) return true;
    if (!array_reserve(&s->memory, &s->memory_capacity, s->remembered + count, 1, error))
        return false;
    memcpy(s->memory + s->remembered, bytes, count);
    s->remembered += count;
    return true;
}

static bool replay(source *s, stage *input, char *to, size_t capacity, size_t *got,
                   io_error *error) {
    if (s->unreplayed == 0)
        return take(s, input, to, capacity, got, error) && memorize(s, to, *got, error);
    *got = s->unreplayed < capacity ? s->unreplayed : capacity;
    memcpy(to, s->memory + s->remembered - s->unreplayed, *got);
    s->unreplayed -= *got;
    return true;
}

void source_remember(source *s) {
    s->remembers = true;
}

bool source_replay(source *s, io_error *error) {
    if (can_rewind(s)) return source_rewind(s, error);
    if (s->last != &s->replay) append_stage(s, &s->replay, replay);
    s->replay.start = s->replay.end = 0;
    s->replay.ended = false;
    s->unreplayed = s->remembered;
    return true;
}

void source_forget(source *s) {
    s->remembers = false;
}

static bool fail_spool(const source *s, io_error *error) {
    return io_fail(error,
                   "%s: cannot keep a copy to read it twice: %s; set TMPDIR to a folder with room",
                   s->name, strerror(errno));
}

bool source_read_some(source *s, void *to, size_t capacity, size_t *got, io_error *error) {
    if (!take(s, s->last, to, capacity, got, error) ||
        (s->last != &s->replay && !memorize(s, to, *got, error)))
        return false;
    return s->spool < 0 || os_write(s->spool, to, *got) || fail_spool(s, error);
}

bool source_keep(source *s, io_error *error) {
    if (can_rewind(s)) return true;
    s->spool = os_open_temporary();
    return s->spool >= 0 || fail_spool(s, error);
}

/* The copy is already unpacked and decoded, so it takes the place of the whole chain. */
static bool switch_to_spool(source *s, io_error *error) {
    char rest[4096];
    for (size_t got = 1; got > 0;)
        if (!source_read_some(s, rest, sizeof rest, &got, error)) return false;
    const int64_t size = os_tell(s->spool);
    if (size < 0) return fail_spool(s, error);
    os_close(s->descriptor);
    s->descriptor = s->spool;
    s->opened.size = 0; /* nobody else can reach the copy */
    s->spool = -1;
    s->size = (uint64_t)size;
    s->last = &s->file;
    return true;
}

bool source_rewind(source *s, io_error *error) {
    if (!source_check_unchanged(s, error)) return false;
    if (s->spool >= 0 && !switch_to_spool(s, error)) return false;
    if (!os_seek(s->descriptor, 0))
        return io_fail(error, "%s: cannot read it again: %s", s->name, strerror(errno));
    for (stage *st = s->last; st; st = st->input) {
        st->start = st->end = 0;
        st->ended = false;
    }
    if (s->gunzip.produce) inflateReset(&s->zlib);
    if (s->decode.produce) iconv(s->converter, NULL, NULL, NULL, NULL);
    s->inside_member = false;
    s->bytes_read = s->decoded_lines = 0;
    return true;
}

uint64_t source_plain_size(const source *s) {
    return s->last == &s->file ? s->size : 0;
}

bool source_seek(source *s, uint64_t offset, io_error *error) {
    s->file.start = s->file.end = 0;
    s->file.ended = false;
    s->bytes_read = offset;
    return os_seek(s->descriptor, offset) ||
           io_fail(error, "%s: cannot read it: %s", s->name, strerror(errno));
}

bool source_read(source *s, void *to, size_t count, size_t *got, io_error *error) {
    size_t piece = 1;
    for (*got = 0; *got < count && piece > 0; *got += piece)
        if (!source_read_some(s, (char *)to + *got, count - *got, &piece, error)) return false;
    return true;
}

bool source_top_up(source *s, char *buffer, size_t capacity, size_t least, span *held,
                   io_error *error) {
    held->text = held->length > 0 ? memmove(buffer, held->text, held->length) : buffer;
    for (size_t got = 1; held->length < capacity && got > 0; held->length += got) {
        if (held->length >= least && is_dry(s, s->last, 0)) break;
        if (!source_read_some(s, buffer + held->length, capacity - held->length, &got, error))
            return false;
    }
    return true;
}

span source_map(source *s) {
    if (!s->mapping && s->last == &s->file && s->size > 0 && s->size <= SIZE_MAX / 2)
        s->mapping = os_map(s->descriptor, (size_t)s->size);
    return (span){s->mapping, s->mapping ? (size_t)s->size : 0};
}

void source_let_go(const source *s, span part) {
    if (s->mapping) os_release_pages(part.text, part.length);
}

double source_progress(const source *s) {
    if (s->size == 0) return -1;
    return s->bytes_read < s->size ? (double)s->bytes_read / (double)s->size : 1;
}
