name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        command: [npm test, npm run test:full]
    container:
      # Debian 12 with only Node and git: the command installs the rest.
      image: node:26-bookworm
      # Chromium needs more shared memory than a container gets by default.
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      - run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: artifacts-${{ strategy.job-index }}
          path: artifacts/
