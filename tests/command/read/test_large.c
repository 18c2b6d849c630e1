/* Text that outgrows the reader's window: threads, pipes, gzip, wide rows and the limits. */
#include "check.h"
#include "fixture.h"

enum { ROWS = 60000, CAPACITY = 18 << 20 };

static char text[CAPACITY];
static size_t length;

#define APPEND(...) (length += (size_t)snprintf(text + length, CAPACITY - length, __VA_ARGS__))

static span written(void) {
    return (span){text, length};
}

/* Row i starts on line 2 + 3 i: its text takes two lines, and an empty line follows. */
static void write_rows(const char *line_end, int first_fault) {
    length = 0;
    APPEND("x,text,y%s", line_end);
    for (int i = 0; i < ROWS; i++)
        APPEND("%d.5,\"a,%s%.*s\",%s%d%s%s", i, line_end, i % 23, "0,1,2,3,4,5,6,7,8,9,10,11",
               i >= first_fault ? "z" : "-", i, line_end, line_end);
}

static void check_rows(const outcome *o) {
    check_at(o->ok, __FILE__, __LINE__, "the table is read", o->error.message);
    CHECK(o->n == ROWS && o->d == 2);
    for (size_t i = 0; i < ROWS; i++)
        CHECK(o->values[2 * i] == (double)i + 0.5 && o->values[2 * i + 1] == -(double)i);
}

static void check_refused(const outcome *o, const char *part) {
    CHECK(!o->ok);
    CHECK_CONTAINS(o->error.message, part);
}

static void test_windows_and_threads(void) {
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    for (unsigned i = 0; i < COUNT(line_ends); i++) {
        const table_options options = {.threads = i + 1};
        write_rows(line_ends[i], ROWS);
        const outcome *o = read_file(written(), options);
        check_rows(o);
        CHECK(o->progress == 1);
        o = read_pipe(written(), 4099, options);
        check_rows(o);
        CHECK(o->progress < 0);

        write_rows(line_ends[i], 50001);
        check_refused(read_file(written(), options), "line 150005, column 3 (y): 'z50001'");
    }
}

static void test_gzip(void) {
    write_rows("\n", ROWS);
    const size_t half = length / 2;
    char *members = malloc(length);
    CHECK(members);
    const span first = gzipped((span){text, half});
    memcpy(members, first.text, first.length);
    const span second = gzipped(span_after(written(), half));
    memcpy(members + first.length, second.text, second.length);
    const size_t size = first.length + second.length;

    const table_options none = {0};
    check_rows(read_file((span){members, size}, none));
    check_refused(read_file((span){members, size - 1}, none), "gzip data is truncated");
    check_refused(read_pipe((span){members, size / 3}, 4099, none), "gzip data is truncated");
    members[size - 6] ^= 1; /* in the checksum */
    check_refused(read_file((span){members, size}, none), "gzip data is damaged");
    free(members);
}

static void write_wide(int n, int d, char separator) {
    length = 0;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < d; j++) APPEND("%d.25%c", i + j, j + 1 < d ? separator : '\n');
}

static void test_width(void) {
    const table_options none = {0};
    write_wide(12, 30000, ',');
    const outcome *o = read_pipe(written(), 65536, none);
    CHECK(o->ok && o->n == 12 && o->d == 30000);
    for (size_t i = 0; i < o->n; i++)
        for (size_t j = 0; j < o->d; j++) CHECK(o->values[i * o->d + j] == (double)(i + j) + 0.25);

    write_wide(2, GLC_MAX_COLUMNS, ' ');
    o = read_file(written(), none);
    CHECK(o->ok && o->n == 2 && o->d == GLC_MAX_COLUMNS);
    write_wide(1, GLC_MAX_COLUMNS + 1, ';');
    check_refused(read_file(written(), none), "131073 columns, and the limit is 131072");
    write_wide(1, 3 * GLC_MAX_COLUMNS, '\t');
    check_refused(read_file(written(), none), "line 1: the row has more than the limit");
}

static void test_line_limit(void) {
    memset(text, '1', CAPACITY);
    length = CAPACITY;
    const table_options none = {0};
    check_refused(read_pipe(written(), 65536, none), "line 1: the row is longer than the limit");
    text[1] = text[3] = text[5] = '\n';
    check_refused(read_pipe(written(), 65536, none), "line 4: the row is longer than the limit");
}

static void test_surprises_after_the_sample(void) {
    length = 0;
    APPEND("x,late,y\n");
    for (int i = 0; i < 2000; i++) APPEND("1,,2\n");
    APPEND("1,7,2\n");
    check_refused(read_file(written(), (table_options){0}), "line 2002, column 2 (late): '7'");
    const outcome *o =
        read_file(written(), (table_options){.columns = "late", .allow_missing = true});
    CHECK(o->ok && o->n == 2001 && o->values[2000] == 7);

    length = 0;
    for (int i = 0; i < 2000; i++) APPEND("950;2\n");
    APPEND("1.200;2\n");
    check_refused(read_file(written(), (table_options){0}), "line 2001, column 1: '1.200' could");
    o = read_file(written(), (table_options){.thousands = "."});
    CHECK(o->ok && o->values[4000] == 1200);
}

int main(void) {
    test_windows_and_threads();
    test_gzip();
    test_width();
    test_line_limit();
    test_surprises_after_the_sample();
    return 0;
}
