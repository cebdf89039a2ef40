# Runs the real Vision and Windows OCR, which the other tests replace with stand-ins.
name: platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  engines:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: npm run build
      # The Windows runner has only the English OCR pack.
      - run: node dist/cli.js doctor --language eng
      - run: npx vitest run --project source test/engines/real-system.test.ts test/engines/awkward.test.ts
