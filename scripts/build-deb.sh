#!/bin/bash
# Packs the release build as .build/lamina_VERSION_ARCH.deb and .build/lamina-player_VERSION_ARCH.deb.
# Usage: build-deb.sh [ARCH]
# As with Debian's own tools, DEBFULLNAME and DEBEMAIL name the maintainer.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

architecture=${1:-$(dpkg --print-architecture)}
version=$(sed -n 's/.*let version: String = "\(.*\)"/\1/p' Sources/1-Base/Wire/Product.swift)
maintainer="${DEBFULLNAME:-The Lamina authors} <${DEBEMAIL:-nobody@lamina.invalid}>"
work=$PWD/.build/deb-$architecture
programs=.build/release
strip="strip"
library_options=()

# dpkg-shlibdeps looks a library up by its path on this machine, so the sysroot's lists of files need a prefix.
use_sysroot() {
  local sysroot triplet
  sysroot=$(realpath "${LAMINA_ROOTS:-.build/roots}/trixie-$architecture")
  triplet=$(dpkg-architecture --host-arch "$architecture" --query DEB_HOST_GNU_TYPE 2>/dev/null)
  cp -R "$sysroot/var/lib/dpkg" "$work/dpkg"
  sed -i "s#^#$sysroot#" "$work"/dpkg/info/*.list
  programs=.build/$architecture/release
  strip=$triplet-strip
  library_options=("--admindir=$work/dpkg" "-l$sysroot/usr/lib/$triplet")
  export DEB_HOST_ARCH=$architecture
}

# Prints a template from scripts/debian with its @NAMES@ filled in.
fill() {
  local text
  text=$(<"scripts/debian/$1")
  text=${text//@VERSION@/"$version"}
  text=${text//@ARCHITECTURE@/"$architecture"}
  text=${text//@SIZE@/"$(du -sk "$tree" | cut -f1)"}
  text=${text//@LIBRARIES@/"${libraries#shlibs:Depends=}"}
  text=${text//@DATE@/"$(date --rfc-email --date "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")"}
  echo "${text//@MAINTAINER@/"$maintainer"}"
}

build_package() {
  local package=$1 tree=$work/debian/$1 libraries
  PROGRAMS=$programs DESTDIR=$tree PREFIX=/usr SYSCONFDIR=/etc scripts/install.sh "$package"
  "$strip" --strip-debug "$tree"/usr/bin/*
  install -D -t "$tree/DEBIAN" scripts/debian/"$package"/{postinst,prerm,postrm}

  # The libraries that the programs link are looked up; the control file names those loaded at run time.
  libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "${library_options[@]}" "$tree"/usr/bin/*)

  fill changelog >"$tree/usr/share/doc/$package/changelog"
  find "$tree/usr/share" -type f \( -path '*/share/man/*' -o -name changelog \) -exec gzip -9n {} +
  [ ! -d "$tree/etc" ] || find "$tree/etc" -type f -printf '/etc/%P\n' >"$tree/DEBIAN/conffiles"
  (cd "$tree" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
  fill "$package/control" >"$tree/DEBIAN/control"

  dpkg-deb --root-owner-group -Zgzip -z6 --build "$tree" ".build/${package}_${version}_$architecture.deb"
}

rm -rf "$work" .build/lamina{,-player}_*_"$architecture".deb
mkdir -p "$work/debian"
touch "$work/debian/control"
[ "$architecture" = "$(dpkg --print-architecture)" ] || use_sysroot
build_package lamina
build_package lamina-player
