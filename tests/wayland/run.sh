#!/usr/bin/env bash
# Runs the backend suite and the tests for Wayland on headless GNOME with the real portals, in a Debian 13 root that is
# kept in a cache outside the checkout. Arguments go to pytest. Needs root, for the chroot.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

"$here/setup.sh"
(($#)) || set -- --numprocesses 2 tests/safety/desktop/test_backend.py tests/wayland
exec "$here/inside.sh" python -m pytest -p no:cacheprovider -p no:pytest-qt "$@"
