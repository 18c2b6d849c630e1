# Writes OUTPUT, a C file holding each of FILES (names under ROOT, separated by commas).
string(REPLACE "," ";" files "${FILES}")
set(arrays "")
set(table "")
foreach(name IN LISTS files)
    string(MAKE_C_IDENTIFIER "${name}" identifier)
    file(READ "${ROOT}/${name}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char ${identifier}[] = {${bytes}0};\n")
    string(APPEND table "    {\"${name}\", ${identifier}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"library/gl/shader_files.h\"\n${arrays}"
     "const glc_shader_file glc_shader_files[] = {\n${table}    {0, 0}};\n")
