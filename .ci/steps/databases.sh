#!/usr/bin/env bash
# tablepro-mcp on real PostgreSQL and MariaDB servers, and through the official Python client.
# The tests start and stop their own servers.
set -euo pipefail

.ci/install postgresql mariadb-server openssl python3-venv

venv=$PWD/target/ci/databases-venv
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check 'mcp==2.4.*'

# With the same packages and features as the main test run, so that nothing is built again.
MCP_PYTHON=$venv/bin/python cargo test --workspace --all-features --test tablepro -- --ignored \
    postgres mysql official_python_client
