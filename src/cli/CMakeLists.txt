# The glcluster command.
add_subdirectory(../output ../output)
add_subdirectory(../report ../report)
add_subdirectory(../experiments ../experiments)

find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
add_subdirectory(../text ../text)
add_subdirectory(../lesson ../lesson)
add_subdirectory(../benchmark ../benchmark)

add_executable(glcluster_command
    main.c
    base/console.c base/interrupt.c base/numbers.c base/suggest.c
    commands/bench.c commands/cast.c commands/compare.c commands/convert.c commands/dbscan.c
    commands/devices.c commands/documents.c commands/explain.c commands/fcm.c commands/generate.c
    commands/gmm.c commands/hac.c commands/help.c commands/join.c commands/kcenters.c
    commands/kmeans.c commands/kmedoids.c commands/predict.c commands/reproduce.c commands/score.c
    commands/som.c commands/stream.c commands/verify.c
    documents/collection.c documents/files.c documents/fit.c documents/flock.c documents/map.c
    documents/predict.c documents/report.c documents/vectorize.c
    input/advice.c input/dataset.c input/labeling.c input/model_columns.c input/model_file.c
    input/start.c input/start_file.c input/truncation.c
    job/annotation.c job/job.c job/json_report.c job/memberships.c job/plot.c job/precision.c
    job/scores.c job/summary.c job/summary_input.c job/summary_scores.c job/sweep.c job/tree_plot.c
    join/feed.c join/history.c join/joiner.c join/merge.c join/printer.c join/request.c
    join/schema.c join/stamp.c join/strays.c
    runtime/checkpoint_file.c runtime/json.c runtime/keeper.c runtime/launcher.c runtime/library.c
    runtime/rank_settings.c runtime/ranks.c
    stream/checkpoint.c stream/conveyor.c stream/intake.c stream/report.c
    syntax/arguments.c syntax/command.c syntax/option_groups.c syntax/options.c syntax/usage.c)
set_target_properties(glcluster_command PROPERTIES OUTPUT_NAME glcluster)
target_include_directories(glcluster_command PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(glcluster_command PRIVATE glcluster_static glc_io glc_output glc_report
                                                glc_benchmark glc_experiments glc_lesson glc_text
                                                ${JANSSON_LIBRARY} glc_openmp m)

# MPI is loaded, never linked, and only under a launcher.
include(GNUInstallDirs)
file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/glcluster)
set_source_files_properties(runtime/launcher.c PROPERTIES
                            COMPILE_DEFINITIONS GLC_MODULES_FROM_COMMAND="${modules}")
target_link_libraries(glcluster_command PRIVATE ${CMAKE_DL_LIBS})
if(GLC_WITH_MPI AND NOT CMAKE_CROSSCOMPILING)
    find_package(MPI COMPONENTS C)
endif()
if(GLC_WITH_MPI AND MPI_C_FOUND)
    add_library(glcluster-mpi MODULE ../mpi/module.c)
    set_target_properties(glcluster-mpi PROPERTIES PREFIX "" SUFFIX .so)
    target_link_libraries(glcluster-mpi PRIVATE MPI::MPI_C)
    add_dependencies(glcluster_command glcluster-mpi)
endif()
