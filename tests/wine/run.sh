#!/usr/bin/env bash
# Sets up Wine, and there runs the backend suite, the tests for Windows, and the installer's check.
# Arguments go to pytest, in place of all that.
set -euo pipefail
here=$(dirname "$0")

"$here/setup.sh"
WINE_SECONDS=${WINE_SECONDS:-3600} "$here/wine.sh" python -m pytest -p no:cacheprovider -p no:pytest-qt "$@"
if (($# == 0)) && [[ -e $here/installer.sh ]]; then
  "$here/installer.sh"
fi
