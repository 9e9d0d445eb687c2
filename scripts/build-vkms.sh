#!/bin/bash
# Adds vkms, the virtual display driver that Debian leaves out, to a kernel that debian-root.sh has unpacked with its
# source and headers. Usage: build-vkms.sh FOLDER
set -euo pipefail

root=$(realpath "$1")
version=$(ls "$root/lib/modules")
module=$root/lib/modules/$version/updates/vkms.ko
work=$root/vkms

[ ! -e "$module" ] || exit 0
echo "Building vkms for Linux $version"
mkdir -p "$work"
# Installing mawk would make this link.
ln -sf mawk "$root/usr/bin/awk"
tar -x -f "$root"/usr/src/linux-source-*.tar.xz -C "$work" --no-same-owner \
  --strip-components 5 --wildcards '*/drivers/gpu/drm/vkms/*'
"$(dirname "$0")/in-root.sh" "$root" --bind "$work" /vkms \
  make --silent -C "/lib/modules/$version/build" M=/vkms CONFIG_DRM_VKMS=m CONFIG_DEBUG_INFO_BTF_MODULES= modules
install -D -m 644 "$work/vkms.ko" "$module"
/sbin/depmod --basedir "$root" "$version"
