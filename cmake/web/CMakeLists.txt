# The lab's engine: the library, the recorder and some of the command, compiled by Emscripten into
# glcluster.js, a module that holds the WebAssembly. SOURCES is where cmake/sources.sh has unpacked.
cmake_minimum_required(VERSION 3.18)
project(glcluster_web C)

get_filename_component(root ../.. ABSOLUTE)
set(engine ${root}/src/lab/web/engine)
set(generated ${PROJECT_BINARY_DIR}/include)
set(SOURCES ${PROJECT_BINARY_DIR}/sources CACHE PATH "")
set(CMAKE_C_FLAGS -Os)

include(../Jansson.cmake)
file(GLOB bundled ${SOURCES}/jansson/src/*.c ${SOURCES}/libcsv/libcsv.c
     ${SOURCES}/utf8proc/utf8proc.c)
add_library(bundled STATIC ${bundled})
target_compile_options(bundled PRIVATE -w)
target_compile_definitions(bundled PRIVATE HAVE_STDINT_H HAVE_ATOMIC_BUILTINS)
target_include_directories(bundled SYSTEM PUBLIC ${generated} ${SOURCES}/jansson/src
                           ${SOURCES}/libcsv ${SOURCES}/utf8proc)

# GLEW, cairo and zlib only lend their declarations, so the host's headers serve.
foreach(header GL/glew.h zlib.h zconf.h)
    configure_file(/usr/include/${header} ${generated}/${header} COPYONLY)
endforeach()

include(../Compiler.cmake)
include(../System.cmake)
# size_t has 32 bits here, which is enough for all that a page can hold.
add_compile_options(-Wno-conversion -Wno-tautological-constant-out-of-range-compare)
include_directories(${root}/include ${root}/src)
include_directories(SYSTEM /usr/include/cairo)

file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${root}/shaders ${root}/shaders/common/*
     ${root}/shaders/raster/* ${root}/shaders/probe/*.frag ${root}/shaders/survey2013/*)
list(JOIN shaders "," shader_list)
list(TRANSFORM shaders PREPEND ${root}/shaders/)
add_custom_command(
    OUTPUT shader_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${root}/shaders -DFILES=${shader_list} -DOUTPUT=shader_files.c
            -P ${root}/cmake/EmbedShaders.cmake
    DEPENDS ${shaders}
    VERBATIM)

# The linker would drop what is left out here; leaving it out spares the time to compile it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${root}/src ${root}/src/*.c)
foreach(unused
        "/(egl|glfw|sse|avx2|avx512|posix_libraries|windows_[a-z]*)\\.c$"
        "^library/methods/(cast|dbscan|fcm|flock|gmm|hac|hdbscan|join|kcenters|kmedoids|som|stream)/"
        "^command/(commands/|job/|plots/|report/|text/|runtime/mpi/|main|manual)"
        "^command/(read/image/(png|jpeg|orientation)|write/image)\\.c$"
        "^lab/(papers/|web/|measure/compare/|lesson/html|.*/command\\.c$)")
    list(FILTER sources EXCLUDE REGEX "${unused}")
endforeach()
list(APPEND sources command/plots/draw/text.c command/plots/scatter/batches.c
     command/plots/scatter/components.c)
list(TRANSFORM sources PREPEND ${root}/src/)
add_library(parts STATIC ${sources} shader_files.c)
target_compile_definitions(parts PRIVATE GLC_HAVE_WEBGL GLC_MODULES_FROM_COMMAND="")
target_link_libraries(parts PUBLIC bundled)

file(GLOB entries CONFIGURE_DEPENDS ${root}/src/lab/web/*/*.c)
add_executable(glcluster ${entries})
target_link_libraries(glcluster parts)
set_target_properties(glcluster PROPERTIES LINK_DEPENDS ${engine}/imports.js)
target_link_options(glcluster PRIVATE
    --no-entry -sENVIRONMENT=worker -sSINGLE_FILE -sMODULARIZE
    -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sTOTAL_STACK=${stack_bytes}
    -sINITIAL_MEMORY=32MB -sEXPORTED_RUNTIME_METHODS=FS,ccall
    -sEXPORTED_FUNCTIONS=_lab_request,_lab_measure --js-library=${engine}/imports.js)
