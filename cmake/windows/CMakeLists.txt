# The libraries that the Windows zip bundles, from the sources that dependencies.sh unpacks in SOURCES.
# Most are compiled from a list of files: their own configure steps take longer than that does.
# Those under the LGPL, cairo, libcsv and libexif, must stay DLLs, so that a user can replace them.
cmake_minimum_required(VERSION 3.18)
project(glcluster_windows_dependencies C)

set(CMAKE_C_FLAGS "-O1 -w -D__USE_MINGW_ANSI_STDIO=1")
set(CMAKE_SHARED_LIBRARY_PREFIX "")
set(generated ${PROJECT_BINARY_DIR}/include)
include_directories(${generated})

# bundle(NAME KIND PACKAGE FILES globs... [EXCEPT regex] HEADERS globs... LICENCES files...)
function(bundle name kind package)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "EXCEPT" "FILES;HEADERS;LICENCES")
    foreach(part FILES HEADERS LICENCES)
        list(TRANSFORM arg_${part} PREPEND ${SOURCES}/${package}/)
    endforeach()
    file(GLOB files ${arg_FILES})
    if(arg_EXCEPT)
        list(FILTER files EXCLUDE REGEX "(${arg_EXCEPT})[^/]*$")
    endif()
    add_library(${name} ${kind} ${files})
    install(TARGETS ${name})
    install(FILES ${arg_HEADERS} TYPE INCLUDE)
    install(FILES ${arg_LICENCES} DESTINATION licences/${name})
endfunction()

bundle(glew32 SHARED glew FILES src/glew.c LICENCES LICENSE.txt)
target_include_directories(glew32 PRIVATE ${SOURCES}/glew/include)
target_compile_definitions(glew32 PRIVATE GLEW_BUILD GLEW_NO_GLU)
target_compile_options(glew32 PRIVATE -O0 -fno-builtin) # only tables, and slow to optimize
target_link_libraries(glew32 -nostdlib opengl32) # it has its own entry point
install(DIRECTORY ${SOURCES}/glew/include/GL TYPE INCLUDE)

foreach(part DOCS EXAMPLES TESTS)
    set(GLFW_BUILD_${part} OFF CACHE BOOL "")
endforeach()
set(BUILD_SHARED_LIBS ON CACHE BOOL "")
add_subdirectory(${SOURCES}/glfw3 glfw3)
target_precompile_headers(glfw PRIVATE ${SOURCES}/glfw3/src/internal.h)
install(FILES ${SOURCES}/glfw3/LICENSE.md DESTINATION licences/glfw3)

# Debian has built zlib already.
set(mingw /usr/x86_64-w64-mingw32)
install(FILES ${mingw}/include/zlib.h ${mingw}/include/zconf.h TYPE INCLUDE)
install(FILES ${mingw}/lib/libz.a TYPE LIB)

bundle(csv SHARED libcsv FILES libcsv.c HEADERS csv.h LICENCES COPYING COPYING.LESSER)
bundle(utf8proc SHARED utf8proc FILES utf8proc.c HEADERS utf8proc.h LICENCES LICENSE.md)
target_compile_definitions(utf8proc PRIVATE UTF8PROC_EXPORTS)
bundle(stemmer STATIC snowball FILES libstemmer/libstemmer_utf8.c runtime/*.c src_c/*.c
       HEADERS include/libstemmer.h LICENCES COPYING)

bundle(jansson STATIC jansson FILES src/*.c HEADERS src/jansson.h LICENCES LICENSE)
target_compile_definitions(jansson PRIVATE HAVE_STDINT_H HAVE_ATOMIC_BUILTINS USE_WINDOWS_CRYPTOAPI)
include(../Jansson.cmake)

# win-iconv is in the public domain. GLib carries it, without its header.
bundle(iconv STATIC glib2.0 FILES glib/win_iconv.c)
file(CONFIGURE OUTPUT ${generated}/iconv.h CONTENT "#include <stddef.h>
typedef void *iconv_t;
iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);\n")

bundle(png STATIC libpng1.6 FILES png*.c EXCEPT pngtest HEADERS png.h pngconf.h LICENCES LICENSE)
configure_file(${SOURCES}/libpng1.6/scripts/pnglibconf.h.prebuilt ${generated}/pnglibconf.h COPYONLY)
target_include_directories(png PUBLIC ${SOURCES}/libpng1.6)

# Only the decoder, in plain C. The files left out are included by others, or are for TurboJPEG.
bundle(jpeg STATIC libjpeg-turbo
       FILES jd*.c jidct*.c jquant?.c jmemmgr.c jmemnobs.c jaricom.c jcomapi.c jerror.c jutils.c
             jsimd_none.c
       EXCEPT "565|ext\\.c|-tj" HEADERS jpeglib.h jerror.h jmorecfg.h LICENCES LICENSE.md README.ijg)
target_compile_options(jpeg PRIVATE -O2)
function(configure_jpeg)
    set(JPEG_LIB_VERSION 62)
    set(BITS_IN_JSAMPLE 8)
    set(D_ARITH_CODING_SUPPORTED 1)
    set(MEM_SRCDST_SUPPORTED 1)
    set(INLINE inline)
    set(SIZE_T 8)
    foreach(header win/jconfig jconfigint jversion)
        get_filename_component(name ${header} NAME)
        configure_file(${SOURCES}/libjpeg-turbo/${header}.h.in ${generated}/${name}.h)
    endforeach()
endfunction()
configure_jpeg()

bundle(exif SHARED libexif FILES libexif/*.c libexif/*/*.c LICENCES COPYING)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/exif/config.h CONTENT "#define GETTEXT_PACKAGE \"\"\n")
file(CONFIGURE OUTPUT ${generated}/libexif/_stdint.h CONTENT "#include <stdint.h>\n")
target_include_directories(exif PRIVATE ${SOURCES}/libexif ${PROJECT_BINARY_DIR}/exif)
install(DIRECTORY ${SOURCES}/libexif/libexif ${generated}/libexif TYPE INCLUDE
        FILES_MATCHING PATTERN *.h)

bundle(pixman STATIC pixman FILES pixman/*.c EXCEPT "arm-|mips-|mmx|sse|vmx|region\\."
       LICENCES COPYING)
target_compile_definitions(pixman PRIVATE PACKAGE TLS=__thread)
target_include_directories(pixman PUBLIC ${SOURCES}/pixman/pixman)

# Cairo draws PNG and SVG, with the fonts of Windows.
set(backends "beos|cogl|directfb|egl|ft-|gl-|glx|os2|pdf-surface|pdf-inter|ps-|quartz|script|tee")
bundle(cairo SHARED cairo FILES src/cairo*.c src/win32/*.c
       EXCEPT "cairo-(${backends}|tag-stack|vg|wgl|xcb|xlib|xml)"
       HEADERS cairo-version.h src/cairo.h src/cairo-deprecated.h src/cairo-svg.h
       LICENCES COPYING COPYING-LGPL-2.1 COPYING-MPL-1.1)
set(features IMAGE_SURFACE RECORDING_SURFACE OBSERVER_SURFACE MIME_SURFACE SVG_SURFACE WIN32_SURFACE
             WIN32_FONT USER_FONT PNG_FUNCTIONS)
list(TRANSFORM features REPLACE ".+" "#define CAIRO_HAS_\\0 1\n")
list(JOIN features "" features)
file(CONFIGURE OUTPUT ${generated}/cairo-features.h CONTENT "#define CAIRO_FEATURES_H\n${features}")
target_compile_definitions(cairo PRIVATE HAVE_STDINT_H HAVE_UINT64_T HAVE_CXX11_ATOMIC_PRIMITIVES
                           SIZEOF_VOID_P=8 SIZEOF_INT=4 SIZEOF_LONG=4 SIZEOF_LONG_LONG=8
                           WIN32_LEAN_AND_MEAN)
target_include_directories(cairo PRIVATE ${SOURCES}/cairo/src)
target_precompile_headers(cairo PRIVATE <cairoint.h>) # which brings all of windows.h
target_link_libraries(cairo pixman png z gdi32 msimg32)

install(FILES ${generated}/cairo-features.h ${generated}/iconv.h ${generated}/jansson_config.h
              ${generated}/jconfig.h ${generated}/pnglibconf.h
        TYPE INCLUDE)
