#!/bin/sh
# Writes the source archive, and a manylinux2014 wheel that is built from it, to dist/.
# conda-forge's compiler and old glibc stand in for a container. Needs micromamba, on x86-64.
set -eu
. "$(dirname "$0")/conda_forge.sh"
work=$PWD/build/wheel

conda_forge "$work/toolchain" gxx_impl_linux-64=12 sysroot_linux-64=2.17
python3 -m venv "$work/tools"
PATH=$work/tools/bin:$PATH
pip install --quiet auditwheel build patchelf wheel

rm -rf "$work/raw" "$work/unpacked"
use_compiler "$work/toolchain/bin/x86_64-conda-linux-gnu"
python -m build --outdir "$work/raw"

# The compiler has added its own folder to the library's search path.
wheel unpack --dest "$work/unpacked" "$work"/raw/*.whl
patchelf --remove-rpath "$work"/unpacked/*/hashrand/_native.abi3.so
wheel pack --dest-dir "$work/raw" "$work"/unpacked/*
auditwheel repair --plat manylinux2014_x86_64 --only-plat --wheel-dir "$work/raw/fit" "$work"/raw/*.whl

mkdir -p dist
cp "$work"/raw/*.tar.gz "$work"/raw/fit/*.whl dist
sh tools/check_wheel.sh python "$work"/raw/fit/*.whl
