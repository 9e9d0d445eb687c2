#!/bin/bash
# Packs the release build as .build/lamina_VERSION_ARCH.deb.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

version=$(.build/release/laminad --version | awk '{ print $2; exit }')
architecture=$(dpkg --print-architecture)
work=$PWD/.build/deb
tree=$work/debian/lamina

rm -rf "$work" .build/lamina_*.deb
DESTDIR=$tree PREFIX=/usr SYSCONFDIR=/etc scripts/install.sh
strip --strip-debug "$tree"/usr/bin/*
find "$tree/usr/share/man" -type f -exec gzip -9n {} +
install -D -t "$tree/DEBIAN" scripts/debian/{postinst,prerm,postrm}
echo /etc/lamina/lamina.conf >"$tree/DEBIAN/conffiles"
(cd "$tree" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)

# The libraries that the programs link are looked up; the control file names those loaded at run time.
touch "$work/debian/control"
libraries=$(cd "$work" && dpkg-shlibdeps -O --warnings=0 "$tree"/usr/bin/*)
sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$architecture/" -e "s/@SIZE@/$(du -sk "$tree" | cut -f1)/" \
  -e "s/@LIBRARIES@/${libraries#shlibs:Depends=}/" scripts/debian/control >"$tree/DEBIAN/control"

dpkg-deb --root-owner-group -Zgzip -z6 --build "$tree" ".build/lamina_${version}_$architecture.deb"
