#!/usr/bin/env bash
# Scores `tablepro-contract diff` on the labelled cases and on real servers' releases, and checks that a snapshot of
# tablepro-mcp is compatible with its own lock.
set -euo pipefail

cargo build --quiet --workspace --all-features --bins
binaries=${CARGO_TARGET_DIR:-target}/debug
labelled=${SHARED:-../shared}/compat

python3 "$labelled/score.py" "$labelled/cases.jsonl" -- "$binaries/tablepro-contract" diff
python3 "$labelled/score.py" "$labelled/histories" -- "$binaries/tablepro-contract" diff --format json

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
TABLEPRO_HOME=$home "$binaries/tablepro-contract" snapshot -- "$binaries/tablepro-mcp" |
    "$binaries/tablepro-contract" diff tablepro-tools/tablepro.lock -
