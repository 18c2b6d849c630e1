/* The small text files by which Linux describes a machine and a process, under /proc and /sys. */
#ifndef GLC_OS_SYSTEM_FILE_H
#define GLC_OS_SYSTEM_FILE_H

#include <stdint.h>

/* The text after `key` on the first line that begins with it, in `line`; or "". */
const char *glc_file_line(const char *folder, const char *name, const char *key, char *line,
                          int size);

/* Number `field` of that text, counting from 0, or `otherwise` if there is none. */
uint64_t glc_file_number(const char *folder, const char *name, const char *key, int field,
                         uint64_t otherwise);

#endif
