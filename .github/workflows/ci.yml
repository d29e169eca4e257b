name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The steps name Debian's packages.
    container: node:26-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$PWD"
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      - run: .ci/run lint typecheck test slow samples examples package typedoc api demo playwright-test command vision desktop osworld

  macos:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: npm ci
      - run: npx vitest run test/desktop
      - run: npm run check:desktop
