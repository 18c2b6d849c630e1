/* The clusters' profiles as a table for a terminal or a mail. */
#ifndef GLC_COMMAND_PROFILE_PRINT_H
#define GLC_COMMAND_PROFILE_PRINT_H

#include "command/profile/profile.h"

#include <stdio.h>

/* Each cluster or, of many, the largest, in lines of at most `width` columns. */
void profile_print(FILE *to, const profile *p, int width);

#endif
