#include "library/gl/assembly.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    char text[4096]; /* the driver will miss the END of a longer one */
    size_t length;
} listing;

/* How many times a line stands. Moves `*line` past its [NAME] or [!NAME]. */
static long repeats(const char **line, const char *defines) {
    if (**line != '[') return 1;
    const bool negated = (*line)[1] == '!';
    const char *name = *line + 1 + negated;
    const size_t length = strcspn(name, "]");
    *line = name + length + 1;
    char key[64];
    (void)snprintf(key, sizeof key, "#define %.*s ", (int)length, name);
    const char *found = strstr(defines, key);
    const long value = found ? strtol(found + strlen(key), NULL, 10) : 0;
    return negated ? value == 0 : value;
}

/* `number` is a single digit, since there are 8 texture units. */
static void add_line(listing *out, const char *line, size_t length, long number) {
    for (size_t i = 0; i < length && out->length < sizeof out->text; i++)
        out->text[out->length++] = (char)(line[i] == '$' ? '0' + number : line[i]);
}

glc_status glc_assemble(glc_gl *gl, GLuint program, const char *file, const char *template_text,
                        const char *defines) {
    listing out = {.length = 0};
    for (const char *line = template_text; *line;) {
        const long count = repeats(&line, defines);
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        for (long i = 0; i < count; i++) add_line(&out, line, length, i);
        line += length;
    }
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, program);
    glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)out.length,
                       out.text);
    GLint error_position = -1;
    glGetIntegerv(GL_PROGRAM_ERROR_POSITION_ARB, &error_position);
    const glc_status status = glc_gl_check(gl, "loading a fragment program");
    if (error_position < 0) return status;
    return glc_fail(gl->ctx, GLC_ERR_GL, "%s does not assemble: %s", file,
                    glGetString(GL_PROGRAM_ERROR_STRING_ARB));
}
