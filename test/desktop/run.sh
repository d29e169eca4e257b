#!/usr/bin/env bash
# Runs the tests that need a desktop, on a display of their own. Arguments go to vitest.
# The Debian packages that they need are listed in .ci/steps/72-desktop.sh.
set -euo pipefail
cd "$(dirname "$0")/../.."

# The guest's input and OSWorld's own package, without the gigabytes that its other tasks need.
venv=$PWD/.cache/osworld-python
if [[ ! -f $venv/ready ]]; then
  python3 -m venv "$venv"
  "$venv/bin/pip" install --quiet python-xlib requests
  "$venv/bin/pip" install --quiet --no-deps pyautogui==0.9.54 desktop-env==1.0.2
  touch "$venv/ready"
fi

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
GUEST_PYTHON=$venv/bin/python HOME=$home XDG_CONFIG_HOME=$home/.config LANG=C.UTF-8 GSETTINGS_BACKEND=memory GIO_USE_VFS=local \
  xvfb-run -a -s "-screen 0 1280x800x24 -noreset" dbus-run-session -- bash -c '
    openbox 2>/dev/null &
    until xprop -root _NET_SUPPORTING_WM_CHECK | grep -q "window id"; do kill -0 $! || exit; sleep 0.1; done
    node_modules/.bin/vitest run --config test/desktop/vitest.config.ts "$@"' tests "$@"
