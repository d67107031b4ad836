"""Writes rows of each of reasoning-gym's data sets. Usage: gym_rows.py FOLDER ROWS [NAME...]"""

import json
import sys
from importlib import import_module
from pathlib import Path

factory = import_module("reasoning_gym.factory")

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
# A composite is made of the others.
for name in sys.argv[3:] or sorted(set(factory.DATASETS) - {"composite"}):
    file = folder / f"{name}.jsonl"
    if not file.exists():
        rows = factory.create_dataset(name, size=int(sys.argv[2]), seed=1)
        file.write_text("".join(json.dumps({**row, "task": name}, default=str) + "\n" for row in rows))
