# The web tests on Debian's Firefox ESR, through WebDriver BiDi.
set -euo pipefail
# From 1.65, Playwright begins with a command that this Firefox does not have.
npm install --prefix .cache/firefox --ignore-scripts --no-audit --no-fund playwright-core@1.64
(($#)) || set -- test/web/{commits,executor,gestures.slow,windows.slow}.test.ts
# Every run is portable here, and the driver cannot begin a drag of the browser's own.
FIREFOX_PATH=$(command -v firefox-esr) FIREFOX_DRIVER=$PWD/.cache/firefox/node_modules/playwright-core \
  vitest run -t '^(?!.*(portable: false|of its own|drag and drop.*own))' "$@"
