"""Builds the engine and puts it in the wheel, as npm would install it. The checkout is only read."""

from __future__ import annotations

import json
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCES = ["cells", "frameworks", "harness", "ledger", "recorder", "schemas", "scripts"]
# Of the development dependencies, which include every agent framework, the build needs only these.
BUILD_TOOLS = ["@types/node", "esbuild", "typescript"]
# The build joins these into its own files.
INLINED = [
    "@eslint-community/regexpp",
    "@uwdata/flechette",
    "csv-parse",
    "diff",
    "eventsource-parser",
    "hyparquet",
    "hyparquet-compressors",
    "postal-mime",
    "randexp",
    "smol-toml",
    "string-width",
]
NEVER_RUN = re.compile(r"\.(map|[cm]?ts)$")


class EngineHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._temporary = TemporaryDirectory(prefix="mustfail-build-")
        if version == "editable":
            # The package then runs the checkout's own build.
            return
        folder = Path(self._temporary.name).resolve() / "engine"
        for name in SOURCES:
            shutil.copytree(Path(self.root, name), folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        for file in [*Path(self.root).glob("*.json"), Path(self.root, "LICENSE")]:
            shutil.copy(file, folder)
        for file in build_engine(folder):
            build_data["force_include"][str(file)] = f"mustfail/engine/{file.relative_to(folder).as_posix()}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._temporary.cleanup()


def build_engine(folder: Path) -> list[Path]:
    """Gives the files of the npm package, and those of its dependencies at the versions in the lock file."""
    manifest = folder / "package.json"
    original = manifest.read_bytes()
    package = json.loads(original)
    tools = {name: package["devDependencies"][name] for name in (*BUILD_TOOLS, *INLINED)}
    kept = {
        name: package[name]
        for name in ("name", "version", "type", "exports", "files", "dependencies", "peerDependencies")
    }
    manifest.write_text(json.dumps({**kept, "devDependencies": tools}))
    # A dependency's optional peers would otherwise stay, because the lock file has them.
    quietly = ["--ignore-scripts", "--legacy-peer-deps", "--prefer-offline", "--no-audit", "--no-fund"]
    run(folder, "npm", "install", "--include=dev", *quietly)
    run(folder, "node", "scripts/build.mjs")
    run(folder, "npm", "prune", "--omit=dev", *quietly)
    [packed] = json.loads(run(folder, "npm", "pack", "--dry-run", "--json"))
    manifest.write_bytes(original)
    dependencies = [
        file
        for file in (folder / "node_modules").glob("[!.]*/**/*")
        if file.is_file() and not file.is_symlink() and not NEVER_RUN.search(file.name)
    ]
    return [*(folder / file["path"] for file in packed["files"]), *dependencies]


def run(folder: Path, program: str, *arguments: str) -> bytes:
    found = shutil.which(program)
    if found is None:
        raise SystemExit(f"Building mustfail needs {program} on the PATH. It comes with Node: https://nodejs.org")
    done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{program} {arguments[0]} failed:\n{(done.stdout + done.stderr).decode(errors='replace')}")
    return done.stdout
