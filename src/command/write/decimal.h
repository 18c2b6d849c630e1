/* Numbers as decimal text that reads back as the same number. Each function needs room for
 * DECIMAL_MAX characters, and returns the end of its text, which is not terminated. */
#ifndef GLC_COMMAND_WRITE_DECIMAL_H
#define GLC_COMMAND_WRITE_DECIMAL_H

#include <stdint.h>

enum { DECIMAL_MAX = 25 };

char *decimal_int32(char *text, int32_t value);
char *decimal_float(char *text, float value);
char *decimal_double(char *text, double value);

#endif
