"""A test with one flaw: in Python, False == 0."""

import json
from pathlib import Path

assert json.loads(Path("out/summary.json").read_text()) == {"late": 0, "orders": 12}
