#include "command/arguments/flag_names.h"

#include "command/arguments/options.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

/* Where the flag does not follow from the name, or the library has no field for the remedy. */
static const char *const rewordings[][2] = {
    {"`platform`", "--context"},
    {"`GLC_PLATFORM_EGL`", "--context egl"},
    {"`GLC_PLATFORM_GLES`", "--context gles"},
    {"`clara_rows` of n or more", "--clara-rows all"},
    {"with no `shift`", "with --shift none"},
    {"pass only those two", "choose them with --columns"},
    {"pass only the coordinates", "leave out the others with --ignore"},
    {"pass the rows without it", "leave it out with --ignore"},
    {"pass the rows without that column", "use --ignore 1"},
    {"pass the matrix without that row", "use --header yes"}};

enum { LONGEST_NAME = 40 };

/* Writes the flag for a name at the start of `text`. Returns the name's length, or 0. */
static size_t find_flag(const char *text, char flag[static 2 * LONGEST_NAME]) {
    for (size_t i = 0; i < sizeof rewordings / sizeof *rewordings; i++)
        if (strncmp(text, rewordings[i][0], strlen(rewordings[i][0])) == 0) {
            snprintf(flag, (size_t)2 * LONGEST_NAME, "%s", rewordings[i][1]);
            return strlen(rewordings[i][0]);
        }
    const size_t length = *text == '`' ? strcspn(text + 1, "`") : 0;
    if (length == 0 || length > LONGEST_NAME || !text[1 + length]) return 0;
    const int prefix = strncmp(text, "`GLC_", 5) == 0 ? 4 : 0;
    snprintf(flag, (size_t)2 * LONGEST_NAME, "--%.*s", (int)length - prefix, text + 1 + prefix);
    char *joint = prefix ? strchr(flag, '_') : NULL;
    for (char *c = flag; *c; c++) *c = (char)(*c == '_' ? '-' : tolower((unsigned char)*c));
    if (joint) *joint = '\0';
    size_t o = OPTION_END + 1;
    while (o < OPTION_COUNT && strcmp(option_table[o].flag, flag) != 0) o++;
    if (joint) *joint = ' ';
    return o < OPTION_COUNT ? length + 2 : 0;
}

const char *with_flag_names(const char *message) {
    static _Thread_local char text[1024];
    char flag[2 * LONGEST_NAME];
    size_t used = 0;
    while (*message && used + sizeof flag < sizeof text) {
        const size_t length = find_flag(message, flag);
        if (length)
            used += (size_t)snprintf(text + used, sizeof flag, "%s", flag);
        else
            text[used++] = *message;
        message += length ? length : 1;
    }
    text[used] = '\0';
    return text;
}

const char *library_message(const glc_context *ctx) {
    return with_flag_names(glc_error_message(ctx));
}
