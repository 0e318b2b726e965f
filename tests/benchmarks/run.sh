#!/usr/bin/env bash
# Measures Handrail beside an unsupervised loop. Arguments name the benchmarks to run; without any, all are.
set -euo pipefail
source "$(dirname "$0")/../../installer/linux/setup.sh"
cd "$root"

require "${APP_NEEDS[@]}" "${VIRTUAL_DESKTOP_NEEDS[@]}" tint2:tint2 xdotool:xdotool xwininfo:x11-utils \
  firefox-esr:firefox-esr thunar:thunar wmctrl:wmctrl localc:libreoffice-calc \
  /usr/lib/libreoffice/program/libvclplug_gtk3lo.so:libreoffice-gtk3
sync_python_packages
# Apart from Handrail's, since pyautogui overwrites python-xlib.
if [[ ! -x .tools/baseline/bin/python ]]; then
  uv venv --quiet --python "$venv/bin/python" .tools/baseline
  uv pip install --quiet --python .tools/baseline pyautogui mss pillow
fi
exec "$venv/bin/python" -m tests.benchmarks "$@"
