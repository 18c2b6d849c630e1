#include "command/base/suggest.h"
#include "library/os/caseless.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 32 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, whatever the letter case. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= m; i++) cost[i][0] = i;
    for (size_t j = 0; j <= n; j++) cost[0][j] = j;
    for (size_t i = 1; i <= m; i++) {
        for (size_t j = 1; j <= n; j++) {
            const size_t change = tolower((unsigned char)a[i - 1]) != b[j - 1];
            cost[i][j] =
                least(cost[i - 1][j - 1] + change, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[m][n];
}

void suggestion_consider(suggestion *nearest, const char *word) {
    const char *typed = nearest->typed + strspn(nearest->typed, "-");
    const char *known = word + strspn(word, "-");
    const size_t m = strlen(typed);
    const size_t n = strlen(known);
    if (m > LONGEST_WORD || n > LONGEST_WORD) return;
    size_t distance = edit_distance(typed, m, known, n);
    const size_t shared = least(m, n);
    if (shared >= 3 && glc_strncasecmp(typed, known, shared) == 0) /* cut short, or spelled out */
        distance = least(distance, 1);
    if (distance > (n + 1) / 3 || (nearest->word && distance >= nearest->distance)) return;
    nearest->word = word;
    nearest->distance = distance;
}
