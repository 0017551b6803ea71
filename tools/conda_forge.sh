# What build_wheel.sh and check_aarch64.sh share.

# conda_forge FOLDER PACKAGES...: installs them there, unless that is done.
conda_forge() {
  [ -e "$1/complete" ] && return
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba: https://mamba.readthedocs.io" >&2
    exit 1
  fi
  rm -rf "$1"
  micromamba create --yes --override-channels --channel conda-forge --prefix "$@"
  touch "$1/complete"
}

# use_compiler PREFIX: for setup.py. The extension then needs no libstdc++ where it runs.
use_compiler() {
  export CC="$1-gcc" CXX="$1-g++"
  export LDSHARED="$CXX -shared" LDCXXSHARED="$CXX -shared"
  export LDFLAGS="-s -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL"
}
