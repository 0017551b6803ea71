#!/bin/sh
# Installs the extra that suits this machine's CUDA toolkit, if it has a GPU.
# Usage: install_cuda_extra.sh PYTHON
set -u
nvidia-smi -L >/dev/null 2>&1 || exit 0

# PyCUDA is published as source, and its build looks for nvcc on the PATH.
PATH="$PATH:${CUDA_HOME:-/usr/local/cuda}/bin"
major=$(nvcc --version 2>/dev/null | sed -n 's/.*release \([0-9]*\).*/\1/p')
case "$major" in
  12 | 13)
    echo "Installing the cuda$major extra. Compiling PyCUDA takes a few minutes."
    "$1" -m pip install --quiet --editable ".[cuda$major]" ||
      echo "The cuda$major extra did not install, so hashrand will use the CPU." >&2
    ;;
  *) echo "There is a GPU but no CUDA 12 or 13 toolkit, so hashrand will use the CPU." >&2 ;;
esac
