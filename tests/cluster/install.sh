#!/usr/bin/env bash
# Debian's Postgres and Redis, and conda-forge's docker-compose, which needs no engine to read a file.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v redis-server >/dev/null || ! ls /usr/lib/postgresql/*/bin/postgres >/dev/null; then
    apt-get update -qq
    apt-get install -y -qq --no-install-recommends postgresql redis-server >/dev/null
fi
if ! command -v docker-compose >/dev/null && [ ! -x .venv/compose/bin/docker-compose ]; then
    micromamba create --quiet --yes --prefix "$PWD/.venv/compose" --channel conda-forge docker-compose
fi
