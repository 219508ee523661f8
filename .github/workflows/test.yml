# Tests on three systems, and keeps a wheel and a binary for each.
name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  lint-and-test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - run: python tests/run.py
      - run: cargo run --locked -- check

  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup default 1.95
      - run: cargo build --release --locked
      - run: pip install maturin==1.16.0
      - run: maturin build --release --out wheels
      - uses: actions/upload-artifact@v4
        with:
          name: schnap-${{ matrix.system }}
          if-no-files-found: error
          path: |
            wheels/*.whl
            target/release/schnap
            target/release/schnap.exe
