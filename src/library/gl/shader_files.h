/* The files of shaders/, embedded at build time by cmake/EmbedShaders.cmake. */
#ifndef GLC_GL_SHADER_FILES_H
#define GLC_GL_SHADER_FILES_H

typedef struct glc_shader_file {
    const char *name; /* such as "raster/assign.frag"; NULL ends the table */
    const unsigned char *text;
} glc_shader_file;

extern const glc_shader_file glc_shader_files[];

#endif
