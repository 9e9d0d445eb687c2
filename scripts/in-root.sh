#!/bin/bash
# Runs a command with the /usr and /etc of a folder from debian-root.sh, and with no privileges or environment.
# Usage: in-root.sh FOLDER [BUBBLEWRAP OPTION...] COMMAND...
set -euo pipefail

exec bwrap --ro-bind "$1/usr" /usr --ro-bind "$1/etc" /etc \
  --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 --dev /dev --proc /proc --tmpfs /tmp \
  --die-with-parent --clearenv --setenv PATH /usr/bin "${@:2}"
