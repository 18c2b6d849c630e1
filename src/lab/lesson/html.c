#include "lab/lesson/html.h"

#include "library/os/command/process.h"

#include <string.h>

/* Without a '<', no text can end the script element that holds it. */
static int write_json(const char *text, size_t size, void *stream) {
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", stream);
        else
            fputc(text[i], stream);
    }
    return 0;
}

/* {{NAME}} in index.html stands for the file of that name, or else for the recording. */
static bool write_part(FILE *stream, const char *name, const json_t *recording) {
    for (const page_file *file = lesson_page_files; file->name; file++)
        if (strncmp(name, file->name, strlen(file->name)) == 0)
            return fputs((const char *)file->text, stream) >= 0;
    return json_dump_callback(recording, write_json, stream, JSON_COMPACT) == 0;
}

bool html_assemble(const json_t *recording, char **html, size_t *size) {
    FILE *stream = os_memory_open(html, size);
    if (!stream) return false;
    bool written = true;
    const char *rest = (const char *)lesson_page_files->text;
    for (const char *mark = strstr(rest, "{{"); mark; mark = strstr(rest, "{{")) {
        fwrite(rest, 1, (size_t)(mark - rest), stream);
        written &= write_part(stream, mark + 2, recording);
        rest = strstr(mark, "}}") + 2;
    }
    fputs(rest, stream);
    return os_memory_close(stream) && written;
}
