name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo baek test
      - run: cargo test --workspace --locked
      - if: matrix.os != 'ubuntu-latest'
        run: rustup target add x86_64-unknown-linux-gnu
      - if: matrix.os != 'ubuntu-latest'
        run: cargo test --locked --package baek --test cli -- --ignored other_systems

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      # The test of a full disk mounts one in a user namespace, which Ubuntu restricts since 24.04.
      - run: sudo sysctl --ignore --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
