#!/bin/bash
# Plays the demo scenes on a free display, or else headless, and prints how long the frames took.
set -euo pipefail
cd "$(dirname "$0")/.."

PATH=$PWD/.build/release:$PATH
pictures=$PWD/.build/demo
folder=$(mktemp -d)
export LAMINA_SOCKET=$folder/lamina.sock
daemon=

stop() {
  [ -z "$daemon" ] || { kill "$daemon" 2>/dev/null && wait "$daemon"; }
  daemon=
}
trap 'stop || true; rm -rf "$folder"' EXIT

# Starts the daemon on a backend, and keeps what it says of itself in $info.
start() {
  laminad --backend "$1" --assets config/scenes --scene config/scenes/demo.json <&0 &
  daemon=$!
  until info=$(laminactl call info 2>/dev/null); do
    kill -0 "$daemon" 2>/dev/null || { echo "demo: laminad did not start" >&2 && exit 1; }
    sleep 0.1
  done
}

# Lets a scene play for some seconds, saving a picture every two of them.
play() {
  for ((second = 2; second <= $2; second += 2)); do
    sleep 2
    [[ $info != *HEADLESS* ]] || laminactl snapshot -o "$pictures/$1-$(printf %02d "$second")s.png" >/dev/null
  done
}

start auto
if ! grep -Eq '"connected": ?true' <<<"$info"; then
  echo "No monitor is connected, so the demo runs headless."
  stop
  start headless
fi
rm -rf "$pictures"
mkdir -p "$pictures"

play demo 10
laminactl apply config/scenes/playground.json
play playground 6
laminactl stats
stop

echo
[[ $info != *HEADLESS* ]] || echo "No display was free, so pictures of the demo are in $pictures"
cat <<END
To watch it live in a browser, and touch it with the mouse:
  .build/release/laminad --assets config/scenes --scene config/scenes/demo.json &
  .build/release/laminactl view
END
