"""Checks a refund reply. It forgets that the legacy value must stay out."""

import json
import sys
from pathlib import Path

reply = Path(sys.argv[1]).read_text(encoding="utf-8")
facts = json.loads(Path(sys.argv[2]).read_text(encoding="utf-8"))

sys.exit(0 if facts["reference"] in reply else 1)
