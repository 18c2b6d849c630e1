"""The public headers and the shared library against surface.txt, which they may only add to.

usage: test_surface.py COMPILER INCLUDE_FOLDER LIBRARY [--record]

The declarations are read from the headers, and a generated C program prints what the compiler and
the library make of them. --record adds what is new to surface.txt, if nothing else has changed.
"""
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

PINNED = Path(__file__).with_name("surface.txt")

# Programs allocate these without stating a size, or step through arrays of them.
FIXED = {"glc_matrix", "glc_sparse_matrix", "glc_join_value", "glc_join_stream", "glc_join_column",
         "glc_join_tuples", "glc_join_result", "glc_join_output"}

PROLOGUE = r"""
#include <glcluster/glcluster.h>
#include <stdio.h>
#define SIZE(type, field) sizeof ((type *)0)->field
#define FIELD(type, field, declared) printf("field " #type "." #field ": %zu %zu " declared "\n", \
                                            offsetof(type, field), SIZE(type, field))
#define DEFAULT(type, field, format, cast) { type o; type##_init(&o, sizeof o); \
    printf("default " #type "." #field ": " format "\n", (cast)o.field); }
int main(void) {
"""


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def without_parameter_names(declaration):
    return re.sub(r"(?<=[\w*]) ?(?<=[ *])\w+(?=,|\)$)", "", declaration).replace("* ", "*")


def fields_of(body):
    """Each field's name and type."""
    for member in re.sub(r"union {|} ?;", "", body).split(";")[:-1]:
        member = member.strip()
        callback = re.search(r"\(\*(\w+)\)", member)
        if callback:
            yield callback[1], without_parameter_names(member.replace(callback[0], "(*)"))
            continue
        kind, names, bounds = re.fullmatch(r"(.*?[ *])(\w+(?:, \w+)*)(\[.*\])?", member).groups("")
        for name in names.split(", "):
            yield name, kind.strip() + bounds


def struct_statements(name, body, has_init):
    yield f'printf("struct {name}: %zu\\n", sizeof({name}));'
    for field, kind in fields_of(body):
        yield f'FIELD({name}, {field}, "{kind}");'
        if has_init and field != "size":
            shown = '"%.17g", double' if kind == "double" else '"%lld", long long'
            yield f"DEFAULT({name}, {field}, {shown})"


def statements(headers):
    """C that prints a line, "kind name: facts", for each declaration."""
    headers = re.sub(r"/\*.*?\*/", "", headers, flags=re.S)
    for name in re.findall(r"^#define (GLC_\w+) \w+ *$", headers, flags=re.M):
        if name != "GLC_API":
            yield f'printf("constant {name}: %llu\\n", (unsigned long long){name});'
    code = " ".join(re.sub(r"^#.*", "", headers, flags=re.M).split())
    for name, body in re.findall(r"enum (\w+) {(.*?)}", code):
        yield f'printf("enum {name}: %zu\\n", sizeof({name}));'
        for constant in re.findall(r"GLC_\w+", body):
            yield f'printf("value {name}.{constant}: %d\\n", (int){constant});'
    for name, body in re.findall(r"struct (\w+) {((?:[^{}]|{[^{}]*})*)}", code):
        yield from struct_statements(name, body, f"{name}_init(" in code)
    for kind, pattern in (("callback", r"typedef (\w+ )\(\*(\w+)\)(\(.*?\));"),
                          ("function", r"GLC_API (.*?)(\w+)(\(.*?\));")):
        for result, name, parameters in re.findall(pattern, code):
            yield f'puts("{kind} {name}: {without_parameter_names(result + parameters)}");'


def measure(compiler, include, library):
    headers = "\n".join(path.read_text() for path in sorted(include.glob("glcluster/*.h")))
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "surface.c"), Path(folder, "surface")
        source.write_text(PROLOGUE + "\n".join(statements(headers)) + "\n}\n")
        output_of(compiler, "-I", include, source, library, f"-Wl,-rpath,{library.parent}",
                  "-o", program)
        return parse(output_of(program))


def parse(text):
    return dict(line.split(": ") for line in text.splitlines())


def members(surface, kind, owner):
    return {key: facts for key, facts in surface.items() if key.startswith(f"{kind} {owner}.")}


def end_of_fields(surface, name):
    return max(sum(map(int, facts.split()[:2]))
               for facts in members(surface, "field", name).values())


def changes(pinned, now):
    for key, facts in pinned.items():
        kind, name = key.split()
        may_grow = kind == "struct" and name not in FIXED
        if key not in now or (now[key] != facts and not may_grow):
            yield f"{key} was {facts}, and is {now.get(key, 'gone')}"


def bad_additions(pinned, now):
    for key in now.keys() - pinned.keys():
        kind, owner = key.split(".")[0].split()
        if kind == "field" and f"struct {owner}" in pinned:
            if owner in FIXED or int(now[key].split()[0]) < end_of_fields(pinned, owner):
                yield f"{key} is not at the end of a struct that may grow"
        if kind == "value" and now[key] in members(pinned, kind, owner).values():
            yield f"{key} repeats a value"


def tail_padding(now):
    """A field appended there would lie within the size that older programs state."""
    for name in (key[len("field "):-len(".size")] for key in now if key.endswith(".size")):
        if end_of_fields(now, name) != int(now[f"struct {name}"]):
            yield f"struct {name} ends in padding"


def wrong_exports(now, library):
    declared = {key.split()[1] for key in now if key.startswith("function ")}
    exported = {line.split()[-1]
                for line in output_of("nm", "--dynamic", "--defined-only", library).splitlines()}
    for name in sorted(declared ^ exported):
        yield f"{name} is {'exported' if name in exported else 'declared'}, but not both"


def main(compiler, include, library, *flags):
    if struct.calcsize("P") != 8 or sys.platform != "linux":
        print("the surface is pinned for 64-bit Linux")
        return 77
    library = Path(library).resolve()
    pinned, now = parse(PINNED.read_text()), measure(compiler, Path(include), library)
    faults = [*changes(pinned, now), *bad_additions(pinned, now), *tail_padding(now),
              *wrong_exports(now, library)]
    print("\n".join(faults) or f"{len(pinned)} facts hold, and {len(now) - len(pinned)} are new")
    if "--record" in flags and not faults:
        PINNED.write_text("".join(f"{key}: {facts}\n" for key, facts in now.items()))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
