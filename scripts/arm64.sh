#!/bin/bash
# Cross-builds for arm64 on x86-64, and runs the tests under qemu-user. `setup.sh arm64` fetches what this uses.
# Usage: arm64.sh build|test-unit|test-drawing [OPTION...], where the options are those of the tool that it runs.
set -euo pipefail
cd "$(dirname "$0")/.."

roots=$(realpath "${LAMINA_ROOTS:-.build/roots}")
compiler=$roots/swift-amd64
runtime=$roots/swift-arm64/usr/libexec/swift/lib
sysroot=$roots/trixie-arm64
work=$PWD/.build/arm64
# An emulated program finds its libraries and fonts in the sysroot, and every other file on this machine.
emulator=("$compiler/usr/bin/qemu-aarch64" -cpu cortex-a53 -L "$sysroot"
  -E "LD_LIBRARY_PATH=$runtime/swift/linux" -E "XDG_CACHE_HOME=$work/cache")

# The compiler needs a newer C library than this machine may have, so it runs with its own /usr.
# The first argument names the folder that has Swift's runtime for arm64, as static or as shared libraries.
swift_build() {
  local resources=$runtime/$1 destination=$work/$1.json
  # The linker is given Swift's start-up file from the sysroot, whatever the resource folder is.
  ln -sfn "$resources" "$sysroot/usr/lib/$1"
  shift
  cat >"$destination" <<END
{
  "version": 1, "target": "aarch64-unknown-linux-gnu", "sdk": "$sysroot", "toolchain-bin-dir": "/usr/libexec/swift/bin",
  "extra-cc-flags": ["-fPIC"], "extra-cpp-flags": [],
  "extra-swiftc-flags": [
    "-sdk", "$sysroot", "-resource-dir", "$resources", "-use-ld=lld", "-Xfrontend", "-disable-cross-import-overlays"
  ]
}
END
  scripts/in-root.sh "$compiler" --bind "$PWD" "$PWD" --bind "$work" "$work" --ro-bind "$roots" "$roots" \
    --setenv HOME "$work" --setenv PATH /usr/libexec/swift/bin:/usr/bin \
    --setenv PKG_CONFIG_SYSROOT_DIR "$sysroot" \
    --setenv PKG_CONFIG_PATH "$sysroot/usr/lib/aarch64-linux-gnu/pkgconfig:$sysroot/usr/share/pkgconfig" \
    swift build --destination "$destination" "$@"
}

# Writes a script for each program in a folder, which starts it in the emulator, and prints the scripts' folder.
# The kernel would otherwise need a binfmt_misc rule, which takes root and affects the whole machine.
wrap_programs() {
  local wrappers=$1/emulated program
  mkdir -p "$wrappers"
  for program in laminad laminactl; do
    printf '#!/bin/bash\nexec %s "$@"\n' "$(printf '%q ' "${emulator[@]}" "$1/$program")" >"$wrappers/$program"
    chmod +x "$wrappers/$program"
  done
  echo "$wrappers"
}

mkdir -p "$work"
# The emulator would take this for /tmp, where the tests keep their files.
[ ! -d "$sysroot/tmp" ] || rmdir "$sysroot/tmp"
job=${1:-}
case $job in
  build)
    swift_build swift_static --scratch-path "$work" -c release --static-swift-stdlib "${@:2}"
    ;;
  test-unit)
    swift_build swift --scratch-path "$work/unit" --build-tests -debug-info-format none
    # These start the test program again, which the kernel cannot do for another architecture.
    exit_tests='FontResourceTests|whatTheSystemWouldRefuseIsRefusedWithoutATrap'
    exit_tests+='|aVideoPlaysItsListAndReportsItsStates'
    LAMINA_BIN=$(wrap_programs "$work/unit/debug") "${emulator[@]}" "$work/unit/debug/LaminaPackageTests.xctest" \
      --testing-library swift-testing --skip "$exit_tests" "${@:2}"
    ;;
  test-drawing)
    LAMINA_BIN=$(wrap_programs "$work/release") /usr/bin/python3 -m pytest Tests/EndToEnd/drawing "${@:2}"
    ;;
  *)
    echo "arm64: there is no job '$job'; the jobs are: build test-unit test-drawing" >&2
    exit 2
    ;;
esac
