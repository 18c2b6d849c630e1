# These link the static library, to reach its insides as well as its public functions.
add_library(glc_test_support STATIC support.c reference.c)
target_include_directories(glc_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(glc_test_support PUBLIC glcluster_static glc_gl_headers)

include(WrapGL.cmake)

foreach(name exact data scaling kmeans many profile choose mapped)
    glc_add_test(${name} SOURCES ${name}.c LIBRARIES glc_test_support)
endforeach()
glc_add_test(engines SOURCES engines.c LIBRARIES glc_test_support EACH raster compute cpu)
glc_add_test(flock SOURCES flock.c LIBRARIES glc_test_support EACH raster compute cpu raster-gles)
glc_add_test(cover SOURCES cover.c LIBRARIES glc_test_support EACH cpu raster-small compute-small)
glc_add_test(cast SOURCES cast.c LIBRARIES glc_test_support EACH raster-small compute-small)
glc_add_test(hac SOURCES hac.c LIBRARIES glc_test_support EACH cpu raster-small compute compute-small)
glc_add_test(hac_heights SOURCES hac_heights.c LIBRARIES glc_test_support)
glc_add_test(spanning_tree SOURCES spanning_tree.c LIBRARIES glc_test_support
             EACH cpu cpu-pruned raster compute)
glc_add_test(dbscan SOURCES dbscan.c LIBRARIES glc_test_support
             EACH scalar sse avx2 avx512 neon raster-small compute-small raster-gles-small)
glc_add_test(neighbors SOURCES neighbors.c LIBRARIES glc_test_support
             EACH cpu raster-small compute compute-small raster-gles-small)
glc_add_test(neighbor_bounds SOURCES neighbor_bounds.c scenes.c LIBRARIES glc_test_support
             EACH scalar-pruned sse-pruned avx2-pruned avx512-pruned neon-pruned)
glc_add_test(neighbor_filter SOURCES neighbor_filter.c LIBRARIES glc_test_support EACH compute)
glc_add_test(texture_fit SOURCES texture_fit.c LIBRARIES glc_test_support EACH raster)
glc_add_test(raster_sizes SOURCES raster_sizes.c LIBRARIES glc_test_support)
set_tests_properties(raster_sizes PROPERTIES ENVIRONMENT GALLIUM_DRIVER=softpipe)
glc_add_test(hybrid SOURCES hybrid.c LIBRARIES glc_test_support)
glc_add_test(blocks SOURCES blocks.c LIBRARIES glc_test_support EACH raster compute compute-small)
glc_add_test(compute_join SOURCES compute_join.c LIBRARIES glc_test_support EACH compute)
glc_add_test(raster_join SOURCES raster_join.c LIBRARIES glc_test_support
             EACH raster-small raster-gles-small)
glc_add_test(kmedoids SOURCES kmedoids.c LIBRARIES glc_test_support
             EACH sse avx2 avx512 neon raster compute)
glc_add_test(model SOURCES model.c LIBRARIES glc_test_support EACH raster compute cpu)
glc_add_test(score SOURCES score.c LIBRARIES glc_test_support EACH raster compute cpu)
glc_add_test(same_bits SOURCES same_bits.c LIBRARIES glc_test_support
             EACH scalar sse avx2 avx512 neon raster raster-small compute
                  raster-textures raster-textures-gles-small)
glc_add_test(gmm SOURCES gmm.c LIBRARIES glc_test_support EACH raster-small compute-small
             raster-gles-small)
glc_add_test(som SOURCES som.c LIBRARIES glc_test_support
             EACH cpu-pruned raster-small compute-pruned compute-small)
glc_add_test(sparse SOURCES sparse.c LIBRARIES glc_test_support
             EACH cpu raster raster-small compute)
glc_add_test(cosine SOURCES cosine.c LIBRARIES glc_test_support
             EACH sse avx2-pruned avx512 neon raster raster-small compute-pruned compute-small)
glc_add_test(cells SOURCES cells.c LIBRARIES glc_test_support EACH compute-pruned)
glc_add_test(bounds SOURCES bounds.c scenes.c LIBRARIES glc_test_support
             EACH scalar-pruned sse-pruned avx2-pruned avx512-pruned neon-pruned compute-pruned)
glc_add_test(seeding SOURCES seeding.c scenes.c LIBRARIES glc_test_support
             EACH scalar-pruned sse-pruned avx2-pruned avx512-pruned neon-pruned compute-pruned)

find_package(OpenGL OPTIONAL_COMPONENTS EGL)
if(GLC_WITH_EGL AND TARGET OpenGL::EGL) # so not on a Mac, whose linker cannot wrap
    glc_add_test(raster_calls SOURCES raster_calls.c LIBRARIES glc_test_support)
    glc_wrap_gl(test_raster_calls glDrawArrays glReadPixels)
    glc_add_test(es_limits SOURCES es_limits.c LIBRARIES glc_test_support)
    glc_wrap_gl(test_es_limits glGetIntegerv)
    glc_add_test(profile_calls SOURCES profile_calls.c LIBRARIES glc_test_support)
    glc_wrap_gl(test_profile_calls glBegin glReadPixels glTexImage2D glTexSubImage2D
                eglCreatePbufferSurface)
endif()

# Every compute shader again on OpenGL ES, which Mesa then holds to 3.1. The "-small" runners also
# go without EXT_buffer_storage, and have workgroups of only 256. They split the work as they would
# on desktop OpenGL, so those of the first list have no twin there, and the sanitizers run them.
set(only_on_es same_bits.compute-gles-small bounds.compute-gles-small-pruned
               cells.compute-gles-small-pruned compute_join.compute-gles-small
               kmedoids.compute-gles-small score.compute-gles-small sparse.compute-gles-small)
set(again_on_es seeding.compute-gles-pruned blocks.compute-gles cast.compute-gles-small
                cover.compute-gles-small dbscan.compute-gles-small flock.compute-gles
                gmm.compute-gles-small neighbors.compute-gles-small neighbor_filter.compute-gles)
foreach(test IN LISTS only_on_es again_on_es)
    string(REPLACE "." ";" command test_${test})
    add_test(NAME ${test} COMMAND ${command})
    set_tests_properties(${test} PROPERTIES SKIP_RETURN_CODE 77
                         ENVIRONMENT MESA_GLES_VERSION_OVERRIDE=3.1)
endforeach()
set_tests_properties(${again_on_es} PROPERTIES LABELS slow)

glc_add_test(example SOURCES ${PROJECT_SOURCE_DIR}/examples/kmeans.c LIBRARIES glcluster)
set_tests_properties(example PROPERTIES
                     PASS_REGULAR_EXPRESSION "^(0 0 0 1 1 1|1 1 1 0 0 0) inertia 2.667"
                     SKIP_REGULAR_EXPRESSION "no OpenGL 3.3 context")

find_package(OpenGL OPTIONAL_COMPONENTS EGL)
if(GLC_WITH_EGL AND TARGET OpenGL::EGL AND TARGET OpenGL::OpenGL)
    glc_add_test(course SOURCES ${PROJECT_SOURCE_DIR}/examples/stencil_kmeans.c
                 LIBRARIES OpenGL::EGL OpenGL::OpenGL)
    set_tests_properties(course PROPERTIES PASS_REGULAR_EXPRESSION
                         "256 points around .0.80, 0.30.\n256 points around .0.40, 0.80.\n512 ")
endif()

# Their "-small" twins take the same host code through more splits, so the sanitizers can skip these.
set_tests_properties(bounds.compute-pruned same_bits.compute same_bits.raster
                     same_bits.raster-textures PROPERTIES LABELS slow)
