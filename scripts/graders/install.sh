#!/usr/bin/env bash
# Makes Python environments with published graders in them. Usage: install.sh FOLDER [all]
# FOLDER/current is enough for the tests. "all" adds what the sweep needs, and FOLDER/old with an earlier Inspect.
set -euo pipefail
here=$(dirname "$0")
install() { "$1/bin/python" -m pip install -q --disable-pip-version-check --no-compile "${@:2}"; }

python3 -m venv "$1/current"
install "$1/current" -r "$here/requirements.txt"
install "$1/current" --no-deps -r "$here/requirements-no-deps.txt"
if [[ ${2:-} == all ]]; then
  install "$1/current" autoevals==0.4.1
  install "$1/current" --no-deps verifiers==0.1.14 falsepass==0.11.0
  python3 -m venv "$1/old"
  install "$1/old" inspect-ai==0.3.220
fi
