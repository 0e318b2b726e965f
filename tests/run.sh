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
  /usr/lib/libreoffice/program/libvclplug_gtk3lo.so:libreoffice-gtk3 gnome-text-editor:gnome-text-editor
sync_python_packages

PATH=$root/.venv/bin:$PATH
uv lock --check --quiet
ruff check
ruff format --check
lint-imports
# Without bytecode, each of pytest's workers compiles the same files again.
unset PYTHONDONTWRITEBYTECODE

check_types() {
  mkdir -p .mypy_cache
  cat pyproject.toml tests/mypy_other_systems.toml >.mypy_cache/other_systems.toml
  local status=0 system config
  for system in linux win32 darwin; do
    [[ $system == linux ]] && config=pyproject.toml || config=.mypy_cache/other_systems.toml
    echo "mypy for $system:"
    nice -n 19 mypy --config-file "$config" --platform "$system" --cache-dir ".mypy_cache/$system" || status=1
  done
  return $status
}

# Beside the tests, which leave the cores idle while they wait.
type_report=$(mktemp)
trap 'rm "$type_report"' EXIT
check_types &>"$type_report" &
type_check=$!

# In memory: waiting for a busy disk can take longer than the session's watchdog allows.
(($(df --output=avail /dev/shm | tail -1) < 1000000)) || export TMPDIR=/dev/shm
status=0
# More workers than cores, since a test on a desktop mostly waits out Handrail's own pauses.
pytest --numprocesses 4 --dist worksteal "$@" || status=$?
wait $type_check || status=1
cat "$type_report"
exit $status
