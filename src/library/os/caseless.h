/* Comparison of ASCII text in any letter case, which C11 lacks. Results are as strcmp()'s. */
#ifndef GLC_OS_CASELESS_H
#define GLC_OS_CASELESS_H

#include <strings.h>

#define glc_strcasecmp strcasecmp
#define glc_strncasecmp strncasecmp

#endif
