#!/usr/bin/env bash
# Runs the shipped studies in full and keeps their outcomes here. Arguments pick studies (default: all).
set -euo pipefail
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- features generations worksheets ladder methods euchre bridge draughts
cargo build --release --locked

for study in "$@"; do
    target/release/schnap run "$study"
    mkdir -p "results/$study"
    cp "results/local/studies/$study"/{summary,timings}.json "results/$study"
    [ "$study" != ladder ] || cp results/local/studies/ladder/plots/ladder-ladder.svg results/ladder/ladder.svg
done
