name: evidence

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        options: ['', --compositor]
    container:
      image: node:26-bookworm
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      # In a container the checkout belongs to another user, and git would not name its commit.
      - run: git config --global --add safe.directory "$PWD"
      - run: node scripts/set-up.js test
      - run: node dist/src/cli/main.js verify --require-electron --commit "$GITHUB_SHA" ${{ matrix.options }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: verify-${{ strategy.job-index }}
          path: artifacts/run-*

  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    container:
      image: node:26-bookworm
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
      - run: node scripts/set-up.js full
      - run: npx playwright test tests/cells/matrix.spec.ts --reporter=list,blob --shard=${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: blob-${{ matrix.shard }}
          path: blob-report

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container: node:26-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: npm ci && apt-get update && apt-get install --yes --no-install-recommends ffmpeg
      - uses: actions/download-artifact@v4
        with:
          pattern: blob-*
          path: blobs
          merge-multiple: true
      - run: npx playwright merge-reports --reporter=./dist/reporters/evidence.js blobs
      - run: node dist/src/cli/main.js check artifacts/run-*
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: matrix
          path: artifacts/run-*
