#!/usr/bin/env bash
# Builds and runs the command as a Mac would have it: GLFW alone, no EGL, no OpenMP or MPI, and OpenGL held
# to 4.1 core. It needs the packages that `./dev test` installs.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build=${GLC_BUILD_DIR:-build}-portable
cmake -S . -B "$build" --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DGLC_WERROR=ON \
    -DGLC_WITH_MPI=OFF \
    -DGLC_WITH_EGL=OFF -DGLC_WITH_OPENMP=OFF -DGLC_BUILD_TESTS=OFF -DCMAKE_C_FLAGS_RELEASE=-O0
cmake --build "$build" --parallel "$(getconf _NPROCESSORS_ONLN)" --target glcluster_command
cd "$build"

# expect PATTERN ARGUMENTS...: the command succeeds, and prints a line that matches.
expect() {
    MESA_GL_VERSION_OVERRIDE=4.1 MESA_GLSL_VERSION_OVERRIDE=410 LIBGL_ALWAYS_SOFTWARE=1 \
        xvfb-run --auto-servernum ./glcluster "${@:2}" | tee output.txt
    grep -qE "$1" output.txt || { echo "portable: expected a line like '$1'" >&2; exit 1; }
}

expect 'raster +glfw' devices
expect '^compute: skipped: .* has 4\.1' verify
expect 'OpenGL 4\.1' bench --quick -o mac.json
expect 'agree' compare mac.json mac.json
expect 'lesson\.html' explain -o lesson.html
