#!/usr/bin/env bash
# Runs the tests that are marked `endurance`. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/../setup.sh"

exec pytest -m endurance --numprocesses 2 "$@"
