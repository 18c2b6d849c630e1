# Writes TABLE.c, a C file holding each of FILES (names under ROOT, separated by commas).
# The page joins its scripts into one module, so their imports of each other, a line each, are left out.
string(REPLACE "," ";" files "${FILES}")
set(table "")
foreach(name IN LISTS files)
    file(READ "${ROOT}/${name}" text)
    string(REGEX REPLACE "\nimport [^\n]*" "" text "${text}")
    string(HEX "${text}" hex)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND table "    {\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(WRITE "${TABLE}.c" "#include \"command/base/embedded.h\"\n"
     "const page_file ${TABLE}[] = {\n${table}    {0, 0}};\n")
