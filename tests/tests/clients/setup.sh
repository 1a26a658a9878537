#!/usr/bin/env bash
# What the CI steps that use outside clients have in common. Source it from the repository's root.
clients=tests/tests/clients
tools=$PWD/target/ci/clients
mkdir -p "$tools"

# The suite and Node's own running of TypeScript both need a newer Node than Debian has.
install_node() {
    [ -x "$tools/node/bin/node" ] || micromamba create -q -y -p "$tools/node" -c conda-forge nodejs=22
    export PATH="$tools/node/bin:$tools/node_modules/.bin:$PATH"
    if ! cmp -s "$clients/package.json" "$tools/installed.json"; then
        cp "$clients/package.json" "$tools"
        npm install --silent --prefix "$tools"
        cp "$clients/package.json" "$tools/installed.json"
    fi
}

install_python() {
    if ! cmp -s "$clients/requirements.txt" "$tools/installed.txt"; then
        python3 -m venv "$tools/python"
        "$tools/python/bin/pip" install -q -r "$clients/requirements.txt"
        cp "$clients/requirements.txt" "$tools/installed.txt"
    fi
    export PATH="$tools/python/bin:$PATH" PYTHONDONTWRITEBYTECODE=1
}

# With the features of the workspace's own tests, so that what they compiled is used again.
build_server() {
    [ -n "${MCP_SERVER:-}" ] || cargo build -q --workspace --all-features --example conformance
    export MCP_SERVER=${MCP_SERVER:-${CARGO_TARGET_DIR:-$PWD/target}/debug/examples/conformance}
}
