/* Exact numbers and digit sums, against 128-bit integers and values known by construction. */
#include "library/core/exact/digits.h"
#include "library/core/math/random.h"
#include "library/support.h"

#include <math.h>

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

static glc_exact exact(double value) {
    glc_exact result = {{0}};
    glc_exact_add_double(&result, value);
    return result;
}

static void sums_round_once(void) {
    for (int trial = 0; trial < 2000; trial++) {
        const int exponent = (int)any_below(300) - 212;
        glc_exact sum = {{0}};
        int128 expected = 0;
        for (int i = 0; i < 20; i++) {
            const int64_t integer = (int64_t)any_bits() >> any_below(60);
            const int shift = (int)any_below(55);
            glc_exact_add_scaled(&sum, integer, exponent + shift);
            expected += integer * ((int128)1 << shift);
        }
        CHECK(glc_exact_to_double(&sum) == ldexp((double)expected, exponent));
    }
    glc_exact tie = exact(0x1p153);
    glc_exact_add_double(&tie, 0x1p100);
    CHECK(glc_exact_to_double(&tie) == 0x1p153);
    glc_exact_add_double(&tie, 0x1p-212);
    CHECK(glc_exact_to_double(&tie) == 0x1p153 + 0x1p101);
}

static void many_terms_at_once(void) {
    double terms[4096];
    for (size_t spread = 1; spread < 380; spread += 31) {
        glc_exact expected = {{0}};
        for (size_t i = 0; i < COUNT(terms); i++) {
            const int64_t mantissa =
                spread == 1 ? ((int64_t)1 << 48) - 1 : (int64_t)any_bits() >> 16;
            terms[i] = ldexp((double)mantissa, (int)any_below(spread) - 212);
            glc_exact_add_double(&expected, terms[i]);
        }
        glc_exact found = {{0}};
        glc_exact_add_terms(&found, terms, COUNT(terms));
        CHECK(glc_exact_compare(&found, &expected) == 0);
    }
}

static void products_and_portions(void) {
    const glc_exact a = exact(-0x1.8p90);
    const glc_exact b = exact(0x1.4p-60);
    const glc_exact product = glc_exact_multiply(&a, &b);
    CHECK(glc_exact_to_double(&product) == -0x1.ep30);
    CHECK(glc_exact_compare(&a, &b) < 0 && glc_exact_compare(&product, &a) > 0);
    const glc_exact total = exact(12);
    const glc_exact quarter = glc_exact_portion(&total, (uint64_t)1 << 62);
    const glc_exact most = glc_exact_portion(&total, UINT64_MAX);
    CHECK(glc_exact_to_double(&quarter) == 3 && glc_exact_compare(&most, &total) < 0);
}

/* Rows added and removed in any order leave the plain exact sum of those that stay. */
static void digits_equal_exact_sums(void) {
    enum { D = 6, N = 500 };
    const glc_digits digits = glc_digits_for((glc_range){-126, 104}, (size_t)1 << 40);
    CHECK(digits.count <= GLC_MAX_DIGITS);
    uint64_t counters[8 * GLC_MAX_DIGITS] = {0};
    glc_exact expected[D + 1] = {{{0}}};
    for (int i = 0; i < N; i++) {
        float x[D + 1] = {[D] = 1};
        for (int j = 0; j < D; j++)
            x[j] =
                (float)ldexp((1 + any_unit()) * (any_below(2) ? 1 : -1), (int)any_below(91) - 40);
        const double weight = (float)ldexp(1 + any_unit(), (int)any_below(91) - 40);
        glc_digits_add_row(&digits, counters, x, D, weight);
        if (i % 3 == 0) glc_digits_add_row(&digits, counters, x, D, -weight);
        for (int j = 0; j <= D && i % 3 != 0; j++)
            glc_exact_add_double(&expected[j], weight * x[j]);
    }
    float means[D];
    CHECK(glc_digits_means(&digits, counters, D, means));
    for (size_t j = 0; j <= D; j++) {
        const glc_exact found = glc_digits_value(&digits, counters, j);
        CHECK(glc_exact_compare(&found, &expected[j]) == 0);
        CHECK(j == D || means[j] == glc_exact_mean(&expected[j], &expected[D]));
    }
}

static void random_numbers(void) {
    glc_random splitmix = {0}; /* SplitMix64's published first output */
    CHECK(glc_random_next(&splitmix) == 0xE220A8397B1DCDAFU);
    for (int i = 0; i < 1000; i++) {
        const uint64_t n = any_bits() >> any_below(64);
        glc_random copy = splitmix;
        CHECK(glc_random_below(&splitmix, n) ==
              (uint64_t)((uint128)glc_random_next(&copy) * n >> 64));
    }
}

int main(void) {
    sums_round_once();
    many_terms_at_once();
    products_and_portions();
    digits_equal_exact_sums();
    random_numbers();
    return 0;
}
