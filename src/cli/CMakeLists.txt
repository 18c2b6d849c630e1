# The glcluster command.
add_subdirectory(../output ../output)
add_subdirectory(../report ../report)
add_subdirectory(../experiments ../experiments)

find_path(JANSSON_INCLUDE_DIR jansson.h REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_package(ZLIB REQUIRED)
add_subdirectory(../text ../text)
add_subdirectory(../lesson ../lesson)
add_subdirectory(../benchmark ../benchmark)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_executable(glcluster_command main.c ${sources})
set_target_properties(glcluster_command PROPERTIES OUTPUT_NAME glcluster)
target_include_directories(glcluster_command PRIVATE ${JANSSON_INCLUDE_DIR} ${ZLIB_INCLUDE_DIRS})
# GCC's OpenMP runtime reads its environment as it loads. Linked in, it waits for runtime/threads.c.
get_filename_component(gomp_folder "${OpenMP_gomp_LIBRARY}" DIRECTORY)
if(GLC_WITH_OPENMP AND gomp_folder AND EXISTS ${gomp_folder}/libgomp.a)
    target_link_libraries(glcluster_command PRIVATE
                          "-Wl,--whole-archive,${gomp_folder}/libgomp.a,--no-whole-archive,--as-needed")
endif()
target_link_libraries(glcluster_command PRIVATE glcluster_static glc_io glc_output glc_report
                                                glc_benchmark glc_experiments glc_lesson glc_text
                                                ${JANSSON_LIBRARY} ${ZLIB_LIBRARIES} glc_openmp m)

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
