/* ARB fragment programs, the assembly language that Cg compiled to. It has no preprocessor, so the
 * files are templates: shaders/legacy/assign.fp shows how. */
#ifndef GLC_GL_ASSEMBLY_H
#define GLC_GL_ASSEMBLY_H

#include "library/gl/gl.h"

/* Binds `program`, and loads it with the template filled in from the text of a glc_defines. */
glc_status glc_assemble(glc_gl *gl, GLuint program, const char *file, const char *template_text,
                        const char *defines);

#endif
