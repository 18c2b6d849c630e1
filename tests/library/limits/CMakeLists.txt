# OpenGL at its guaranteed minimum. A library that is preloaded would come before the sanitizers' own.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR GLC_SANITIZE)
    return()
endif()

add_library(least_gl MODULE least_gl.c)
set_target_properties(least_gl PROPERTIES PREFIX "" C_VISIBILITY_PRESET default)
target_link_libraries(least_gl PRIVATE ${CMAKE_DL_LIBS})

glc_add_test(least_limits SOURCES least_limits.c LIBRARIES glc_test_support EACH raster compute)
add_dependencies(test_least_limits least_gl)
set_tests_properties(least_limits.raster least_limits.compute PROPERTIES
                     ENVIRONMENT LD_PRELOAD=$<TARGET_FILE:least_gl>)

find_package(OpenGL OPTIONAL_COMPONENTS EGL)
if(GLC_WITH_EGL AND TARGET OpenGL::EGL)
    glc_add_test(shared_machine SOURCES shared_machine.c LIBRARIES glc_test_support)
    target_link_options(test_shared_machine PRIVATE LINKER:--wrap=fopen,--wrap=fopen64)
    glc_wrap_gl(test_shared_machine eglQueryString eglGetProcAddress)
endif()
