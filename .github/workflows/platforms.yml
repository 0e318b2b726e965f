# Checked with actionlint. It has never run on GitHub.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

# Each job builds its installer even if its tests failed, so that one run shows both.
jobs:
  linux:
    runs-on: ubuntu-latest
    # The tests name Debian's packages, and a .deb runs only on systems as new as the one that built it.
    container:
      image: debian:12
      options: --init --shm-size 1g
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git python3
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Lint, check types for all three systems, and run the backend suite
        run: tests/run.sh tests/safety/desktop/test_backend.py
      - name: Run the tests in large programs, and the long ones
        if: ${{ !cancelled() }}
        run: tests/run_slow.sh programs long
      - name: Build and install the package
        if: ${{ !cancelled() }}
        run: |
          installer/linux/build.sh
          apt-get install -y --no-install-recommends ./dist/*.deb
          handrail status
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: linux
          path: dist/*.deb
          if-no-files-found: error

  windows:
    runs-on: windows-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.12"
      - run: choco install nsis --no-progress --yes
      - name: Run the backend suite and the tests for Windows
        run: uv run --frozen pytest tests/safety/desktop/test_backend.py tests/windows
      - name: Build the installer
        if: ${{ !cancelled() }}
        shell: cmd
        run: installer\windows\build.cmd
      - name: Install it
        if: ${{ !cancelled() }}
        run: |
          $setup = Start-Process (Get-Item dist\*-setup.exe).FullName /S -Wait -PassThru
          if ($setup.ExitCode) { exit $setup.ExitCode }
          $env:Path = [Environment]::GetEnvironmentVariable("Path", "User")
          handrail status
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: windows
          path: dist/*-setup.exe
          if-no-files-found: error

  macos:
    runs-on: macos-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.12"
      # The runner's process needs Screen Recording, Accessibility and Input Monitoring.
      - name: Run the backend suite
        run: uv run --frozen pytest tests/safety/desktop/test_backend.py
      - name: Build the disk image
        if: ${{ !cancelled() }}
        run: installer/macos/build.sh
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: macos
          path: dist/*.dmg
          if-no-files-found: error
