name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test-and-package:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          cache: npm

      # Ubuntu forbids the user namespaces that Chromium's sandbox needs.
      - if: runner.os == 'Linux'
        run: |
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          sudo apt-get update && sudo apt-get install -y xvfb

      # package-lock.json pins Electron.
      - run: npm ci
      - run: npm run lint && npm run typecheck
      - run: npm test

      - if: ${{ !cancelled() }}
        run: npm run package
        env:
          CSC_IDENTITY_AUTO_DISCOVERY: 'false'
      - if: runner.os == 'Linux'
        run: npm run verify-install
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: viewfinder-${{ runner.os }}
          path: release/viewfinder-*
