#!/bin/bash
# Installs what a job needs and the machine lacks. Usage: setup.sh JOB..., with the jobs listed below.
set -euo pipefail
cd "$(dirname "$0")/.."

declare -A packages=(
  # The first line is what Swift itself needs.
  [build]="binutils g++ libcurl4 libncurses6 libsqlite3-0 libxml2 pkg-config
    libbox2d-dev libdrm-dev libegl-dev libevdev-dev libgbm-dev libgles-dev libinput-dev
    libmicrohttpd-dev libpango1.0-dev libpng-dev libsystemd-dev libjpeg-dev libudev-dev libwebp-dev libxkbcommon-dev
    libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core fonts-noto-color-emoji libx11-data xkb-data libglib2.0-dev tzdata
    libgif-dev libheif-dev liblcms2-dev librsvg2-2 libarchive-dev libwayland-dev libgstreamer-plugins-base1.0-dev
    libfreetype-dev libmosquitto-dev zlib1g-dev"
  [demo]="fonts-inter gstreamer1.0-libav gstreamer1.0-plugins-base gstreamer1.0-plugins-good python3"
  [test]="python3 python3-cairo python3-jsonschema python3-numpy python3-pil python3-pytest python3-brotli
    python3-fonttools python3-gi python3-pip python3-setuptools python3-venv python3-wheel mypy
    nodejs npm node-typescript
    chromium fonts-inter glslang-tools jq libheif-examples libjpeg-turbo-progs libturbojpeg0-dev man-db procps
    qemu-user socat systemd
    mosquitto mosquitto-clients openssl
    ffmpeg gstreamer1.0-libav gstreamer1.0-plugins-bad gstreamer1.0-plugins-base gstreamer1.0-plugins-good
    gstreamer1.0-tools gir1.2-gst-rtsp-server-1.0
    gir1.2-gtk-3.0 mpv wayland-protocols weston
    qml-qt6 qml6-module-qtqml-workerscript qml6-module-qtquick qml6-module-qtquick-window qt6-wayland"
  [system]="busybox-static cpio kmod qemu-system-x86 systemd udev"
  [bench]="librlottie0-1"
  [wlcs]="wlcs"
  [lint]="ca-certificates shellcheck"
  [deb]="binutils dpkg-dev"
  [arm64]="binutils-aarch64-linux-gnu bubblewrap debian-archive-keyring"
  [boards]="bubblewrap debian-archive-keyring xz-utils"
)
roots=${LAMINA_ROOTS:-.build/roots}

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
  # A package also stands for those that it provides, as some builds of nodejs do for npm.
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}, ${Provides}\n' |
    sed -n 's/^installed //p' | sed 's/ ([^)]*)//g; s/, /\n/g')
  for package in "$@"; do
    grep -qxF "$package" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} != 0 ] || return 0
  echo "Installing ${missing[*]}"
  # One broken source of packages need not be the one that matters.
  apt_get update || true
  apt_get install --yes --no-install-recommends "${missing[@]}" >/dev/null
}

fetch_kernel() {
  [ ! -d .build/kernel ] && [ "$(uname -m)" = x86_64 ] || return 0
  echo "Downloading a kernel for the system tests"
  scripts/fetch-kernel.sh .build/kernel || { apt_get update && scripts/fetch-kernel.sh .build/kernel; }
}

# Debian has Swift 6.2 only in sid. The programs are linked against Debian 13, the oldest that its runtime accepts.
fetch_arm64_roots() {
  local libraries
  read -r -d '' -a libraries <<<"${packages[build]}" || true
  scripts/debian-root.sh "$roots/swift-amd64" sid amd64 swiftlang g++ pkgconf dash coreutils git qemu-user
  scripts/debian-root.sh "$roots/swift-arm64" sid arm64 swiftlang
  scripts/debian-root.sh "$roots/trixie-arm64" trixie arm64 "${libraries[@]}" libturbojpeg0-dev
}

# The guest has what the package asks for, and otherwise only what the tests run in it.
fetch_board_roots() {
  scripts/debian-root.sh "$roots/trixie-kernel" trixie amd64 linux-source linux-headers-amd64 linux-image-amd64 \
    make dash bash coreutils sed grep findutils diffutils mawk
  scripts/build-vkms.sh "$roots/trixie-kernel"
  scripts/debian-root.sh "$roots/trixie-amd64" trixie amd64 "$(dpkg-deb --field .build/lamina_*_amd64.deb Depends)" \
    bash dash coreutils diffutils grep sed findutils libc-bin util-linux login mount dpkg python3 socat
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
  if [[ $job == arm64 || $job == boards ]] && [ "$(uname -m)" != x86_64 ]; then
    fail "the job '$job' needs an x86-64 machine"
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
    arm64) fetch_arm64_roots ;;
    boards) fetch_board_roots ;;
  esac
done
