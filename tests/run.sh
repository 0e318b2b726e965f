#!/usr/bin/env bash
# Installs what the checks lack, then runs them all. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/../installer/linux/setup.sh"
cd "$root"

require "${APP_NEEDS[@]}" \
  Xvfb:xvfb openbox:openbox tint2:tint2 dbus-daemon:dbus gnome-keyring-daemon:gnome-keyring i3lock:i3lock \
  xdotool:xdotool xinput:xinput xkbcomp:x11-xkb-utils xrandr:x11-xserver-utils xwininfo:x11-utils xclip:xclip \
  xkbset:xkbset ibus:ibus /usr/share/ibus/component/hangul.xml:ibus-hangul Xwayland:xwayland weston:weston \
  xterm:xterm mousepad:mousepad /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf:fonts-dejavu-core \
  /usr/libexec/at-spi-bus-launcher:at-spi2-core tesseract:tesseract-ocr chromium:chromium firefox-esr:firefox-esr \
  thunar:thunar xfce4-terminal:xfce4-terminal localc:libreoffice-calc lowriter:libreoffice-writer \
  /usr/lib/libreoffice/program/libvclplug_gtk3lo.so:libreoffice-gtk3
sync_python_packages

PATH=$root/.venv/bin:$PATH
uv lock --check --quiet
ruff check
ruff format --check
printf '%s\n' linux win32 darwin | xargs --max-procs 3 -I{} mypy --platform {} --cache-dir .mypy_cache/{}
lint-imports
# In memory: waiting for a busy disk can take longer than the session's watchdog allows.
(($(df --output=avail /dev/shm | tail -1) < 1000000)) || export TMPDIR=/dev/shm
pytest --numprocesses 3 --dist worksteal "$@"
