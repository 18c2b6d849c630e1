# Someone else's project. It fetches glcluster from GLCLUSTER_URL, or else finds it installed.
cmake_minimum_required(VERSION 3.18)
project(consumer C CXX)

if(GLCLUSTER_URL)
    include(FetchContent)
    FetchContent_Declare(glcluster GIT_REPOSITORY ${GLCLUSTER_URL} GIT_TAG main)
    FetchContent_MakeAvailable(glcluster)
else()
    find_package(glcluster ${GLCLUSTER_VERSION} CONFIG REQUIRED)
endif()

add_executable(from_c kmeans.c)
add_executable(from_cpp kmeans.cpp)
target_link_libraries(from_c PRIVATE glcluster::glcluster)
target_link_libraries(from_cpp PRIVATE glcluster::glcluster)
