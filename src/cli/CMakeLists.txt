# The glcluster command.
add_subdirectory(../output ../output)

find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)

add_executable(glcluster_command
    arguments.c
    command.c
    console.c
    dataset.c
    job.c
    json.c
    library.c
    main.c
    numbers.c
    options.c
    start_file.c
    suggest.c
    summary.c
    usage.c
    commands/devices.c
    commands/generate.c
    commands/help.c
    commands/kmeans.c)
set_target_properties(glcluster_command PROPERTIES OUTPUT_NAME glcluster)
target_include_directories(glcluster_command PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(glcluster_command PRIVATE glcluster_static glc_io glc_output
                                                ${JANSSON_LIBRARY} m)
