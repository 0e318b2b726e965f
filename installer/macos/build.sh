#!/usr/bin/env bash
# Builds dist/Handrail-VERSION-ARCH.dmg, with Handrail.app in it, for the kind of processor that it runs on.
# HANDRAIL_SIGN_IDENTITY signs it, and HANDRAIL_NOTARY_PROFILE has it notarised too. See docs/macos.md.
set -euo pipefail

fail() {
  echo "$1" >&2
  exit 1
}

root=$(cd "$(dirname "$0")/../.." && pwd)
work=$root/build/macos
app=$work/dist/Handrail.app
identity=${HANDRAIL_SIGN_IDENTITY:-}
profile=${HANDRAIL_NOTARY_PROFILE:-}
PATH=$PATH:$root/.tools/bin

[[ $(uname) == Darwin ]] || fail "The Mac app can only be built on a Mac."
[[ -z $profile || -n $identity ]] || fail "Only a signed app can be notarised. Set HANDRAIL_SIGN_IDENTITY too."
command -v uv >/dev/null || python3 -m pip install --quiet --upgrade --target "$root/.tools" uv

# An environment of its own keeps the test tools out of the bundle.
UV_PROJECT_ENVIRONMENT=$work/venv uv sync --quiet --frozen --project "$root" --no-dev --group build
version=$("$work/venv/bin/python" -c 'from importlib.metadata import version; print(version("handrail"))')
image=$root/dist/Handrail-$version-$(uname -m).dmg

rm -rf "$work/dist" "$work/volume"
"$work/venv/bin/pyinstaller" --noconfirm --log-level WARN --workpath "$work/work" --distpath "$work/dist" \
  "$root/installer/handrail.spec"
# PyInstaller only warns when it could not sign.
codesign --verify --deep --strict "$app"
"$app/Contents/MacOS/handrail" --help >/dev/null

mkdir -p "$work/volume" "$root/dist"
ditto "$app" "$work/volume/Handrail.app"
ln -s /Applications "$work/volume/Applications"
hdiutil create -ov -volname Handrail -srcfolder "$work/volume" -fs HFS+ -format UDZO "$image" >&2

if [[ -n $identity ]]; then
  codesign --sign "$identity" --timestamp "$image"
fi
if [[ -n $profile ]]; then
  xcrun notarytool submit "$image" --keychain-profile "$profile" --wait >&2
  xcrun stapler staple "$image" >&2 # fails unless Apple accepted it
fi
echo "$image"
