#!/bin/bash
# Installs what a job needs and the machine lacks. Usage: setup.sh build|test|system|lint|deb...
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A packages=(
  [build]="pkg-config g++ libbox2d-dev libdrm-dev libegl-dev libevdev-dev libgbm-dev libgles-dev libinput-dev
    libmicrohttpd-dev libpango1.0-dev libpng-dev libsystemd-dev libjpeg62-turbo-dev libudev-dev libwebp-dev
    libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core fonts-noto-color-emoji"
  [test]="python3 python3-cairo python3-jsonschema python3-numpy python3-pil python3-pytest
    chromium glslang-tools jq libjpeg-turbo-progs libturbojpeg0-dev man-db qemu-user socat"
  [system]="busybox-static cpio kmod qemu-system-x86 systemd udev"
  [lint]="mypy python3-venv shellcheck"
  [deb]="binutils dpkg-dev"
)

fail() {
  echo "setup: $*" >&2
  exit 1
}

apt_get() {
  local as_root=()
  if [ "$(id -u)" != 0 ]; then
    command -v sudo >/dev/null || fail "run this as root, and then try again: apt-get $*"
    as_root=(sudo)
  fi
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

install_missing() {
  local missing=() installed package
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
  for package in "$@"; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  echo "Installing ${missing[*]}"
  # One broken source of packages need not be the one that matters.
  apt_get update || true
  apt_get install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

# The guest's kernel is only downloaded: installing it would change how this machine boots.
download_kernel() {
  local package
  package=$(apt-cache depends linux-image-amd64 | awk '$1 == "Depends:" { print $2; exit }') &&
    (cd .build/kernel.new && apt-get -qq -o APT::Sandbox::User=root download "$package")
}

fetch_kernel() {
  [ ! -d .build/kernel ] && [ "$(uname -m)" = x86_64 ] || return 0
  echo "Downloading Debian's kernel for the system tests"
  rm -rf .build/kernel.new
  mkdir -p .build/kernel.new
  download_kernel || { apt_get update && download_kernel; }
  dpkg-deb --extract .build/kernel.new/*.deb .build/kernel.new
  rm .build/kernel.new/*.deb
  /sbin/depmod --basedir .build/kernel.new "$(ls .build/kernel.new/lib/modules)"
  mv .build/kernel.new .build/kernel
}

fetch_ruff() {
  [ ! -x .build/venv/bin/ruff ] || return 0
  /usr/bin/python3 -m venv .build/venv
  .build/venv/bin/pip install --quiet ruff==0.6.9
}

for job in "$@"; do
  [ -v "packages[$job]" ] || fail "there is no job '$job'; the jobs are: ${!packages[*]}"
  if [ "$job" = build ]; then
    command -v swift >/dev/null || fail "swift is not on the path; install Swift 6.2 or later from swift.org"
  fi
  read -r -d '' -a wanted <<<"${packages[$job]}" || true
  if command -v dpkg-query >/dev/null; then
    install_missing "${wanted[@]}"
  else
    echo "setup: this is not Debian, so make sure yourself of the equivalents of: ${wanted[*]}" >&2
  fi
  case $job in
    system) fetch_kernel ;;
    lint) fetch_ruff ;;
  esac
done
