#!/usr/bin/env bash
# Fetches a model and leaves it in FOLDER at 4 and at 8 bits, ready for serve.sh.
set -euo pipefail

fail() { echo "prepare.sh: $1" >&2; exit 2; }

[[ $# -eq 1 ]] || fail 'usage: [MODEL=smollm2-1.7b-instruct] prepare.sh FOLDER (outside the repository, with 15 GB free)'
model=${MODEL:-smollm2-1.7b-instruct}
command -v llama-quantize >/dev/null || fail 'llama-quantize is not on PATH. Install llama.cpp.'
here=$(cd "$(dirname "$0")" && pwd -P)
folder=$(python3 -c 'import os, sys; print(os.path.realpath(sys.argv[1]))' "$1")
[[ $folder/ != "${here%/scripts/local-model}"/* ]] || fail "$1 is inside the repository. Choose a folder outside it."

export HF_HUB_DISABLE_TELEMETRY=1
python3 -m venv "$folder/venv"
"$folder/venv/bin/pip" install --quiet --disable-pip-version-check --requirement "$here/requirements.txt"
"$folder/venv/bin/python" "$here/convert.py" "$model" "$folder/weights/$model" "$folder/unquantised.gguf"

for type in Q4_0 Q8_0; do
  # An interrupted run must not leave half a model under the name that serve.sh loads.
  llama-quantize "$folder/unquantised.gguf" "$folder/partial.gguf" "$type"
  mv "$folder/partial.gguf" "$folder/$model-$type.gguf"
done
rm "$folder/unquantised.gguf"
