# The library as other programs link it.
set_target_properties(glcluster PROPERTIES VERSION ${PROJECT_VERSION}
                                           SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(glcluster_static PROPERTIES EXCLUDE_FROM_ALL ON) # for the command and tests

# Hidden visibility misses what the toolchain adds, such as the locks of OpenMP's critical sections.
if(NOT APPLE)
    set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
    target_link_options(glcluster PRIVATE LINKER:--version-script=${exports})
    set_target_properties(glcluster PROPERTIES LINK_DEPENDS ${exports})
endif()
