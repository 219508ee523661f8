#!/usr/bin/env bash
# Times schnap against the course framework and scikit-learn, which it installs with pip into target/peer.
# Arguments pick comparisons: rand, rdeep, python, round-robin, epoch, logistic, ranking (default: all).
# With SCHNAP_SIMD=avx2, both sides do without AVX-512, as on most laptops.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked
[ -x target/peer/bin/python ] || python3 -m venv target/peer
target/peer/bin/pip install --quiet --disable-pip-version-check schnapsen scikit-learn pandas
if [ "${SCHNAP_SIMD:-}" = avx2 ]; then
    # NumPy's names for the parts of AVX-512 differ between its versions.
    NPY_DISABLE_CPU_FEATURES=$(target/peer/bin/python -c '
from numpy._core._multiarray_umath import __cpu_dispatch__ as names
print(*(name for name in names if "AVX512" in name or name == "X86_V4"))')
    export NPY_DISABLE_CPU_FEATURES OPENBLAS_CORETYPE=Haswell
fi
OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 target/peer/bin/python benches/compare.py target/release/schnap "$@"
