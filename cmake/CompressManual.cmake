# Run by CPack on the staged tree: Debian keeps man pages gzipped.
file(GLOB_RECURSE pages "${CPACK_TEMPORARY_DIRECTORY}/*/glcluster.1")
foreach(page IN LISTS pages)
    execute_process(COMMAND gzip -9 --no-name "${page}" COMMAND_ERROR_IS_FATAL ANY)
endforeach()
