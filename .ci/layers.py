#!/usr/bin/env python3
"""Checks that includes point one way, and that no algorithm can reach a header of OpenGL."""
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"

# Lowest first. A folder may include itself and the lines above it.
LIBRARY = [
    "core",
    "gl",
    "engine",
    "engine/simd",
    "engine/host",
    "engine/cpu",
    "engine/gpu",
    "engine/raster",
    "engine/compute",
    "engine/sparse",
    "engine/blocks",
    "engine/dispatch",
    "dist",
    "data",
    "checkpoint",
    "model",
    "cluster",
    "score",
    "stream",
    "join",
    "probe",
]
COMMAND = ["io", "output", "report", "text", "mpi", "experiments", "benchmark", "lesson",
           "cli/base", "cli/syntax", "cli/runtime", "cli/input", "cli/job", "cli/documents",
           "cli/join", "cli/stream", "cli/commands", "cli"]
LEVEL = {folder: i for i, folder in enumerate(LIBRARY + COMMAND)}

MAY_SEE_GL = {"gl", "engine/gpu", "engine/raster", "engine/compute", "engine/sparse",
              "engine/blocks", "engine/dispatch", "probe", "experiments", "lesson"}

# The command keeps to the public headers, but for these. Experiments and lessons may look anywhere.
INSIDE_VIEWS = {"probe/verify.h", "probe/rates.h", "core/group.h", "join/lexer.h",
                "join/comparisons.h", "core/os.h"}

INCLUDES = {path.relative_to(SOURCE).as_posix():
            re.findall(r'^#include ["<](.+?)[">]', path.read_text(), re.MULTILINE)
            for path in SOURCE.rglob("*") if path.suffix in (".c", ".h", ".inc")}


def folder_of(file):
    parts = file.split("/")
    return "/".join(parts[:2]) if parts[0] in ("engine", "cli") and len(parts) > 2 else parts[0]


def way_to_gl(file, seen):
    if file.startswith(("gl/", "GL/", "EGL/", "GLFW/")):
        return [file]
    seen.add(file)
    for header in INCLUDES.get(file, []):
        if header not in seen and (way := way_to_gl(header, seen)):
            return [file] + way
    return []


def faults(file):
    folder = folder_of(file)
    for header in INCLUDES[file]:
        if header not in INCLUDES:
            continue
        if LEVEL[folder_of(header)] > LEVEL[folder]:
            yield f"{file} includes {header}, of a higher layer"
        elif (folder in COMMAND and folder not in MAY_SEE_GL
              and folder_of(header) not in COMMAND and header not in INSIDE_VIEWS):
            yield f"{file} includes {header}, which is not public"
    if folder not in MAY_SEE_GL and (way := way_to_gl(file, set())):
        yield " includes ".join(way)


def main():
    unplaced = {folder_of(file) for file in INCLUDES} - set(LEVEL)
    found = [f"src/{folder} needs a place in .ci/layers.py" for folder in sorted(unplaced)]
    found = found or [fault for file in sorted(INCLUDES) for fault in faults(file)]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
