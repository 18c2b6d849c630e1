/* The number parser against the C library's strtod, bit for bit. */
#include "check.h"
#include "command/read/cell/number.h"

#include <inttypes.h>
#include <math.h>

static uint64_t next_random(void) {
    static uint64_t state = 2007;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static void check_like_strtod(const char *text) {
    const double expected = strtod(text, NULL);
    double value = NAN;
    check_at(number_parse(span_of(text), '.', 0, &value) && value == expected &&
                 !signbit(value) == !signbit(expected),
             __FILE__, __LINE__, "equals strtod", text);
}

static void test_edges(void) {
    static const char *const texts[] = {"0",
                                        "-0",
                                        "+1",
                                        ".5",
                                        "5.",
                                        "1e22",
                                        "1e23",
                                        "9007199254740993",
                                        "0e999999999999",
                                        "1e309",
                                        "4.9e-324",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623157e308",
                                        "18446744073709551616",
                                        "9999999999999999999e-27",
                                        "1e-27",
                                        "1e-99999999999",
                                        "0.000000000000000000000000",
                                        "000000000000000000000012.5"};
    for (size_t i = 0; i < COUNT(texts); i++) check_like_strtod(texts[i]);

    char tie[1200] = "9007199254740993."; /* a last digit, far out, breaks this tie */
    memset(tie + strlen(tie), '0', 1000);
    check_like_strtod(tie);
    tie[strlen(tie)] = '1';
    check_like_strtod(tie);
}

static void test_random(void) {
    char text[128];
    for (int i = 0; i < 100000; i++) {
        const uint64_t digits = next_random() >> next_random() % 64;
        (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, (int)(next_random() % 70) - 40);
        check_like_strtod(text);

        const double x = ldexp((double)(next_random() >> 11), (int)(next_random() % 120) - 100);
        (void)snprintf(text, sizeof text, "%.*g", (int)(next_random() % 22) + 1, -x);
        check_like_strtod(text);

        /* Halfway between two doubles, and just either side. */
        const uint64_t whole = UINT64_C(1) << 52 | next_random() >> 12;
        (void)snprintf(text, sizeof text, "%" PRIu64 ".%d", whole, 499 + i % 3);
        check_like_strtod(text);
    }
}

static void test_spellings(void) {
    double value = 0;
    CHECK(number_parse(span_of("-1,5e1"), ',', 0, &value) && value == -15);
    CHECK(number_parse(span_of("1.234.567,5"), ',', '.', &value) && value == 1234567.5);
    CHECK(number_parse(span_of("\u22121\u00a0234.5"), '.', ' ', &value) && value == -1234.5);
    CHECK(number_parse(span_of("1.5D+02"), '.', 0, &value) && value == 150);

    static const char *const wrong[] = {"",    "-",   ".",    "1e",    "e5",       "0x10", "1.2.3",
                                        "nan", "1 2", "1,23", "0,123", "1234,567", "--1",  "1D2"};
    for (size_t i = 0; i < COUNT(wrong); i++)
        check_at(!number_parse(span_of(wrong[i]), '.', ',', &value), __FILE__, __LINE__,
                 "is no number", wrong[i]);
}

int main(void) {
    test_edges();
    test_random();
    test_spellings();
    return 0;
}
