#!/usr/bin/env bash
# Runs a Windows command under Wine, on a screen of its own, after setup.sh:
#
#   tests/wine/wine.sh python -m pytest tests/safety/desktop/test_backend.py
#
# It starts in the checkout, which is Z:\project. C: is new each time, and all that it started ends with it.
#   WINE_SECONDS  the time-out (600)
#   WINE_PREFIX   a folder in which to keep C: and the registry from one command to the next
set -euo pipefail
source "$(dirname "$0")/common.sh"
[[ -e $cache/prefix.done ]] || { echo "Run tests/wine/setup.sh first." >&2; exit 1; }

scratch=$(mktemp -d "$cache/run.XXXXXX")
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$scratch"' EXIT

prefix=${WINE_PREFIX:-$scratch/prefix}
if [[ ! -e $prefix/system.reg ]]; then
  mkdir -p "$prefix"
  # Links spare copying the system's files. The registry is written in place, so it needs a real copy.
  cp -al "$cache/prefix/." "$prefix" 2>/dev/null || cp -a --remove-destination "$cache/prefix/." "$prefix"
  cp --remove-destination "$cache"/prefix/*.reg "$prefix"
fi

mkfifo "$scratch/display" "$scratch/managed"
Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3>"$scratch/display" &>/dev/null &
wine_display=:$(timeout 30 head -1 "$scratch/display")
DISPLAY=$wine_display HOME=$scratch openbox --startup "sh -c 'echo >\"$scratch/managed\"'" &>/dev/null &
timeout 30 head -1 "$scratch/managed" >/dev/null

# Windows programs need pipes for standard handles: Wine gives them no usable one for a file or a terminal.
# Stopping the server saves the registry.
in_root "$prefix" "${WINE_SECONDS:-600}" bash -c '
  : | wine "$@" > >(cat) 2> >(cat >&2)
  status=$?
  wineserver --kill
  wait
  exit $status
' - "$@"
