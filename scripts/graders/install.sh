#!/usr/bin/env bash
# Makes Python environments with published graders in them. Usage: install.sh FOLDER [all]
# FOLDER/current, and FOLDER/v1 with verifiers 0.4, are enough for the tests. "all" adds what the sweep needs, and
# FOLDER/old with an earlier Inspect.
set -euo pipefail
here=$(dirname "$0")
install() { "$1/bin/python" -m pip install -q --disable-pip-version-check --no-compile "${@:2}"; }

python3 -m venv "$1/current"
install "$1/current" -r "$here/requirements.txt"
# What verifiers 0.1 and lm-eval need to run a task. It comes second, since it asks for an older fsspec than Inspect does.
install "$1/current" datasets==4.6.1 aiolimiter anthropic jinja2 msgpack 'openai<3' prime-sandboxes prime-tunnel pyzmq setproctitle
install "$1/current" --no-deps -r "$here/requirements-no-deps.txt"
python3 -m venv "$1/v1"
install "$1/v1" -r "$here/requirements-v1.txt"
# Its own requirements include transformers, which scoring does not need.
install "$1/v1" --no-deps verifiers==0.4.0 renderers==0.1.12
if [[ ${2:-} == all ]]; then
  install "$1/current" --no-deps falsepass==0.11.0
  python3 -m venv "$1/old"
  install "$1/old" inspect-ai==0.3.220
fi
