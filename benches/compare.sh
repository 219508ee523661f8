#!/usr/bin/env bash
# Times schnap against the course framework and scikit-learn, which it installs with pip into target/peer.
# Arguments pick comparisons: rand, rdeep, python, epoch, ranking (default: all).
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked
[ -x target/peer/bin/python ] || python3 -m venv target/peer
target/peer/bin/pip install --quiet --disable-pip-version-check schnapsen scikit-learn pandas
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 target/peer/bin/python benches/compare.py target/release/schnap "$@"
