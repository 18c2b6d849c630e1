#!/usr/bin/env bash
# dependencies.sh PREFIX: builds the libraries that glcluster needs on Windows into PREFIX, unless they
# are there. Their sources come from the Debian or Ubuntu archive that this machine already uses.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
prefix=$(realpath --canonicalize-missing "$1")
packages=(cairo glew glfw3 glib2.0 jansson libcsv libexif libjpeg-turbo libpng1.6 pixman snowball
    utf8proc)

recipe=$(cat "$here"/{dependencies.sh,CMakeLists.txt,toolchain.cmake} \
    "$here"/../{sources.sh,Jansson.cmake} | sha256sum)
[[ -f $prefix/recipe && $(<"$prefix/recipe") == "$recipe" ]] && exit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$here/../sources.sh" "${packages[@]}"
# Snowball's stemmers are written in its own language, whose compiler runs here.
mapfile -t stemmers < <(printf '%s\n' snowball/algorithms/*.sbl |
    sed -E 's|.*/(.*)\.sbl|src_c/stem_UTF_8_\1.c|')
make --silent --jobs "$(nproc)" --directory snowball CFLAGS=-O0 \
    libstemmer/libstemmer_utf8.c libstemmer/modules_utf8.h "${stemmers[@]}" > /dev/null

cmake -S "$here" -B build --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF -DSOURCES="$work" \
    -DCMAKE_TOOLCHAIN_FILE="$here/toolchain.cmake" -DCMAKE_INSTALL_PREFIX="$prefix" \
    -DCMAKE_INSTALL_MESSAGE=NEVER
cmake --build build --parallel "$(nproc)"
cmake --install build --strip

# The LGPL asks that these be offered wherever the zip is.
mkdir -p "$prefix/sources"
cp {cairo,libcsv,libexif}_*.orig.tar.?z "$prefix/sources"
cp /usr/share/doc/mingw-w64-common/copyright "$prefix/licences/mingw-w64.txt"
cp /usr/share/doc/libz-mingw-w64/copyright "$prefix/licences/zlib.txt"
cp /usr/share/doc/gcc-mingw-w64-base/copyright "$prefix/licences/gcc-runtime.txt"
{
    echo "The bundled libraries were compiled, unchanged, from these files in the source archive of"
    echo "$(sed -n 's/^PRETTY_NAME=//p' /etc/os-release), by cmake/windows in glcluster's own source."
    echo "Of GLib only win_iconv.c is used, which is in the public domain."
    echo "cairo.dll, csv.dll and exif.dll are under the LGPL; you may replace them with your own."
    echo "Whoever passes this zip on must offer those three libraries' source from the same place."
    echo "This software is based in part on the work of the Independent JPEG Group."
    echo
    sha256sum -- *.orig.tar.?z
} > "$prefix/licences/README.txt"
echo "$recipe" > "$prefix/recipe"
