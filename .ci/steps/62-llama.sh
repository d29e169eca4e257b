# apt: chromium python3-venv
# local() against a real server. llama.cpp comes from conda-forge, through micromamba.
npm run test:llama
