#!/bin/bash
# Copies the built programs and their files under $DESTDIR$PREFIX. An existing configuration is kept.
# Usage: install.sh [lamina|lamina-player], which limits it to the files of that package.
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022

root=$DESTDIR$PREFIX
programs=${PROGRAMS:-.build/release}
config=$DESTDIR$SYSCONFDIR/lamina

if [ ! -x "$programs/laminad" ]; then
  echo "install: nothing is built yet; run 'make build' first" >&2
  exit 1
fi

# Writes a text file with the package's paths changed to this installation's.
install_text() {
  mkdir -p "$(dirname "$2")"
  sed -E "s#/usr/(bin|share|share/doc)/lamina#$PREFIX/\1/lamina#g; s#/etc/lamina#$SYSCONFDIR/lamina#g" "$1" >"$2"
}

install_folder() {
  mkdir -p "$2"
  tar -c -C "$1" --exclude man --exclude .build --exclude __pycache__ . |
    tar -x -C "$2" --no-same-owner --no-same-permissions
}

install_lamina() {
  install -D -t "$root/bin" "$programs/laminad" "$programs/laminactl"
  install_text systemd/lamina.service "$root/lib/systemd/system/lamina.service"
  install_text systemd/lamina.socket "$root/lib/systemd/system/lamina.socket"
  install_text systemd/lamina.sysusers "$root/lib/sysusers.d/lamina.conf"
  install_text systemd/lamina-bridge.service "$root/lib/systemd/system/lamina-bridge.service"
  install_text systemd/lamina-bridge.sysusers "$root/lib/sysusers.d/lamina-bridge.conf"
  for rules in systemd/*.rules; do
    install_text "$rules" "$root/lib/udev/rules.d/${rules##*/}"
  done
  for file in lamina.conf bridge.json; do
    [ -e "$config/$file" ] || install_text "config/$file" "$config/$file"
  done
  install_text config/laminactl.bash "$root/share/bash-completion/completions/laminactl"
  install -D -m 644 -t "$root/share/lamina" config/*.schema.json
  install_folder config/scenes "$root/share/lamina/scenes"
  install_folder docs "$root/share/doc/lamina/docs"
  install_text README.md "$root/share/doc/lamina/README.md"
  install_text LICENSE "$root/share/doc/lamina/copyright"
  for page in docs/man/*.[1-8]; do
    install_text "$page" "$root/share/man/man${page##*.}/${page##*/}"
  done
}

install_player() {
  install -D -t "$root/bin" "$programs/lamina-player"
  install_text systemd/lamina-player@.service "$root/lib/systemd/system/lamina-player@.service"
  install_text systemd/lamina-player.socket "$root/lib/systemd/system/lamina-player.socket"
  install_text LICENSE "$root/share/doc/lamina-player/copyright"
}

[ "${1:-}" = lamina-player ] || install_lamina
[ "${1:-}" = lamina ] || install_player

[ -n "$DESTDIR" ] || cat <<END
Lamina is installed. To give it the screen, now and at every boot:
  systemd-sysusers && udevadm control --reload && udevadm trigger --action=add -s tty -s backlight
  systemctl daemon-reload && systemctl enable --now lamina
END
