#!/usr/bin/env bash
# The release stories that need git, and the contract and reference of tablepro-mcp.
set -euo pipefail

cargo test --workspace --all-features --test stories -- --ignored against

tablepro_mcp=${CARGO_TARGET_DIR:-target}/debug/tablepro-mcp
"$tablepro_mcp" contract check --against "${CONTRACT_BASE:-HEAD~1}"
"$tablepro_mcp" docs --out docs/tablepro-mcp --check
