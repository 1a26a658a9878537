#!/usr/bin/env bash
# The console of tablepro-mcp: its JavaScript linted and type-checked, and its page driven in real Chromium.
# Also the test that removing one of its links or resources does not compile.
set -euo pipefail

.ci/install chromium

# With the same packages and features as the main test run, so that nothing is built again. It leaves the program built.
cargo test --workspace --all-features --test access -- --ignored does_not_compile

export TABLEPRO_MCP=${CARGO_TARGET_DIR:-$PWD/target}/debug/tablepro-mcp
cd tablepro-tools/console
npm ci --no-audit --no-fund
npm run lint
npm test
