/* .npy: mapping, and files with faults. test_against_numpy.py covers the types and orders. */
#include "check.h"
#include "fixture.h"

#include <math.h>

static const float six[] = {1, 2, 3, 4, -5, 0.1F};

static span npy(const char *descr, const char *order, const char *shape, const void *data,
                size_t size) {
    enum { START = 10, DATA = 128 };
    static char bytes[256] = "\x93NUMPY\x01\x00\x76\x00";
    char literal[DATA - START];
    (void)snprintf(literal, sizeof literal, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }",
                   descr, order, shape);
    (void)snprintf(bytes + START, sizeof bytes - START, "%-*s\n", DATA - START - 1, literal);
    memcpy(bytes + DATA, data, size);
    return (span){bytes, DATA + size};
}

static void check_refused(span bytes, table_options options, const char *part) {
    for (int way = 0; way < 3; way++) {
        const outcome *o = way == 0   ? read_file(bytes, options)
                           : way == 1 ? read_pipe(bytes, 7, options)
                                      : read_file(gzipped(bytes), options);
        CHECK(!o->ok);
        CHECK_CONTAINS(o->error.message, part);
    }
}

static void test_mapping(void) {
    const table_options none = {0};
    const span plain = npy("'<f4'", "False", "(3, 2)", six, sizeof six);
    const outcome *o = read_file(plain, none);
    CHECK(o->ok && o->mapped && o->type == GLC_FLOAT32);
    CHECK_CONTAINS(o->summary, "1 2|1 2|3 4|-5 0.1");

    o = read_file(gzipped(plain), none);
    CHECK(o->ok && !o->mapped && o->type == GLC_FLOAT32);
    o = read_file(plain, (table_options){.columns = "2,1"});
    CHECK(!o->mapped);
    CHECK_CONTAINS(o->summary, "2 1|2 1|4 3|");
    o = read_file(plain, (table_options){.weights = "2"});
    CHECK(o->ok && !o->mapped && o->d == 1);
    CHECK_CONTAINS(o->summary, "1|1 2|3 4|-5 0.1");
    o = read_file(plain, (table_options){.na = "0.1", .allow_missing = true});
    CHECK(o->ok && !o->mapped && isnan(o->values[5]));

    o = read_file(npy("'<f4'", "True", "(3, 2)", six, sizeof six), none);
    CHECK(!o->mapped);
    CHECK_CONTAINS(o->summary, "1 2|1 4|2 -5|3 0.1");
}

static void test_faults(void) {
    const table_options none = {0};
    static const struct {
        const char *descr, *order, *shape, *message;
    } cases[] = {
        {"'<f4'", "False", "(2, 4)", "row 2, column 3: the .npy file is truncated"},
        {"'<f4'", "True", "(4, 2)", "row 3, column 2: the .npy file is truncated"},
        {"'<f4'", "False", "(1000000000000, 100)", "truncated"},
        {"'<f4'", "True", "(1000000000000, 100)", "truncated"},
        {"'<f4'", "False", "(99999999999999999999, 9)", "damaged"},
        {"'<f4'", "False", "(-3, 2)", "damaged"},
        {"'<f4'", "False", "(2, 2)", "more bytes follow"},
        {"'<f4'", "False", "(0, 2)", "no rows"},
        {"'<f4'", "False", "(1, 2, 3)", "3 dimensions"},
        {"'<c8'", "False", "(3,)", "dtype is <c8"},
        {"'|O'", "False", "(3,)", "dtype is |O"},
        {"[('x', '<f4')]", "False", "(6,)", "structured"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        check_refused(npy(cases[i].descr, cases[i].order, cases[i].shape, six, sizeof six), none,
                      cases[i].message);

    const span plain = npy("'<f4'", "False", "(3, 2)", six, sizeof six);
    check_refused((span){plain.text, 40}, none, "truncated inside its header");
    check_refused(plain, (table_options){.weights = "1"},
                  "row 3, column 1: -5 is a negative weight");

    const double odd[] = {1, NAN, INFINITY, 2};
    const span doubles = npy("'<f8'", "False", "(2, 2)", odd, sizeof odd);
    check_refused(doubles, none, "row 1, column 2: nan is a missing value");
    check_refused(doubles, (table_options){.allow_missing = true},
                  "row 2, column 1: inf is infinite");
}

int main(void) {
    test_mapping();
    test_faults();
    return 0;
}
