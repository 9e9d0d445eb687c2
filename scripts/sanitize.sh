#!/bin/bash
# Runs the Swift tests and the end-to-end tests under one sanitizer. Usage: sanitize.sh address|thread
set -euo pipefail
cd "$(dirname "$0")/.."

flags=(--sanitize "$1" --scratch-path ".build/sanitize-$1")
# No test would see a report from a daemon that it kills, or from a player that the daemon starts again.
reports=$PWD/.build/sanitize-$1/reports
rm -rf "$reports"
mkdir -p "$reports"
trap 'if grep -rl SUMMARY "$reports"; then echo "The sanitizer wrote these reports." >&2; exit 1; fi' EXIT
# Some tests ask for more memory than there is, and expect a refusal.
options="log_path=$reports/report halt_on_error=1 allocator_may_return_null=1"
# Mesa and fontconfig keep memory until the process ends; `make soak` is the test for leaks.
export ASAN_OPTIONS="$options detect_leaks=0"
export TSAN_OPTIONS="$options suppressions=$PWD/scripts/thread-sanitizer.supp"
# GLib would otherwise pass memory from thread to thread without the sanitizer's knowledge.
export G_SLICE=always-malloc

# These measure or limit the process's memory, which a sanitizer distorts.
swift test "${flags[@]}" --skip 'FontResourceTests|whatTheSystemWouldRefuseIsRefusedWithoutATrap'
# Unoptimised, the programs would take hours.
swift build -c release "${flags[@]}"
LAMINA_BIN=$(swift build -c release "${flags[@]}" --show-bin-path) \
  /usr/bin/python3 -m pytest Tests/EndToEnd -m "not unsanitized"
