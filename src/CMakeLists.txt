# The library. .ci/layers.py has the order of its folders.

find_package(Threads REQUIRED)
find_package(OpenGL REQUIRED OPTIONAL_COMPONENTS EGL GLX)
find_package(GLEW REQUIRED)
find_package(glfw3 3.3 REQUIRED)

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

add_library(glc_objects OBJECT
    checkpoint/identity.c checkpoint/journal.c checkpoint/tape.c
    cluster/cast.c cluster/draw.c cluster/kcenters.c cluster/partition.c cluster/restarts.c
    cluster/result.c
    cluster/dbscan/dbscan.c cluster/dbscan/globe.c cluster/dbscan/graph.c
    cluster/dbscan/k_distances.c cluster/dbscan/search.c cluster/dbscan/space.c
    cluster/dbscan/tree.c
    cluster/fcm/fcm.c cluster/fcm/loop.c
    cluster/flock/flight.c cluster/flock/flock.c cluster/flock/kin.c
    cluster/gmm/em.c cluster/gmm/gmm.c cluster/gmm/merge.c
    cluster/hac/cells.c cluster/hac/centroid.c cluster/hac/cut.c cluster/hac/hac.c
    cluster/hac/matrix.c cluster/hac/means.c cluster/hac/single.c cluster/hac/tree.c
    cluster/hac/ward.c
    cluster/kmeans/kmeans.c cluster/kmeans/lloyd.c cluster/kmeans/relocate.c
    cluster/kmedoids/check.c cluster/kmedoids/clara.c cluster/kmedoids/judge.c
    cluster/kmedoids/kmedoids.c cluster/kmedoids/pam.c cluster/kmedoids/start.c
    cluster/som/grid.c cluster/som/quality.c cluster/som/som.c
    cluster/start/choose.c cluster/start/distinct.c cluster/start/kmeanspp.c
    core/archive.c core/cholesky.c core/context.c core/digits.c core/exact.c core/group.c
    core/options.c core/os.c core/paging.c core/random.c core/rmsd.c core/rows.c core/sphere.c
    core/store.c core/subset.c core/sums.c core/tally.c
    data/blur.c data/bulk.c data/data.c data/directions.c data/frame.c data/frame_archive.c
    data/from_sparse.c data/generate.c data/inspect.c data/intake.c data/joint.c data/matrix.c
    data/moments.c data/scale.c data/sparse.c
    dist/ranks.c dist/soft.c
    engine/cover.c engine/partners.c
    engine/blocks/engine.c engine/blocks/feed.c engine/blocks/fit.c engine/blocks/seeder.c
    engine/blocks/soft.c engine/blocks/tail.c
    engine/compute/affinity.c engine/compute/boids.c engine/compute/cover.c engine/compute/engine.c
    engine/compute/fit.c engine/compute/fit_read.c engine/compute/fit_state.c engine/compute/fuzzy.c
    engine/compute/half_matrix.c engine/compute/join.c engine/compute/join_rings.c
    engine/compute/labeler.c engine/compute/lists.c engine/compute/mixer.c engine/compute/near.c
    engine/compute/pair_tile.c engine/compute/partners.c engine/compute/passes.c
    engine/compute/plan.c engine/compute/pruning.c engine/compute/reach.c engine/compute/runner_up.c
    engine/compute/screen.c engine/compute/seeder.c engine/compute/swaps.c
    engine/cpu/boids.c engine/cpu/engine.c engine/cpu/fuzzy.c engine/cpu/join.c
    engine/cpu/join_index.c engine/cpu/mixer.c engine/cpu/near.c engine/cpu/seeder.c
    engine/dispatch/choose.c engine/dispatch/context.c engine/dispatch/points.c
    engine/gpu/mixer.c
    engine/host/affinity.c engine/host/cluster_sums.c engine/host/columns.c engine/host/cover.c
    engine/host/fit.c engine/host/half_matrix.c engine/host/hybrid.c engine/host/partners.c
    engine/host/queries.c engine/host/runner_up.c engine/host/seeder.c engine/host/swaps.c
    engine/host/pruning/drift.c engine/host/pruning/filter.c engine/host/pruning/neighbors.c
    engine/host/pruning/pruner.c engine/host/pruning/sifter.c
    engine/raster/boids.c engine/raster/closest.c engine/raster/depth_scale.c engine/raster/draw.c
    engine/raster/engine.c engine/raster/fuzzy.c engine/raster/gather.c engine/raster/join.c
    engine/raster/join_keys.c engine/raster/join_sheet.c engine/raster/layout.c
    engine/raster/legacy.c engine/raster/mixer.c engine/raster/modern.c engine/raster/near.c
    engine/raster/screen.c engine/raster/sweep.c engine/raster/tiles.c
    engine/simd/kernels.c engine/simd/neon.c engine/simd/scalar.c
    engine/sparse/compute.c engine/sparse/cpu.c engine/sparse/quads.c engine/sparse/raster.c
    engine/sparse/sweep.c
    gl/assembly.c gl/buffer.c gl/debug.c gl/devices.c gl/edited_shaders.c gl/foreign.c
    gl/gl.c gl/glfw.c gl/program.c gl/shuttle.c gl/transfer.c
    join/batch.c join/comparisons.c join/join.c join/keys.c join/lanes.c join/lexer.c join/pages.c
    join/parse.c join/parse_errors.c join/parse_names.c join/plan.c join/push.c join/query.c
    join/ranks.c join/results.c join/value.c join/window.c
    model/fcm.c model/file.c model/gmm.c model/kind.c model/kmedoids.c model/model.c model/predict.c
    probe/judge.c probe/rates.c probe/stopwatch.c probe/verify.c
    score/agreement.c score/centers.c score/pairs.c score/score.c
    stream/birch.c stream/cf_tree.c stream/checkpoint.c stream/clustream.c stream/facilities.c
    stream/features.c stream/feed.c stream/finish.c stream/fit.c stream/levels.c
    stream/local_search.c stream/micro_clusters.c stream/pyramid.c stream/query.c
    stream/quick_start.c stream/stream.c stream/stream_kmeans.c stream/summary.c stream/window.c
    ${CMAKE_CURRENT_BINARY_DIR}/shader_files.c)
set_target_properties(glc_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(glc_objects PRIVATE -fno-math-errno) # lets square roots vectorize
set(dependencies GLEW::GLEW glfw glc_openmp Threads::Threads m)

if(TARGET OpenGL::OpenGL)
    list(APPEND dependencies OpenGL::OpenGL)
else()
    list(APPEND dependencies OpenGL::GL)
endif()
if(GLC_WITH_EGL AND TARGET OpenGL::EGL)
    target_sources(glc_objects PRIVATE gl/egl.c)
    target_compile_definitions(glc_objects PRIVATE GLC_HAVE_EGL)
    list(APPEND dependencies OpenGL::EGL)
endif()
if(TARGET OpenGL::GLX)
    target_compile_definitions(glc_objects PRIVATE GLC_HAVE_GLX)
    list(APPEND dependencies OpenGL::GLX)
endif()

# Only these files may use wider instructions; the processor is asked before they are called.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(glc_objects PRIVATE engine/simd/sse.c engine/simd/avx2.c engine/simd/avx512.c)
    set_source_files_properties(engine/simd/avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mfma")
    set_source_files_properties(engine/simd/avx512.c PROPERTIES COMPILE_OPTIONS "-mavx512f")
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
