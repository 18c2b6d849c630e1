/* What a capture would show of the raster engine: the driver's own log of debug groups. */
#include "check.h"
#include "library/data/data.h"
#include "library/engines/raster/raster.h"

#include <glcluster/kmeans.h>

#include <string.h>

enum { ROWS = 4, COLUMNS = 132 }; /* more than 32 texture units hold */

static char heard[16384];

/* Writes the groups as nested brackets. */
static void GLAPIENTRY hear(GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                            const GLchar *message, const void *user) {
    (void)source, (void)id, (void)severity, (void)length, (void)user;
    const size_t used = strlen(heard);
    if (type == GL_DEBUG_TYPE_PUSH_GROUP)
        snprintf(heard + used, sizeof heard - used, "[%s", message);
    if (type == GL_DEBUG_TYPE_POP_GROUP) snprintf(heard + used, sizeof heard - used, "]");
}

static void check_names(glc_context *ctx) {
    static float x[ROWS][COLUMNS] = {{0}, {1}, {8}, {9}};
    glc_data *data = NULL;
    glc_result *result = NULL;
    glc_kmeans_options options;
    glc_kmeans_options_init(&options, sizeof options);
    options.k = 2;
    heard[0] = '\0';
    glEnable(GL_DEBUG_OUTPUT);
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(hear, NULL);
    const glc_matrix rows = {x, ROWS, COLUMNS, 0, GLC_FLOAT32};
    CHECK(glc_data_from_matrix(ctx, &rows, NULL, NULL, &data) == GLC_OK);
    CHECK(glc_kmeans(data, &options, &result) == GLC_OK);

    CHECK_CONTAINS(heard, "[upload points, tile 0][distances to one center[");
    CHECK_CONTAINS(heard, "[nearest of 2 centers, tile 0[clear depth and stencil]"
                          "[center 0[pass 0: partial sum]");
    CHECK_CONTAINS(heard, ": depth]][center 1[");
    CHECK_CONTAINS(heard, ": depth]][read back stencil]]");
    GLint open_groups = 0;
    glGetIntegerv(GL_DEBUG_GROUP_STACK_DEPTH, &open_groups);
    CHECK(open_groups == 1); /* the default one */

    char name[96] = "";
    glGetObjectLabel(GL_TEXTURE, ((glc_raster *)data->points)->textures[1], sizeof name, NULL,
                     name);
    CHECK(strcmp(name, "points: slot 0, dimensions 4 to 7") == 0);
    glc_result_destroy(result);
    glc_data_destroy(data);
}

int main(int argc, char **argv) {
    glc_context_options options;
    glc_context_options_init(&options, sizeof options);
    options.engine = GLC_ENGINE_RASTER;
    if (argc > 1 && strcmp(argv[1], "2007") == 0) options.profile = GLC_PROFILE_2007;
    glc_context *ctx = NULL;
    const bool usable = glc_context_create(&options, &ctx) == GLC_OK && ctx->gl->debug_names &&
                        glc_engine_enter(ctx) == GLC_OK;
    if (usable) {
        check_names(ctx);
        glc_engine_leave(ctx);
    } else {
        printf("skipped: no OpenGL with KHR_debug. %s\n", glc_error_message(ctx));
    }
    glc_context_destroy(ctx);
    return usable ? EXIT_SUCCESS : EXIT_SKIP;
}
