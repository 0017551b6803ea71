#!/bin/sh
# Installs Dieharder and TestU01 with apt, unless they are present.
set -eu

missing=
command -v dieharder >/dev/null || missing=dieharder
[ -e /usr/include/testu01/bbattery.h ] || missing="$missing libtestu01-0-dev"
[ -n "$missing" ] || exit 0

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

. /etc/os-release
if [ "$ID" = debian ]; then
  # TestU01 is in non-free. A source list for these two commands leaves the system's as it is.
  folder=$(mktemp -d)
  trap 'as_root rm -rf "$folder"' EXIT
  chmod 755 "$folder"
  mkdir -p "$folder/lists/partial"
  echo "deb http://deb.debian.org/debian $VERSION_CODENAME main non-free" >"$folder/sources.list"
  set -- -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$folder/lists"
fi
as_root apt-get "$@" -qq update
as_root env DEBIAN_FRONTEND=noninteractive apt-get "$@" -qq install --no-install-recommends $missing
