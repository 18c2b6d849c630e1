# The command. File formats, text and plots bring their libraries here, and not to the library.
find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)
find_package(PNG 1.6.32 REQUIRED)
find_package(JPEG REQUIRED) # libjpeg-turbo 2 or later

# Everything but main() is an archive, which the tests and the manual's generator link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources main.c manual.c runtime/mpi/module.c)
file(GLOB os_sources CONFIGURE_DEPENDS ../library/os/command/*.c)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
glc_embed_page(report_page_files ${CMAKE_CURRENT_SOURCE_DIR}/report style.css)
add_library(glc_command STATIC ${sources} ${os_sources}
                               ${CMAKE_CURRENT_BINARY_DIR}/report_page_files.c)
glc_keep_system_sources(glc_command)
target_link_libraries(glc_command PUBLIC glcluster_static PNG::PNG JPEG::JPEG ZLIB::ZLIB Iconv::Iconv
                                         ${CMAKE_DL_LIBS} m)
set(libraries cairo csv exif jansson stemmer utf8proc)
set(headers cairo.h csv.h libexif/exif-data.h jansson.h libstemmer.h utf8proc.h)
foreach(library header IN ZIP_LISTS libraries headers)
    string(TOUPPER ${library} name)
    find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${library} REQUIRED)
    find_library(${name}_LIBRARY NAMES ${library} lib${library} REQUIRED)
    target_include_directories(glc_command SYSTEM PUBLIC ${${name}_INCLUDE_DIR})
    target_link_libraries(glc_command PUBLIC ${${name}_LIBRARY})
endforeach()
file(STRINGS ${CAIRO_INCLUDE_DIR}/cairo-features.h has_fontconfig REGEX "define CAIRO_HAS_FC_FONT")
if(has_fontconfig)
    find_package(Fontconfig REQUIRED)
    target_link_libraries(glc_command PUBLIC Fontconfig::Fontconfig)
endif()

add_executable(glcluster_command main.c)
set_target_properties(glcluster_command PROPERTIES OUTPUT_NAME glcluster)
target_link_libraries(glcluster_command PRIVATE glc_command)

# MPI is loaded, never linked, and only under a launcher.
include(GNUInstallDirs)
file(RELATIVE_PATH modules ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/glcluster)
set_source_files_properties(runtime/launcher.c PROPERTIES
                            COMPILE_DEFINITIONS GLC_MODULES_FROM_COMMAND="${modules}")
if(GLC_WITH_MPI AND NOT CMAKE_CROSSCOMPILING AND NOT WIN32)
    find_package(MPI COMPONENTS C)
endif()
if(GLC_WITH_MPI AND MPI_C_FOUND)
    add_library(glcluster-mpi MODULE runtime/mpi/module.c)
    set_target_properties(glcluster-mpi PROPERTIES PREFIX "" SUFFIX .so)
    target_link_libraries(glcluster-mpi PRIVATE MPI::MPI_C)
    add_dependencies(glcluster_command glcluster-mpi)
endif()
