# glcluster as a guest: in a program with its own OpenGL, in another project, and on a system.

find_package(OpenGL OPTIONAL_COMPONENTS EGL GLX)
find_package(GLEW REQUIRED)
find_package(glfw3 REQUIRED)
find_package(X11)
find_program(GLC_XVFB_RUN xvfb-run)
if(GLC_WITH_EGL AND TARGET OpenGL::EGL AND TARGET OpenGL::GLX AND X11_FOUND AND GLC_XVFB_RUN)
    add_executable(test_own_context own_context.c hosts.c)
    target_include_directories(test_own_context PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test_own_context PRIVATE glcluster GLEW::GLEW glfw OpenGL::EGL
                                                   OpenGL::GLX X11::X11)
    set_target_properties(test_own_context PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    # Two xvfb-run that start together would pick the same display.
    set(display 200)
    foreach(host egl gles glx glfw glfw-egl)
        math(EXPR display "${display} + 10")
        add_test(NAME own_context.${host}
                 COMMAND ${GLC_XVFB_RUN} --server-num=${display} --auto-servernum
                         $<TARGET_FILE:test_own_context> ${host})
        set_tests_properties(own_context.${host} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
else()
    add_test(NAME own_context COMMAND sh -c "echo this needs EGL, GLX and xvfb-run && exit 77")
    set_tests_properties(own_context PROPERTIES SKIP_RETURN_CODE 77)
endif()

glc_add_test(two_apis SOURCES two_apis.c LIBRARIES glcluster)

# The loader stops at an empty file, whether the library is linked or opened later.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    set(hidden ${CMAKE_CURRENT_BINARY_DIR}/hidden)
    foreach(library X11.so.6 xcb.so.1 GL.so.1 GLX.so.0 OpenGL.so.0 GLdispatch.so.0 EGL.so.1 EGL.so
                    glfw.so.3 GLEW.so.2.2)
        file(WRITE ${hidden}/lib${library} "")
    endforeach()
    add_test(NAME no_graphics_libraries COMMAND test_example)
    set_tests_properties(no_graphics_libraries PROPERTIES ENVIRONMENT LD_LIBRARY_PATH=${hidden}
                         PASS_REGULAR_EXPRESSION "inertia 2.667")
endif()

find_program(GLC_PYTHON python3 HINTS /usr/bin)
set(topics fetch_content)
if(GLC_INSTALL AND TARGET glcluster_manual)
    list(APPEND topics completion course deb man_page tree)
endif()
foreach(topic IN LISTS topics)
    add_test(NAME install_${topic}
             COMMAND ${GLC_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    set_tests_properties(install_${topic} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT GLC_BUILD_DIR=${PROJECT_BINARY_DIR})
    if(topic MATCHES "course|deb|fetch_content|tree")
        set_tests_properties(install_${topic} PROPERTIES LABELS slow COST 50) # starts early
    endif()
    if(topic MATCHES "deb|fetch_content")
        set_property(TEST install_${topic} APPEND PROPERTY LABELS long)
    endif()
endforeach()
if("tree" IN_LIST topics)
    # These write the build's install manifest, and plain programs cannot load a sanitized library.
    set_tests_properties(install_course install_deb install_tree PROPERTIES
                         RESOURCE_LOCK install_manifest DISABLED ${GLC_SANITIZE})
endif()
