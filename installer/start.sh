#!/usr/bin/env bash
# Installs what Handrail lacks, then starts it. Arguments go to `handrail`.
set -euo pipefail
source "$(dirname "$(readlink -f "$0")")/linux/setup.sh"

needs=("${APP_NEEDS[@]}")
[[ " $* " =~ \ --desktop[\ =]virtual\  ]] && needs+=("${VIRTUAL_DESKTOP_NEEDS[@]}")
require "${needs[@]}"
sync_python_packages --no-dev --inexact
exec "$root/.venv/bin/handrail" "$@"
