#!/bin/bash
# Checks every Swift, shell and Python file of the project, the JavaScript client, and the imports between modules.
set -euo pipefail
cd "$(dirname "$0")/.."

files() { find . -name .build -prune -o -path ./build -prune -o -name .git -prune -o -type f \( "$@" \) -print0; }

scripts/check_imports.py
scripts/wayland/generate.sh --check
files -name '*.swift' | xargs -0 swift format lint --strict --parallel
files -name '*.sh' -o -name '*.bash' -o -path './.ci/*' -o -path './scripts/debian/*/p*' | xargs -0 shellcheck
.build/venv/bin/ruff check --quiet .
.build/venv/bin/ruff format --quiet --diff .
# The package and docs/examples/lamina.py have the same name, so mypy cannot take them together.
files -name '*.py' ! -name 'test_*' ! -name conftest.py ! -path './Sources/Python/*' | xargs -0 /usr/bin/python3 -m mypy
/usr/bin/python3 -m mypy Sources/Python/lamina
tsc --project Tests/JavaScript
