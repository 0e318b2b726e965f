#!/usr/bin/env bash
# Builds a Debian 13 root with GNOME 48 and the locked Python packages. Whatever is up to date is left alone.
set -euo pipefail
source "$(dirname "$0")/../../installer/linux/setup.sh"
cache=${HANDRAIL_WAYLAND_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/handrail-wayland}
((EUID == 0)) || { echo "GNOME runs in a chroot, so run this as root." >&2; exit 1; }

PYTHON_VERSION=3.13
ROOT_PACKAGES=(
  gnome-shell gnome-control-center gnome-settings-daemon gnome-text-editor gnome-console nautilus xwayland
  ibus ibus-gtk4 ibus-hangul firefox-esr chromium kwin-wayland xdg-desktop-portal-kde qt6-wayland kglobalacceld
  pipewire wireplumber dbus at-spi2-core dconf-service xdg-desktop-portal xdg-desktop-portal-{gnome,gtk}
  libgl1-mesa-dri libegl-mesa0 libglib2.0-bin libwayland-{cursor0,egl1} libxcb-{image0,render-util0,xkb1}
  python3-venv iproute2 tesseract-ocr wl-clipboard mousepad libreoffice-calc libreoffice-gtk3
  "${APP_NEEDS[@]##*:}" "${VIRTUAL_DESKTOP_NEEDS[@]##*:}"
)

in_root() { DEBIAN_FRONTEND=noninteractive timeout 900 unshare --mount chroot "$cache/root" "$@"; }

build_root() {
  [[ -e $cache/root/etc/debian_version ]] || {
    rm -rf "$cache/root.new"
    timeout 900 unshare --mount debootstrap --variant=minbase trixie "$cache/root.new"
    mv "$cache/root.new" "$cache/root"
  }
  in_root apt-get -qq update
  in_root apt-get -qq install --no-install-recommends "${ROOT_PACKAGES[@]}"
  in_root id person || in_root useradd person
}

build_packages() {
  local site=/venv/lib/python$PYTHON_VERSION/site-packages
  local into=(--target "$cache/root$site" --python-version "$PYTHON_VERSION" --no-config)
  in_root /usr/bin/python3 -m venv --without-pip /venv
  timeout 900 uv pip sync "${into[@]}" - <<<"$requirements"
  # Copied, since a hard link would carry the next line's change into uv's cache.
  timeout 300 uv pip install "${into[@]}" --link-mode copy --no-deps --editable "$root"
  # inside.sh mounts whichever checkout it belongs to there.
  printf '%s\n' /project/src /project | tee "$cache/root$site"/*handrail*.pth
  printf '%s\n' '#!/venv/bin/python' 'from app.cli.main import main' 'raise SystemExit(main())' >"$cache/root/venv/bin/handrail"
  chmod +x "$cache/root/venv/bin/handrail"
  # Some packages ship templates that are not Python.
  in_root /venv/bin/python -m compileall -qq "$site" || true
}

# Runs a step unless it has succeeded with the same inputs.
step() {
  local name=$1 inputs=$2
  [[ -e $cache/$name.done && $(<"$cache/$name.done") == "$inputs" ]] && return
  echo "Setting up GNOME: $name (log in $cache/$name.log)" >&2
  trap "tail '$cache/$name.log' >&2" EXIT
  "build_$name" &>"$cache/$name.log" 9>&-
  trap - EXIT
  echo "$inputs" >"$cache/$name.done"
}

require debootstrap:debootstrap
PATH=$PATH:$root/.tools/bin
command -v uv >/dev/null || sync_python_packages
requirements=$(uv export --quiet --frozen --project "$root" --no-emit-project --no-header --no-hashes)

mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9
step root "${ROOT_PACKAGES[*]}"
step packages "$(sha256sum - "$root/pyproject.toml" <<<"$requirements" | cut -d' ' -f1)"
