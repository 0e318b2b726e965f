#!/usr/bin/env bash
# Runs the tests that are marked `long`. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/../setup.sh"

exec pytest -m long --numprocesses 3 --dist worksteal "$@"
