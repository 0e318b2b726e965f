# Sourced by the scripts that run tests on X11. Installs what their desktops lack.
source "$(dirname "${BASH_SOURCE[0]}")/../installer/linux/setup.sh"
cd "$root"

require "${APP_NEEDS[@]}" \
  Xvfb:xvfb openbox:openbox tint2:tint2 dbus-daemon:dbus gnome-keyring-daemon:gnome-keyring i3lock:i3lock \
  xdotool:xdotool xinput:xinput xkbcomp:x11-xkb-utils xrandr:x11-xserver-utils xwininfo:x11-utils xclip:xclip \
  xkbset:xkbset xterm:xterm mousepad:mousepad /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf:fonts-dejavu-core \
  /usr/libexec/at-spi-bus-launcher:at-spi2-core tesseract:tesseract-ocr
sync_python_packages

PATH=$root/.venv/bin:$PATH
# Without bytecode, each of pytest's workers compiles the same files again.
unset PYTHONDONTWRITEBYTECODE
# In memory: waiting for a busy disk can take longer than the session's watchdog allows.
(($(df --output=avail /dev/shm | tail -1) < 1000000)) || export TMPDIR=/dev/shm
