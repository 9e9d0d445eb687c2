#!/bin/bash
# Unpacks this distribution's current kernel in a new folder. Installing it would change how this machine boots.
# Usage: fetch-kernel.sh FOLDER
set -euo pipefail

draft=$1.new
rm -rf "$draft"
mkdir -p "$draft"

# Ubuntu calls its kernel "generic", and has the modules in packages of their own.
version=$(apt-cache depends '?name("^linux-image-(amd64|generic)$")' | sed -n 's/^ *Depends: linux-image-//p' | sed -n 1p)
if [ -z "$version" ]; then
  echo "fetch-kernel: apt knows neither linux-image-amd64 nor linux-image-generic" >&2
  exit 1
fi
(cd "$draft" && apt-get -qq -o APT::Sandbox::User=root download "?name(\"^linux-(image|modules(-extra)?)-${version//+/[+]}\$\")")
for package in "$draft"/*.deb; do
  dpkg-deb --extract "$package" "$draft"
  rm "$package"
done
# Newer packages have the modules under /usr.
[ -d "$draft/lib" ] || ln -s usr/lib "$draft/lib"
/sbin/depmod --basedir "$draft" "$version"
mv "$draft" "$1"
