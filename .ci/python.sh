#!/usr/bin/env bash
# Installs the wheel, and runs its tests and examples from outside the checkout. `./dev python` makes
# the wheel and the environment, and runs this.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

root=$PWD
build=$(realpath "${GLC_BUILD_DIR:-build}")
python=$(realpath "${GLC_BUILD_DIR:-build}-python")/bin/python
unset GLC_LIBRARY PYTHONPATH
export GLCLUSTER=$build/glcluster

"$python" -m pip install --quiet --no-index --no-deps --force-reinstall --root-user-action=ignore \
    "$build"/glcluster-*-py3-none-linux_*.whl

failed=0
"$python" -m mypy --cache-dir "$build/mypy" python/glcluster examples || failed=1

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$python" -m pytest --quiet -p no:cacheprovider "$root/tests/python" || failed=1
"$python" -B "$root/tests/manual/test_python.py" || failed=1
"$python" "$root/examples/ivf_pq.py" | grep -E 'recall at 10: (0\.9|1\.0)' || failed=1
"$python" "$root/examples/pipeline.py" | grep -E 'Rand index: 0\.[78]' || failed=1
exit "$failed"
