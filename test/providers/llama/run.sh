#!/usr/bin/env bash
# `local()` against a real llama.cpp server. It needs micromamba and Python, and keeps what it downloads in .cache/llama.
set -euo pipefail
here=test/providers/llama
cache=${LLAMA_CACHE_DIR:-$PWD/.cache/llama}

[[ -x $cache/env/bin/llama-server ]] || micromamba create -y -q -p "$cache/env" -c conda-forge 'llama.cpp=*=cpu*'
if [[ ! -f $cache/model.gguf ]]; then
  python3 -m venv "$cache/venv"
  "$cache/venv/bin/pip" install -q gguf huggingface_hub safetensors
  "$cache/venv/bin/python" $here/fetch-model.py "$cache/partial.gguf"
  mv "$cache/partial.gguf" "$cache/model.gguf"
fi
npx tsx $here/check.ts "$cache/env/bin/llama-server" "$cache/model.gguf"
