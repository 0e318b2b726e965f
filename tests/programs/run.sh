#!/usr/bin/env bash
# Runs the tests that are marked `programs`. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/../setup.sh"

require chromium:chromium firefox-esr:firefox-esr thunar:thunar xfce4-terminal:xfce4-terminal \
  localc:libreoffice-calc lowriter:libreoffice-writer /usr/lib/libreoffice/program/libvclplug_gtk3lo.so:libreoffice-gtk3 \
  ibus:ibus /usr/share/ibus/component/hangul.xml:ibus-hangul Xwayland:xwayland weston:weston \
  gnome-text-editor:gnome-text-editor /usr/share/doc/ibus-gtk3:ibus-gtk3
# The tests of a class or module share a program, so they stay with one worker.
exec pytest -m programs --numprocesses 2 --dist loadscope "$@"
