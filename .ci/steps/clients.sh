#!/usr/bin/env bash
# Runs the official Python and TypeScript clients against the conformance example, and holds its messages to each
# revision's JSON Schema. It also checks those tests' own source, since that takes the clients' packages.
set -euo pipefail
# shellcheck source=tests/tests/clients/setup.sh
source tests/tests/clients/setup.sh
install_node
install_python
build_server
MCP_SCHEMAS=$(realpath "${SHARED:-../shared}/mcp/schema")
export MCP_SCHEMAS

# Node looks for packages beside the file that imports them.
cp "$clients/sdk.test.ts" "$tools"
(
    cd "$tools"
    tsc --noEmit --strict --skipLibCheck --module nodenext --types node sdk.test.ts
    oxlint --deny-warnings sdk.test.ts
    node --test sdk.test.ts
)

cd "$clients"
ruff check --no-cache .
ruff format --no-cache --check .
mypy --strict --cache-dir "$tools/mypy" .
python -m unittest test_python_sdk test_schemas test_command_line
