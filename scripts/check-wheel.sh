#!/usr/bin/env bash
# Installs the last commit with pip, from a git URL and from the wheel, and uses it as a newcomer would.
# Usage: check-wheel.sh [PYTHON]   (the Python that gets the wheel; by default python3)
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
unset MUSTFAIL_PYTHON PYTHONPATH
# pip keeps the wheel that it builds from a commit, so the engine is built once for both installs.
export PIP_CACHE_DIR=$work/cache PIP_DISABLE_PIP_VERSION_CHECK=1
source="git+file://$root@$(git -C "$root" rev-parse HEAD)"
cd "$work"

cat >snippets.py <<'PY'
import json, sys
from importlib import metadata, resources
from mustfail import Gate, __version__, assert_enforces, audit

sys.path.insert(0, "checks")
from refund_reply import check

assert __version__ == metadata.version("mustfail") == json.load(open(sys.argv[1]))["version"]
assert metadata.requires("mustfail") is None
assert resources.files("mustfail").joinpath("py.typed").is_file()

rows = [{"answer": answer} for answer in ("18", "-4", "2.5")]
report = audit(dataset=rows, gold="answer", verifier=lambda completion, answer: answer in completion)
assert report.result == "fail" and report.findings and "<iframe" in report._repr_html_()

assert_enforces(spec="checks/refund_reply.yaml", verifier=check)

draft, context, sent = "Your refund is on its way. Please quote REF-1A.", {"reference": "REF-1A", "legacy": "REF-2B"}, []
with Gate(spec="checks/refund_reply.yaml", verifier=check) as gate:
    receipt = gate.verify(draft, context)
    assert gate.deliver(draft, context, receipt, sent.append).delivered and sent == [draft]
    assert gate.deliver(f"{draft}!", context, receipt, sent.append).guard == "hash"
PY

# use ENVIRONMENT
use() (
  mkdir "$1/project"
  cd "$1/project"
  ../bin/mustfail run core --seeds 1 --json | ../bin/python -c 'import json, sys; assert json.load(sys.stdin)["total"]["n"]'
  ../bin/mustfail init --python >/dev/null
  ../bin/mustfail audit | tail -n 1
  ../bin/python "$work/snippets.py" "$root/package.json"
)

echo '--- From a git URL'
python3 -m venv from-git
from-git/bin/pip install -q "$source"
use from-git

echo '--- From the wheel, with no index'
from-git/bin/pip wheel -q --wheel-dir wheels "$source"
du -h wheels/mustfail-*-py3-none-any.whl
"${1:-python3}" -m venv from-wheel
from-wheel/bin/pip install -q --no-index wheels/mustfail-*.whl
use from-wheel
echo '--- The wheel works'
