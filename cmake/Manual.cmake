# The man page and the bash completion. Their generator is the command with another main(), so it
# reads the very tables that the parser does.
add_executable(glcluster_manual src/command/manual.c)
target_link_libraries(glcluster_manual PRIVATE glc_command)

foreach(name glcluster.1 glcluster.bash)
    set(template ${PROJECT_SOURCE_DIR}/cmake/${name}.in)
    add_custom_command(OUTPUT ${name}
                       COMMAND glcluster_manual < ${template} > ${name}.part
                       COMMAND ${CMAKE_COMMAND} -E rename ${name}.part ${name}
                       DEPENDS glcluster_manual ${template}
                       COMMENT "Generating ${name}"
                       VERBATIM)
endforeach()
add_custom_target(glcluster_manual_files ALL DEPENDS glcluster.1 glcluster.bash)
