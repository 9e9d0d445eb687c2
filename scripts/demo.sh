#!/bin/bash
# Plays the four example products on a free display, or else headless, and prints how long the frames took.
set -euo pipefail
cd "$(dirname "$0")/.."

PATH=$PWD/.build/release:$PATH
pictures=$PWD/.build/demo
folder=$(mktemp -d)
export LAMINA_SOCKET=$folder/lamina.sock
daemon=
product=

end_product() {
  [ -z "$product" ] || { kill "$product" 2>/dev/null && wait "$product" 2>/dev/null; } || true
  product=
}

stop() {
  end_product
  [ -z "$daemon" ] || { kill "$daemon" 2>/dev/null && wait "$daemon"; }
  daemon=
}
trap 'stop || true; rm -rf "$folder"' EXIT

# Starts the daemon on a backend, and keeps what it says of itself in $info.
start() {
  laminad --backend "$1" <&0 &
  daemon=$!
  until info=$(laminactl call info 2>/dev/null); do
    kill -0 "$daemon" 2>/dev/null || { echo "demo: laminad did not start" >&2 && exit 1; }
    sleep 0.1
  done
}

# Runs an example for some seconds, and saves a picture every two of them. Usage: play NAME SECONDS PROGRAM ARGUMENT...
play() {
  echo "Playing the $1"
  /usr/bin/python3 "docs/examples/$1/$3" "${@:4}" &
  product=$!
  for ((second = 2; second <= $2; second += 2)); do
    sleep 2
    kill -0 "$product" 2>/dev/null || { echo "demo: the $1 has ended by itself" >&2 && exit 1; }
    [[ $info != *HEADLESS* ]] || laminactl snapshot -o "$pictures/$1-$(printf %02d "$second")s.png" >/dev/null
  done
  end_product
}

# Most examples leave their scenes on the screen when they end.
remove() {
  for scene in "$@"; do
    laminactl --scene "$scene" remove root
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

play menu-board 14 menu_board.py
remove menu
play appliance 6 appliance.py
play patient-monitor 10 patient_monitor.py --start 10
remove monitor monitor-alarm
play transit-sign 6 transit_sign.py
laminactl stats
stop

echo
[[ $info != *HEADLESS* ]] || echo "No display was free, so pictures of the demo are in $pictures"
cat <<END
To watch one live in a browser, and touch it with the mouse:
  .build/release/laminad &
  docs/examples/appliance/appliance.py &
  .build/release/laminactl view
END
