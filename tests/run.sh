#!/usr/bin/env bash
# Installs what the checks lack, then runs them all. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/setup.sh"

uv lock --check --quiet
ruff check
ruff format --check
lint-imports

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

status=0
# More workers than cores, since a test on a desktop mostly waits out Handrail's own pauses.
pytest -m "not programs and not long" --numprocesses 4 --dist worksteal "$@" || status=$?
wait $type_check || status=1
cat "$type_report"
exit $status
