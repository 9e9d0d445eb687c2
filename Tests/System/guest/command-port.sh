#!/bin/bash
# Runs the commands that the host sends, one a line in base64, and answers each with its status and its output.
exec 3<>/dev/vport0p1
while read -r -u 3 command; do
  bash -e -c "$(base64 -d <<<"$command")" </dev/null >/run/command-output 2>&1 3>&-
  echo "$? $(base64 -w 0 /run/command-output)" >&3
done
