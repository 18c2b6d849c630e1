/* Numbers as people type and read them. Parsing is strict: no blanks, no hexadecimal, no NaN or
 * infinity, and nothing left over. */
#ifndef GLC_COMMAND_BASE_NUMBERS_H
#define GLC_COMMAND_BASE_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool parse_integer(const char *text, uint64_t *value);
bool parse_range(const char *text, uint64_t *first, uint64_t *last); /* "2:12" */
bool parse_real(const char *text, double *value);

/* "4096", "512M", "1.5GiB": K, M, G and T are powers of 1,024, however they are spelled. */
bool parse_bytes(const char *text, uint64_t *value);

/* Numbers between commas. Returns how many there are, or 0 for a bad list; stores at most `room`.
 */
size_t parse_reals(const char *text, double *values, size_t room);

typedef struct phrase {
    char text[64];
} phrase;

/* "1,234,567" */
phrase grouped(uint64_t count);

/* "1 row", "2,000 rows" */
phrase counted(uint64_t count, const char *noun);

#endif
