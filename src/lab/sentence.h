/* Short texts, passed by value, and numbers as a report words them. */
#ifndef GLC_LAB_SENTENCE_H
#define GLC_LAB_SENTENCE_H

#include "library/os/compiler.h"

typedef struct sentence {
    char text[1024];
} sentence;

sentence sentence_of(const char *format, ...) GLC_PRINTF(1);

/* Three significant digits and no exponent: "0.0123", "4.56", "78,900". */
sentence say_number(double value);
sentence say_count(double count);     /* "494,021" */
sentence say_seconds(double seconds); /* "1.23 s", "45.6 ms", "789 µs" */
sentence say_share(double share);     /* "12%", "0.34%" */

#endif
