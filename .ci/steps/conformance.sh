#!/usr/bin/env bash
# Runs MCP's official conformance suite against the conformance example. Every scored scenario must pass.
set -euo pipefail
# shellcheck source=tests/tests/clients/setup.sh
source tests/tests/clients/setup.sh
install_node
build_server

log=$(mktemp)
"$MCP_SERVER" serve --http 0 2>"$log" &
server=$!
trap 'kill "$server"; rm "$log"' EXIT
until url=$(grep -o 'http://.*/mcp' "$log"); do
    kill -0 "$server"
    sleep 0.1
done

# The suite exits 0 when nothing fails, so the count also shows that nothing was left out.
expect() {
    local revision=$1 scored=$2 report="target/ci/conformance-$1.log" passed
    if ! conformance server --url "$url" --requirements "$revision" >"$report" 2>&1; then
        sed -n '/=== SUMMARY ===/,$p' "$report"
        return 1
    fi
    passed=$(awk '/=== SUMMARY ===/ { summary = 1 } /^Not scored/ { summary = 0; unscored = 1 }
        summary && /^✓/ { passed++ } unscored && /✓/ { passed-- } END { print passed }' "$report")
    echo "$revision: $passed of $scored scored scenarios pass"
    [ "$passed" = "$scored" ]
}
expect 2025-11-25 30
expect 2026-07-28 37
