# The library: no file formats, no printing and no flag names.

find_package(Threads REQUIRED)
find_package(OpenGL OPTIONAL_COMPONENTS EGL)
find_package(GLEW)
find_package(glfw3 3.3 QUIET)
if(NOT GLEW_FOUND OR NOT glfw3_FOUND)
    message(FATAL_ERROR "Building glcluster needs GLEW, and GLFW 3.3 or later. Install them with\n"
                        "  apt-get install libglew-dev libglfw3-dev libegl-dev libopengl-dev\n"
                        "or with `brew install glew glfw`, or see docs/reference/building.md.")
endif()

set(shader_root ${PROJECT_SOURCE_DIR}/shaders)
file(GLOB shaders CONFIGURE_DEPENDS RELATIVE ${shader_root} ${shader_root}/*/*)
list(JOIN shaders "," shader_list)
list(TRANSFORM shaders PREPEND ${shader_root}/)
add_custom_command(
    OUTPUT shader_files.c
    COMMAND ${CMAKE_COMMAND} -DROOT=${shader_root} -DFILES=${shader_list} -DOUTPUT=shader_files.c
            -P ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
    DEPENDS ${shaders} ${PROJECT_SOURCE_DIR}/cmake/EmbedShaders.cmake
    COMMENT "Embedding the shaders"
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
set(x86_kernels engines/cpu/simd/sse.c engines/cpu/simd/avx2.c engines/cpu/simd/avx512.c)
list(FILTER sources EXCLUDE REGEX ^os/command/)
list(REMOVE_ITEM sources gl/egl.c gl/webgl.c os/web_libraries.c ${x86_kernels})
add_library(glc_objects OBJECT ${sources} ${CMAKE_CURRENT_BINARY_DIR}/shader_files.c)
set_target_properties(glc_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(glc_objects PRIVATE ${driver}-fno-math-errno) # lets square roots vectorize
set(dependencies Threads::Threads m ${CMAKE_DL_LIBS})

# The graphics libraries lend their headers, and are opened when first needed. Windows and macOS
# have no place in which to find GLFW and GLEW, so there those two are linked.
add_library(glc_gl_headers INTERFACE)
foreach(library GLEW::GLEW glfw)
    foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_COMPILE_DEFINITIONS)
        get_target_property(value ${library} ${property})
        if(value)
            set_property(TARGET glc_gl_headers APPEND PROPERTY ${property} ${value})
        endif()
    endforeach()
endforeach()
target_link_libraries(glc_objects PRIVATE glc_gl_headers)
if(WIN32 OR APPLE)
    target_compile_definitions(glc_objects PRIVATE GLC_LINK_GLFW)
    list(APPEND dependencies GLEW::GLEW glfw OpenGL::GL)
endif()
if(GLC_WITH_EGL AND TARGET OpenGL::EGL)
    target_sources(glc_objects PRIVATE gl/egl.c)
    target_compile_definitions(glc_objects PRIVATE GLC_HAVE_EGL)
    target_include_directories(glc_objects SYSTEM PRIVATE ${OPENGL_EGL_INCLUDE_DIRS})
endif()

# Only these files may use wider instructions; the processor is asked before they are called.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(glc_objects PRIVATE ${x86_kernels})
    set_source_files_properties(engines/cpu/simd/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
    set_source_files_properties(engines/cpu/simd/avx512.c PROPERTIES COMPILE_OPTIONS "-mavx512f")
    if(MINGW) # its GCC 12 crashes on wide vectors unless it optimizes
        set_property(SOURCE ${x86_kernels} APPEND PROPERTY COMPILE_OPTIONS -O3)
    endif()
    target_compile_definitions(glc_objects PRIVATE GLC_HAVE_X86_KERNELS)
endif()
target_link_libraries(glc_objects PRIVATE ${dependencies})

add_library(glcluster SHARED $<TARGET_OBJECTS:glc_objects>)
add_library(glcluster_static STATIC $<TARGET_OBJECTS:glc_objects>)
foreach(library glcluster glcluster_static)
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE ${dependencies})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME glcluster)
endforeach()
add_library(glcluster::glcluster ALIAS glcluster)
