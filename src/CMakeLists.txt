# The library.
add_library(glcluster INTERFACE)
add_library(glcluster_static INTERFACE)
