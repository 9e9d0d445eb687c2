#!/bin/bash
# Shows a folder's photos in turn, with a caption, a clock and a ticker.
# Usage: slideshow.sh FOLDER [SECONDS [NEWS]]
set -euo pipefail
shopt -s nullglob nocaseglob

folder=${1:?usage: slideshow.sh FOLDER [SECONDS [NEWS]]}
seconds=${2:-8}
news=${3:-Welcome to the Harbour Hotel   •   Breakfast is served from 7 to 10   •   The ferry leaves on the hour}

lamina() { laminactl --scene slideshow "$@"; }

laminactl apply "$(dirname "$0")/slideshow.json" --no-animation

# The daemon runs the ticker for ever, at 120 points a second.
lamina set ticker string="$news"
width=$(lamina get ticker bounds.size.width)
width=${width%.*}
lamina animate ticker position.x from=1280 to="-$width" duration=$(((1280 + width) / 120)) repeatCount=infinite

slide=0
while true; do
  first=$slide
  for photo in "$folder"/*.{jpg,jpeg,png,webp}; do
    # Two names take turns, so that the daemon never holds more than two photos. A damaged file is skipped.
    new=slide-$((slide % 2)) old=slide-$(((slide + 1) % 2))
    lamina asset "$new" "$photo" >/dev/null || continue
    title=$(basename "${photo%.*}" | tr _- '  ')
    lamina set caption string="${title^}"
    lamina set clock string="$(date +%H:%M)"
    lamina add "$new" --parent photos --wait inset=0 contents="$new" contentsGravity=resizeAspectFill \
      actions='{"onOrderIn": {"keyPath": "opacity", "from": 0, "duration": 0.8}}'
    lamina remove "$old" --if-exists
    lamina animate "$new" transform.scale to=1.08 duration="$seconds" timingFunction=easeInEaseOut updatesModel=true
    slide=$((slide + 1))
    sleep "$seconds"
  done
  if [ "$slide" = "$first" ]; then
    echo "slideshow.sh: $folder has no photo that can be shown" >&2
    exit 1
  fi
done
