#!/bin/bash
# Unpacks packages of another Debian release or architecture, and all that they depend on, into a folder.
# It needs no privileges and runs none of the packages' scripts. A folder made from the same arguments is kept.
# Usage: debian-root.sh FOLDER SUITE ARCHITECTURE DEPENDENCY...
set -euo pipefail

root=$(realpath --canonicalize-missing "$1") suite=$2 architecture=$3
shift 3
request="$suite $architecture $*"
work=$root.apt
database=$root/var/lib/dpkg

if [ -e "$root/.request" ] && [ "$(cat "$root/.request")" = "$request" ]; then
  exit 0
fi

mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format "\$(REPO_URI)" 'Label: Debian' | sed -n 1p)}
if [ -z "$mirror" ]; then
  echo "debian-root: apt knows no mirror of Debian; run 'apt-get update', or name one in DEBIAN_MIRROR" >&2
  exit 1
fi

# apt keeps this machine's settings for reaching the mirror, but not its sources, its hooks or its state.
download() {
  mkdir -p "$work"/{lists/partial,archives/partial,empty}
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$work/sources.list"
  apt-config dump Acquire >"$work/apt.conf"
  cat >>"$work/apt.conf" <<END
APT { Architecture "$architecture"; Architectures "$architecture"; Install-Recommends "false"; Sandbox::User ""; };
Dir::Etc { sourcelist "$work/sources.list"; sourceparts "$work/empty"; parts "$work/empty"; };
Dir::State { lists "$work/lists"; status "/dev/null"; };
Dir::Cache "$work";
Debug::NoLocking "true";
END
  APT_CONFIG=$work/apt.conf apt-get -qq update
  APT_CONFIG=$work/apt.conf apt-get -qq satisfy --download-only base-files "$@"
}

# The package is also entered in dpkg's database, where dpkg and dpkg-shlibdeps look for dependencies.
unpack() {
  local name file
  name=$(dpkg-deb --field "$1" Package)
  [ "$(dpkg-deb --field "$1" Multi-Arch)" != same ] || name+=":$architecture"
  dpkg-deb --fsys-tarfile "$1" | tar -xv -C "$root" --no-same-owner --no-same-permissions --keep-directory-symlink |
    sed -e 's#^\./$#/.#' -e 's#^\./#/#' -e 's#/$##' >"$database/info/$name.list"
  rm -rf "$work/control"
  dpkg-deb --control "$1" "$work/control"
  for file in shlibs symbols; do
    [ ! -e "$work/control/$file" ] || cp "$work/control/$file" "$database/info/$name.$file"
  done
  printf 'Status: install ok installed\n%s\n\n' "$(cat "$work/control/control")" >>"$database/status"
}

echo "Unpacking Debian $suite for $architecture in $root"
rm -rf "$root" "$work"
download "$@"
mkdir -p "$database/info"
echo 1 >"$database/info/format"
# base-files comes first, because it makes /bin and /lib links into /usr.
mv "$work"/archives/base-files_*.deb "$work/base-files.deb"
for package in "$work/base-files.deb" "$work"/archives/*.deb; do
  unpack "$package"
done
rm -rf "$work"
echo "$request" >"$root/.request"
