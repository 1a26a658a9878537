#!/usr/bin/env bash
# Each feature builds alone, and the crates work outside the checkout: from their packages, and from a git URL.
set -euo pipefail

for feature in "" $(cargo metadata --no-deps --format-version 1 | python3 -c '
import json, sys
print(*next(p for p in json.load(sys.stdin)["packages"] if p["name"] == "tablepro-runtime")["features"])'); do
    cargo clippy --quiet -p tablepro-runtime --no-default-features --features "$feature" -- -D warnings
done
for feature in "" report; do
    cargo clippy --quiet -p tablepro-contract --no-default-features --features "$feature" -- -D warnings
done

checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# A used target folder would verify each crate against stale packages of the others.
export CARGO_TARGET_DIR=$scratch/target
cargo package --quiet --workspace --exclude tablepro-tests --allow-dirty

cd "$scratch"
patches=()
for crate in tablepro-contract tablepro-macros tablepro-runtime tablepro-tools; do
    mkdir "$crate"
    tar -xzf target/package/"$crate"-*.crate -C "$crate" --strip-components 1
    if [ "$crate" != tablepro-tools ]; then patches+=(--config "patch.crates-io.$crate.path='$scratch/$crate'"); fi
done

# serves NAME DEPENDENCY [CARGO ARGUMENTS]: the tutorial's server builds in a new crate, and answers on stdio.
serves() {
    cargo new --quiet --vcs none "$1"
    printf 'tablepro-runtime = %s\nschemars = "1"\nserde = { version = "1", features = ["derive"] }\n' "$2" >>"$1/Cargo.toml"
    printf '[profile.dev]\ndebug = false\n' >>"$1/Cargo.toml"
    touch "$1/tablepro.lock"
    sed -n '/^...rust,/,/^...$/p' "$checkout/docs/tutorial.md" | sed '1d;$d' >"$1/src/main.rs"
    printf '%s\n' \
        '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"ci","version":"1"}}}' \
        '{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"count","arguments":{"text":"a b"}}}' |
        cargo run --quiet --manifest-path "$1/Cargo.toml" "${@:3}" | grep -F '"structuredContent":{"words":2,"lines":1}'
}

# works ROOT: the two installed programs do their jobs.
works() {
    python3 -c 'import sqlite3; sqlite3.connect("shop.db").execute("CREATE TABLE IF NOT EXISTS orders (id)")'
    export TABLEPRO_HOME=$scratch/home
    "$1/bin/tablepro-mcp" call list_connections --connect shop.db | grep -F '"SQLite"'
    "$1/bin/tablepro-contract" snapshot -- "$1/bin/tablepro-mcp" serve >catalog.json
    "$1/bin/tablepro-contract" diff catalog.json catalog.json
    grep -qF execute_query catalog.json
}

serves from_packages '"0.1"' "${patches[@]}"
cargo install --quiet --debug --root packaged --path tablepro-contract
cargo install --quiet --debug --root packaged --path tablepro-tools "${patches[@]}"
works packaged

serves from_git "{ git = \"file://$checkout\", rev = \"$(git -C "$checkout" rev-parse HEAD)\" }"
cargo install --quiet --debug --root cloned --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)" \
    tablepro-contract tablepro-tools
works cloned
