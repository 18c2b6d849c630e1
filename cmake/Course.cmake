# The manual, and what its teaching pages work with. They lie as in the checkout, so that their
# links and commands hold.
set(GLC_INSTALL_COURSEDIR ${CMAKE_INSTALL_DATADIR}/glcluster CACHE STRING
    "Where the manual, examples, shaders and sample data go")
install(DIRECTORY course datasets docs examples shaders DESTINATION ${GLC_INSTALL_COURSEDIR}
        PATTERN validate.sh EXCLUDE
        PATTERN *.sh PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE
                                 WORLD_READ WORLD_EXECUTE)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${GLC_INSTALL_COURSEDIR})

# Whatever else the manual links to.
file(GLOB_RECURSE pages ${PROJECT_SOURCE_DIR}/docs/*.md)
set(links)
foreach(page ${pages})
    file(READ ${page} text)
    string(REGEX MATCHALL "\\((\\.\\./)+(src|include|tests|bench)/[^)#]+" found "${text}")
    list(APPEND links ${found})
endforeach()
list(TRANSFORM links REPLACE "^\\((\\.\\./)+|/$" "")
list(REMOVE_DUPLICATES links)
foreach(path ${links})
    get_filename_component(folder ${path} DIRECTORY)
    if(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${path})
        install(DIRECTORY ${path} DESTINATION ${GLC_INSTALL_COURSEDIR}/${folder})
    else()
        install(FILES ${path} DESTINATION ${GLC_INSTALL_COURSEDIR}/${folder})
    endif()
endforeach()
