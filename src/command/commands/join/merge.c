#include "command/commands/join/merge.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/read/cell/instant.h"
#include "command/runtime/library.h"

#include <inttypes.h>

/* How many seconds a row waits for a pipe to fill its batch. */
static const double longest_wait = 0.02;

typedef enum timestamp_kind { TIME_NONE = 0, TIME_NUMBER, TIME_LOCAL, TIME_ZONED } timestamp_kind;

/* The time of an arrival, in a form that compares exactly. */
typedef struct timestamp {
    timestamp_kind kind;
    double coarse; /* the nearest double, or a date's seconds */
    int64_t fine;  /* what an integer has beyond that, or the nanoseconds */
} timestamp;

static bool timestamp_precedes(timestamp a, timestamp b) {
    return a.coarse < b.coarse || (a.coarse == b.coarse && a.fine < b.fine);
}

static timestamp of_unsigned(uint64_t value) {
    const double nearest = (double)value;
    const uint64_t whole = nearest < 0x1p64 ? (uint64_t)nearest : 0; /* modulo 2^64 */
    return (timestamp){TIME_NUMBER, nearest, (int64_t)(value - whole)};
}

static timestamp of_integer(int64_t value) {
    if (value >= 0) return of_unsigned((uint64_t)value);
    const timestamp size = of_unsigned(0 - (uint64_t)value);
    return (timestamp){TIME_NUMBER, -size.coarse, -size.fine};
}

static timestamp timestamp_of(const typed_cell *cell) {
    instant at;
    switch (cell->value.type) {
    case GLC_JOIN_TYPE_INTEGER: return of_integer(cell->value.integer);
    case GLC_JOIN_TYPE_UNSIGNED: return of_unsigned(cell->value.unsigned_integer);
    case GLC_JOIN_TYPE_REAL: return (timestamp){TIME_NUMBER, cell->value.real, 0};
    default:
        if (!instant_parse(cell->spelling, &at)) return (timestamp){0};
        return (timestamp){at.has_zone ? TIME_ZONED : TIME_LOCAL, (double)at.seconds,
                           at.nanoseconds};
    }
}

static const char *timestamp_kind_name(timestamp_kind kind) {
    if (kind == TIME_NUMBER) return "a number";
    return kind == TIME_ZONED ? "a date with a zone" : "a date without a zone";
}

/* A feed, and its row that is next in line. */
typedef struct input {
    feed *feed;
    bool is_pipe;
    const cell_batch *batch;
    size_t next; /* in the batch */
    bool has_ended;
    const typed_cell *row; /* NULL once it has arrived */
    uint64_t line;
    size_t stream;
    timestamp time;
    uint64_t time_line; /* 0 before the first time */
} input;

typedef struct merge {
    const request *request;
    const schema *schemas;
    joiner *to;
    input inputs[GLC_MAX_JOIN_STREAMS];
    timestamp_kind time_kind; /* as in the first file */
    const char *time_path;
    bool shows_progress, told_of_unknown_streams;
} merge;

static void show_progress(const merge *m) {
    if (m->shows_progress)
        console_progress("joining", -1, counted(joiner_info(m->to)->arrivals, "arrival").text);
}

static bool take_batch(const merge *m, input *in, io_error *error) {
    if (!joiner_push(m->to, error)) return false; /* the rows die with their batch */
    const double since = joiner_waiting_since(m->to);
    if (in->is_pipe && since > 0 &&
        !feed_is_ready(in->feed, since + longest_wait - console_clock()) &&
        !joiner_flush(m->to, error))
        return false;
    show_progress(m);
    if (!feed_take(in->feed, &in->batch, error)) return false;
    in->next = 0;
    in->has_ended = in->batch->rows == 0;
    return true;
}

/* Drops a row of a stream that no query names. */
static bool find_stream(merge *m, input *in, io_error *error) {
    const schema *s = m->schemas;
    const span name = in->row[s->stream].spelling;
    if (name.length == 0)
        return cells_blame(s->table, in->line, s->stream, name, "names no stream", error);
    in->stream = request_find_stream(m->request, name);
    if (in->stream < m->request->stream_count) return true;
    in->row = NULL;
    if (!m->told_of_unknown_streams) {
        io_error note;
        cells_blame(s->table, in->line, s->stream, name,
                    "is a stream that no query names; all such rows are passed over", &note);
        console_note(note.message);
    }
    m->told_of_unknown_streams = true;
    return true;
}

static bool read_time(merge *m, input *in, io_error *error) {
    const schema *s = &m->schemas[in->stream];
    const timestamp time = timestamp_of(&in->row[s->time]);
    if (m->time_kind == TIME_NONE) {
        m->time_kind = time.kind;
        m->time_path = s->path;
    }
    char fault[512];
    if (time.kind == TIME_NONE) {
        snprintf(fault, sizeof fault,
                 "is no time; write a number, or an ISO date such as 2024-03-01 12:00:00");
    } else if (time.kind != m->time_kind) {
        snprintf(fault, sizeof fault, "is %s, but the first time in %s is %s; write all alike",
                 timestamp_kind_name(time.kind), input_name(m->time_path),
                 timestamp_kind_name(m->time_kind));
    } else if (in->time_line > 0 && timestamp_precedes(time, in->time)) {
        snprintf(fault, sizeof fault,
                 "is out of order, since line %" PRIu64 " has a later time; sort the rows by time",
                 in->time_line);
    } else {
        in->time = time;
        in->time_line = in->line;
        return true;
    }
    return cells_blame(s->table, in->line, s->time, in->row[s->time].spelling, fault, error);
}

/* Gives the input a row, unless it has one or has ended. */
static bool fill(merge *m, input *in, io_error *error) {
    while (!in->row && !in->has_ended) {
        if (!in->batch || in->next == in->batch->rows) {
            if (!take_batch(m, in, error)) return false;
            continue;
        }
        in->row = in->batch->cells + in->next * cells_width(feed_table(in->feed));
        in->line = in->batch->lines[in->next++];
        if (in->row && m->request->is_interleaved && !find_stream(m, in, error)) return false;
        if (in->row && m->schemas->time != NO_COLUMN && !read_time(m, in, error)) return false;
    }
    return true;
}

static bool arrive(const merge *m, input *in, io_error *error) {
    const typed_cell *row = in->row;
    in->row = NULL;
    return joiner_add(m->to, in->stream, row, in->line, error);
}

static bool merge_in_turn(merge *m, io_error *error) {
    for (bool any = true; any;) {
        any = false;
        for (input *in = m->inputs; in < m->inputs + m->request->path_count; in++) {
            if (!fill(m, in, error) || (in->row && !arrive(m, in, error))) return false;
            any |= !in->has_ended;
        }
    }
    return true;
}

static bool merge_by_time(merge *m, io_error *error) {
    for (;;) {
        input *earliest = NULL;
        for (input *in = m->inputs; in < m->inputs + m->request->path_count; in++) {
            if (!fill(m, in, error)) return false;
            if (in->row && (!earliest || timestamp_precedes(in->time, earliest->time)))
                earliest = in;
        }
        if (!earliest) return true;
        if (!arrive(m, earliest, error)) return false;
    }
}

bool merge_run(const request *r, const schema *schemas, feed *const *feeds, joiner *to,
               bool shows_progress, io_error *error) {
    merge m = {.request = r, .schemas = schemas, .to = to, .shows_progress = shows_progress};
    for (size_t i = 0; i < r->path_count; i++) {
        m.inputs[i] = (input){.feed = feeds[i], .is_pipe = feed_is_pipe(r->paths[i]), .stream = i};
        if (!feed_start(feeds[i], error)) return false;
    }
    return (schemas->time == NO_COLUMN ? merge_in_turn : merge_by_time)(&m, error);
}
