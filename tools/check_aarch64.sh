#!/bin/sh
# Cross-compiles the headers and the extension for aarch64, and checks the known answers in an
# aarch64 Python under qemu. Needs micromamba, on x86-64.
# Usage: check_aarch64.sh PYTHON
set -eu
. "$(dirname "$0")/conda_forge.sh"
work=$PWD/build/aarch64

conda_forge "$work/toolchain" gxx_impl_linux-aarch64 qemu-execve-aarch64
conda_forge "$work/target" --platform linux-aarch64 --no-pyc python=3.12
"$1" -m pip install --quiet --no-compile --upgrade --target "$work/package" --only-binary :all: \
  --platform manylinux_2_28_aarch64 --python-version 3.12 numpy ml_dtypes

use_compiler "$work/toolchain/bin/aarch64-conda-linux-gnu"
_PYTHON_HOST_PLATFORM=linux-aarch64 CPPFLAGS="-Wno-psabi -I$work/target/include/python3.12" \
  "$1" setup.py --quiet build --build-base "$work/objects" --build-lib "$work/package"

cd "$work/package"
for command in info 'selftest --device cpu'; do
  PYTHONPATH= ../toolchain/bin/qemu-execve-aarch64 -L ../toolchain/aarch64-conda-linux-gnu/sysroot \
    "$work/target/bin/python" -m hashrand $command
done
