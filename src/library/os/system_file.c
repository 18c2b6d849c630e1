#include "library/os/system_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *glc_file_line(const char *folder, const char *name, const char *key, char *line,
                          int size) {
    char path[FILENAME_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file) return "";
    const char *found = "";
    while (!*found && fgets(line, size, file))
        if (strncmp(line, key, strlen(key)) == 0) found = line + strlen(key);
    (void)fclose(file);
    return found;
}

uint64_t glc_file_number(const char *folder, const char *name, const char *key, int field,
                         uint64_t otherwise) {
    char line[256];
    const char *text = glc_file_line(folder, name, key, line, sizeof line);
    for (char *end = NULL;; text = end) {
        const uint64_t number = strtoull(text, &end, 10);
        if (end == text) return otherwise;
        if (field-- == 0) return number;
    }
}
