#include "command/commands/join/merge.h"

#include "command/base/console.h"
#include "command/base/numbers.h"
#include "command/commands/join/stamp.h"
#include "command/runtime/library.h"

#include <inttypes.h>

/* How many seconds a row waits for a pipe to fill its batch. */
static const double patience = 0.02;

/* A feed, and its row that is next in line. */
typedef struct lane {
    feed *feed;
    bool is_pipe;
    const cell_batch *batch;
    size_t next; /* in the batch */
    bool has_ended;
    const typed_cell *row; /* NULL once it has arrived */
    uint64_t line;
    size_t stream;
    stamp time;
    uint64_t time_line; /* 0 before the first time */
} lane;

typedef struct merge {
    const request *request;
    const schema *schemas;
    joiner *to;
    lane lanes[GLC_MAX_JOIN_STREAMS];
    stamp_kind time_kind; /* as in the first file */
    const char *time_path;
    bool shows_progress, told_of_strangers;
} merge;

static void show_progress(const merge *m) {
    if (m->shows_progress)
        console_progress("joining", -1, counted(joiner_info(m->to)->arrivals, "arrival").text);
}

static bool take_batch(const merge *m, lane *l, io_error *error) {
    if (!joiner_push(m->to, error)) return false; /* the rows die with their batch */
    const double since = joiner_waiting_since(m->to);
    if (l->is_pipe && since > 0 && !feed_is_ready(l->feed, since + patience - console_clock()) &&
        !joiner_flush(m->to, error))
        return false;
    show_progress(m);
    if (!feed_take(l->feed, &l->batch, error)) return false;
    l->next = 0;
    l->has_ended = l->batch->rows == 0;
    return true;
}

/* Drops a row of a stream that no query names. */
static bool find_stream(merge *m, lane *l, io_error *error) {
    const schema *s = m->schemas;
    const span name = l->row[s->stream].spelling;
    if (name.length == 0)
        return cells_blame(s->table, l->line, s->stream, name, "names no stream", error);
    l->stream = request_find_stream(m->request, name);
    if (l->stream < m->request->stream_count) return true;
    l->row = NULL;
    if (!m->told_of_strangers) {
        io_error note;
        cells_blame(s->table, l->line, s->stream, name,
                    "is a stream that no query names; all such rows are passed over", &note);
        console_note(note.message);
    }
    m->told_of_strangers = true;
    return true;
}

static bool read_time(merge *m, lane *l, io_error *error) {
    const schema *s = &m->schemas[l->stream];
    const stamp time = stamp_of(&l->row[s->time]);
    if (m->time_kind == STAMP_NONE) {
        m->time_kind = time.kind;
        m->time_path = s->path;
    }
    char fault[512];
    if (time.kind == STAMP_NONE) {
        snprintf(fault, sizeof fault,
                 "is no time; write a number, or an ISO date such as 2024-03-01 12:00:00");
    } else if (time.kind != m->time_kind) {
        snprintf(fault, sizeof fault, "is %s, but the first time in %s is %s; write all alike",
                 stamp_kind_name(time.kind), input_name(m->time_path),
                 stamp_kind_name(m->time_kind));
    } else if (l->time_line > 0 && stamp_precedes(time, l->time)) {
        snprintf(fault, sizeof fault,
                 "is out of order, since line %" PRIu64 " has a later time; sort the rows by time",
                 l->time_line);
    } else {
        l->time = time;
        l->time_line = l->line;
        return true;
    }
    return cells_blame(s->table, l->line, s->time, l->row[s->time].spelling, fault, error);
}

/* Gives the lane a row, unless it has one or has ended. */
static bool fill(merge *m, lane *l, io_error *error) {
    while (!l->row && !l->has_ended) {
        if (!l->batch || l->next == l->batch->rows) {
            if (!take_batch(m, l, error)) return false;
            continue;
        }
        l->row = l->batch->cells + l->next * cells_width(feed_table(l->feed));
        l->line = l->batch->lines[l->next++];
        if (l->row && m->request->is_interleaved && !find_stream(m, l, error)) return false;
        if (l->row && m->schemas->time != NO_COLUMN && !read_time(m, l, error)) return false;
    }
    return true;
}

static bool arrive(const merge *m, lane *l, io_error *error) {
    const typed_cell *row = l->row;
    l->row = NULL;
    return joiner_add(m->to, l->stream, row, l->line, error);
}

static bool merge_in_turn(merge *m, io_error *error) {
    for (bool any = true; any;) {
        any = false;
        for (lane *l = m->lanes; l < m->lanes + m->request->path_count; l++) {
            if (!fill(m, l, error) || (l->row && !arrive(m, l, error))) return false;
            any |= !l->has_ended;
        }
    }
    return true;
}

static bool merge_by_time(merge *m, io_error *error) {
    for (;;) {
        lane *earliest = NULL;
        for (lane *l = m->lanes; l < m->lanes + m->request->path_count; l++) {
            if (!fill(m, l, error)) return false;
            if (l->row && (!earliest || stamp_precedes(l->time, earliest->time))) earliest = l;
        }
        if (!earliest) return true;
        if (!arrive(m, earliest, error)) return false;
    }
}

bool merge_run(const request *r, const schema *schemas, feed *const *feeds, joiner *to,
               bool shows_progress, io_error *error) {
    merge m = {.request = r, .schemas = schemas, .to = to, .shows_progress = shows_progress};
    for (size_t i = 0; i < r->path_count; i++) {
        m.lanes[i] = (lane){.feed = feeds[i], .is_pipe = feed_is_pipe(r->paths[i]), .stream = i};
        if (!feed_start(feeds[i], error)) return false;
    }
    return (schemas->time == NO_COLUMN ? merge_in_turn : merge_by_time)(&m, error);
}
