# Sourced by the scripts in this folder.

source "$(dirname "${BASH_SOURCE[0]}")/../../installer/linux/setup.sh"

PYTHON_VERSION=3.12
cache=${HANDRAIL_WINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/handrail-wine}
python=$cache/python

((EUID == 0)) || { echo "Wine runs in a chroot, so run this as root." >&2; exit 1; }

# in_root PREFIX SECONDS COMMAND...
# The namespaces end with the command, and with them every mount and every process that Wine has left behind.
# The environment is built from nothing, so that no key of the caller's reaches a test.
in_root() {
  local prefix=$1 seconds=$2
  shift 2
  # Nearly every Windows call is a round trip to Wine's server, which is three times as fast within one core.
  local core=$(cut -d' ' -f39 /proc/self/stat)
  timeout --kill-after=5 "$seconds" taskset --cpu-list "$core" unshare --mount --pid --fork --kill-child bash -ec '
    cd "$1"
    mkdir -p project python prefix
    mount -t proc proc proc
    mount --rbind /dev dev
    mount -t tmpfs tmpfs tmp
    mount -t tmpfs tmpfs run
    [[ ! -d /tmp/.X11-unix ]] || mount --mkdir --bind /tmp/.X11-unix tmp/.X11-unix
    mount --bind "$2" project
    mount --bind "$3" python
    mount --bind "$4" prefix
    shift 4
    chroot . env --ignore-environment --chdir=/project "$@"
  ' - "$cache/root" "$root" "$python" "$prefix" \
    PATH=/usr/bin:/usr/lib/wine HOME=/tmp LANG=C.UTF-8 CI=1 DISPLAY="${wine_display:-}" X_SERVER="${wine_display:-}" \
    WINEPREFIX=/prefix WINEDEBUG="${WINEDEBUG:--all}" WINEPATH='C:\python;C:\python\Library\bin' \
    WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe,winemenubuilder.exe=d' "$@"
}
