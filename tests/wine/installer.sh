#!/usr/bin/env bash
# Builds the Windows installer with Wine's help, then installs, uses, upgrades and uninstalls it there. After setup.sh.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
source "$here/common.sh"

require makensis:nsis
[[ -x $venv/bin/python ]] || sync_python_packages
# Never a prefix that is kept: the checks change its PATH and delete its logs.
unset WINE_PREFIX

WINE_SECONDS=1500 "$here/wine.sh" python installer/windows/build.py bundle
# NSIS for Windows is a 32-bit program, which this Wine cannot run.
installer=$(timeout 900 "$venv/bin/python" "$root/installer/windows/build.py" pack | tail -1)
WINE_SECONDS=1500 "$here/wine.sh" python tests/wine/check_installer.py "dist/${installer##*/}"
