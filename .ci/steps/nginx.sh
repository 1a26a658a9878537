#!/usr/bin/env bash
# Puts two sessionless replicas behind nginx, and stops one under load.
set -euo pipefail
# shellcheck source=tests/tests/clients/setup.sh
source tests/tests/clients/setup.sh
export PATH="$PATH:/usr/sbin"
.ci/install nginx
build_server

cd "$clients"
python3 -B -m unittest test_replicas
