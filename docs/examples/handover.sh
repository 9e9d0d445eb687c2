#!/bin/sh
# Loads the application's scene behind splash.json, and then fades the splash away: there is no black frame between.
# Usage: handover.sh SCENE-FILE
set -eu

# This returns once the scene's images and text are ready. If it fails, the splash stays.
laminactl apply "${1:?usage: handover.sh SCENE-FILE}" --no-animation

# The application may be starting again, long after the boot.
laminactl --scene splash get root hidden >/dev/null 2>&1 || exit 0

laminactl --scene splash commit - --wait <<'END'
[
  {"op": "stop", "id": "progress", "hold": true},
  {"op": "set", "id": "status", "values": {"string": "Ready"}}
]
END
laminactl --scene splash set progress bounds.size.width=280 --duration 0.3 --wait
laminactl --scene splash remove root --wait
