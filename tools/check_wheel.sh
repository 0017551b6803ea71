#!/bin/sh
# Installs a wheel in a new environment with no compiler on the path, and checks it there.
# Usage: check_wheel.sh PYTHON WHEEL
set -eu
wheel=$(realpath "$2")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
"$1" -m venv "$folder"

best=portable
grep -qw avx2 /proc/cpuinfo && best=avx2
grep -qw avx512vl /proc/cpuinfo && best=avx512

cd "$folder"
alone() { env -u PYTHONPATH -u CC -u CXX PATH="$folder/bin" "$@"; }
alone pip install --quiet --only-binary :all: "$wheel"
alone hashrand selftest
alone hashrand info | tee info
grep -q "^cpu .*, $best," info || { echo "The wheel does not use $best." >&2; exit 1; }
