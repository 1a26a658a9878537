#!/usr/bin/env bash
# tablepro-mcp on real PostgreSQL and MariaDB servers, and through the official Python client.
# The tests start and stop their own servers.
set -euo pipefail

packages=(postgresql mariadb-server openssl python3-venv)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    as_root=()
    if [ "$(id -u)" != 0 ]; then as_root=(sudo); fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}"
fi

venv=$PWD/target/ci/databases-venv
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check 'mcp==2.4.*'

# With the same packages and features as the main test run, so that nothing is built again.
MCP_PYTHON=$venv/bin/python cargo test --workspace --all-features --test tablepro -- --ignored \
    postgres mysql official_python_client
