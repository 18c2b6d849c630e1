/* k-means with the depth and stencil tests, in one file that needs nothing of glcluster.
 * docs/teaching/walkthrough.md walks through it.
 *
 *     Linux:    cc stencil_kmeans.c -lEGL -lOpenGL
 *     Windows:  cc stencil_kmeans.c -lglfw3 -lglew32 -lopengl32
 *     macOS:    cc stencil_kmeans.c $(pkg-config --cflags --libs glfw3 glew) -framework OpenGL
 */
#if defined(__linux__) && !defined(USE_GLFW)
#define USE_EGL /* which needs no display */
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#else
#define GLEW_NO_GLU
#define GLFW_INCLUDE_NONE
#include <GL/glew.h>
#include <GLFW/glfw3.h>
#endif

#include <stdio.h>
#include <string.h>

enum { SIDE = 32, N = SIDE * SIDE, K = 3 };

static float points[N][4]; /* a point is a texel: up to four coordinates, in [0, 1) */
static float centers[K][4];
static GLubyte labels[N];

/* Step 1. A quad that covers the viewport gives each point's pixel one fragment. */
static const char vertex_source[] = "#version 330 core\n"
                                    "void main() {\n"
                                    "    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                    "    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);\n"
                                    "}\n";

/* Step 2. The fragment's depth is its point's squared distance, scaled to stay below 1. */
static const char fragment_source[] =
    "#version 330 core\n"
    "uniform sampler2D points;\n"
    "uniform vec4 center;\n"
    "void main() {\n"
    "    vec4 e = texelFetch(points, ivec2(gl_FragCoord.xy), 0) - center;\n"
    "    gl_FragDepth = dot(e, e) * 0.25;\n"
    "}\n";

#ifdef USE_EGL
/* An OpenGL context with no window. */
static int open_context(void) {
    const PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[8];
    EGLint count = 0;
    if (!query_devices || !query_devices(8, devices, &count) || !eglBindAPI(EGL_OPENGL_API))
        return 0;
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    for (EGLint i = 0; i < count; i++) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (!eglInitialize(display, NULL, NULL)) continue;
        EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core);
        if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return 1;
    }
    return 0;
}
#else
/* An OpenGL context in a window that is never shown. */
static int open_context(void) {
    if (!glfwInit()) return 0;
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE); /* macOS offers nothing else */
    GLFWwindow *window = glfwCreateWindow(1, 1, "k-means", NULL, NULL);
    if (!window) return 0;
    glfwMakeContextCurrent(window);
    return glewInit() == GLEW_OK;
}
#endif

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    char log[512] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    (void)fputs(log, stderr);
    glAttachShader(program, shader);
}

/* The points go to the GPU once. The only thing drawn into is a depth and stencil buffer. */
static GLuint prepare_gpu(void) {
    GLuint texture = 0;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, SIDE, SIDE, 0, GL_RGBA, GL_FLOAT, points);

    GLuint depth_stencil = 0;
    GLuint framebuffer = 0;
    glGenRenderbuffers(1, &depth_stencil);
    glBindRenderbuffer(GL_RENDERBUFFER, depth_stencil);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH32F_STENCIL8, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                              depth_stencil);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glViewport(0, 0, SIDE, SIDE);

    GLuint vertex_array = 0;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    const GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    return program;
}

static void assign(GLuint program) {
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    /* Step 3. The depth test keeps each pixel's least distance so far. */
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LESS);
    /* Step 4. Wherever it passes, the stencil takes the number of the center being drawn. */
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    for (int c = 0; c < K; c++) {
        glStencilFunc(GL_ALWAYS, c, 0xFF);
        glUniform4fv(glGetUniformLocation(program, "center"), 1, centers[c]);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
    /* Step 5. One byte a point comes back. */
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, SIDE, SIDE, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, labels);
}

/* Step 6. The CPU moves each center to the mean of its points. */
static void update(int sizes[K]) {
    double sums[K][4] = {{0}};
    memset(sizes, 0, K * sizeof *sizes);
    for (int i = 0; i < N; i++) {
        sizes[labels[i]]++;
        for (int j = 0; j < 4; j++) sums[labels[i]][j] += points[i][j];
    }
    for (int c = 0; c < K; c++)
        for (int j = 0; j < 4 && sizes[c] > 0; j++) centers[c][j] = (float)(sums[c][j] / sizes[c]);
}

int main(void) {
    /* Three square clouds, of 512, 256 and 256 points. */
    const float corners[4][2] = {{0.1F, 0.1F}, {0.7F, 0.2F}, {0.3F, 0.7F}, {0.1F, 0.1F}};
    for (int i = 0; i < N; i++) {
        points[i][0] = corners[i % 4][0] + (float)(i / 4 % 16) / 75;
        points[i][1] = corners[i % 4][1] + (float)(i >> 6) / 75;
    }
    memcpy(centers, points[1], sizeof centers);
    if (!open_context()) {
        (void)fputs("no OpenGL 3.3 context could be opened\n", stderr);
        return 77;
    }
    const GLuint program = prepare_gpu();

    GLubyte before[N];
    int sizes[K];
    do {
        memcpy(before, labels, sizeof before);
        assign(program);
        update(sizes);
    } while (memcmp(before, labels, sizeof before) != 0);
    for (int c = 0; c < K; c++)
        printf("%d points around (%.2f, %.2f)\n", sizes[c], centers[c][0], centers[c][1]);
    return glGetError() != GL_NO_ERROR;
}
