#!/bin/bash
# Checks every Swift, shell and Python file of the project, and the imports between modules.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { find . -name .build -prune -o -name .git -prune -o -type f \( "$@" \) -print0; }

scripts/check_imports.py
scripts/wayland/generate.sh --check
files -name '*.swift' | xargs -0 swift format lint --strict --parallel
files -name '*.sh' -o -name '*.bash' -o -path './.ci/*' -o -path './scripts/debian/*/p*' | xargs -0 shellcheck
.build/venv/bin/ruff check --quiet .
.build/venv/bin/ruff format --quiet --diff .
files -name '*.py' ! -name 'test_*' ! -name conftest.py | xargs -0 /usr/bin/python3 -m mypy
