# The editors are too large for every checkout, so they are installed when they are wanted.
set -euo pipefail
npm install --prefix .cache/editors --ignore-scripts --no-audit --no-fund \
  codemirror5@npm:codemirror@5 codemirror@6 ace-builds@1 monaco-editor@0 quill@2 flatpickr@4 tom-select@2
vitest run -c test/web/vitest.config.ts "$@"
