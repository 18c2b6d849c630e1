#!/usr/bin/env bash
# Checks every shader with glslangValidator, once for each "// Example:" line in its header.
# There NAME=VALUE is a #define, and a name that the shader uses as EACH_NAME is an unrolled loop.
set -euo pipefail
cd "$(dirname "$0")"

preamble() {
    local file=$1 setting name value
    if [[ $file == *.comp ]]; then echo '#version 430 core'; else echo '#version 400 core'; fi
    echo '#extension GL_GOOGLE_include_directive : require'
    for setting in $2; do
        name=${setting%=*} value=${setting#*=}
        if sed -n 's/^#include "\(.*\)"$/\1/p' "$file" | xargs grep -q "EACH_$name(" "$file"; then
            echo "#define ${name}S $value"
            echo "#define EACH_$name(DO) $(seq -f 'DO(%g)' -s ' ' 0 $((value - 1)))"
        else
            echo "#define $name $value"
        fi
    done
}

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
checked=0
for file in */*.vert */*.frag */*.comp; do
    while read -r example; do
        whole=$scratch/$(basename "$file")
        { preamble "$file" "$example"; cat "$file"; } >"$whole"
        glslangValidator -E -I. "$whole" | grep -v GL_GOOGLE | grep -v '^#line' >"$whole.${file##*.}"
        glslangValidator "$whole.${file##*.}" || { echo "$file fails with: $example" >&2; exit 1; }
        checked=$((checked + 1))
    done < <(sed -n 's|^// Example: ||p' "$file" | grep . || echo)
done
echo "shaders: $checked variants are valid"
