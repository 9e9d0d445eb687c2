#!/bin/bash
# Writes wayland-scanner's output to Sources/0-System/CWayland/generated. With --check it compares instead.
# The output is checked in, because a build would otherwise need a plugin.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Other releases of these two packages give other output.
scanner_version=1.21.0
protocols_version=1.31

folder=Sources/0-System/CWayland/generated
system=/usr/share/wayland-protocols
protocols=(
    "$system/stable/presentation-time/presentation-time.xml"
    "$system/stable/viewporter/viewporter.xml"
    "$system/stable/xdg-shell/xdg-shell.xml"
    "$system/staging/fractional-scale/fractional-scale-v1.xml"
    "$system/unstable/linux-dmabuf/linux-dmabuf-unstable-v1.xml"
    "$system/unstable/xdg-decoration/xdg-decoration-unstable-v1.xml"
    scripts/wayland/server-decoration.xml
)

# The headers lose their comments, which repeat the specifications. The C files keep the copyright notices.
generate() {
    rm -rf "$1"
    mkdir "$1"
    for protocol in "${protocols[@]}"; do
        name=$(basename "$protocol" .xml)
        wayland-scanner private-code "$protocol" "$1/$name.c"
        wayland-scanner --include-core-only server-header <"$protocol" |
            sed -e '/^\s*\/\*\*$/,/\*\/$/d' -e '/^$/d' >"$1/$name.h"
    done
}

installed="$(pkg-config --modversion wayland-scanner) $(pkg-config --modversion wayland-protocols)"
if [ "$installed" != "$scanner_version $protocols_version" ]; then
    echo "$folder is from wayland-scanner $scanner_version and wayland-protocols $protocols_version," \
        "but this system has $installed, so it is neither compared nor written." >&2
    [ "${1:-}" = --check ]
elif [ "${1:-}" = --check ]; then
    fresh=$(mktemp -d)
    trap 'rm -rf "$fresh"' EXIT
    generate "$fresh"
    diff -ru "$folder" "$fresh"
else
    generate "$folder"
fi
