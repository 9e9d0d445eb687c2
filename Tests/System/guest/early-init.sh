#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process. It builds a root in memory around the host's /usr, and hands over to first-boot.sh.
set -e
/bin/busybox --install -s /bin
for module in /modules/*; do
  case $module in
    *vkms*) insmod "$module" enable_overlay=1 ;;
    *) insmod "$module" ;;
  esac
done

share() {
  mkdir -p "$2"
  mount -t 9p -o ro,cache=loose,msize=262144 "$1" "$2"
}

mount -t tmpfs -o mode=0755 none /root
share host-usr /root/media/usr
share payload /root/media/payload
cd /root
mkdir -p dev media/changes media/work proc root run sys tmp usr
mount -t overlay -o lowerdir=media/usr,upperdir=media/changes,workdir=media/work none usr
ln -s usr/bin usr/lib usr/lib64 usr/sbin .
mount -t devtmpfs none dev
mount -t proc none proc
cp -R media/payload/etc media/payload/var .
exec switch_root /root /bin/sh /media/payload/first-boot.sh
