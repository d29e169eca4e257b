# transformers.js is too large for every checkout, so it is installed beside the project's packages when it is wanted.
set -euo pipefail
[[ -d node_modules/@huggingface/transformers ]] && exit
npm install --prefix .cache/transformers --ignore-scripts --no-audit --no-fund @huggingface/transformers@4
ln -sfn ../.cache/transformers/node_modules/@huggingface node_modules/@huggingface
