#!/usr/bin/env bash
# Serves the model that prepare.sh left in FOLDER at http://127.0.0.1:PORT/v1, until it is stopped.
set -euo pipefail

fail() { echo "serve.sh: $1" >&2; exit 2; }

[[ $# -ge 2 ]] || fail 'usage: [MODEL=smollm2-1.7b-instruct] [THREADS=1] [SLOTS=1] [MAX_TOKENS=160] serve.sh FOLDER PORT [Q4_0|Q8_0]'
port=$2
name=${MODEL:-smollm2-1.7b-instruct}
model=$name-${3:-Q4_0}.gguf
slots=${SLOTS:-1}
[[ $port =~ ^[1-9][0-9]{0,4}$ && $port -le 65535 ]] || fail "the port must be a number from 1 to 65535, not '$port'."
[[ $slots =~ ^[1-9][0-9]?$ ]] || fail "SLOTS must be a number from 1 to 99, not '$slots'."
[[ -f $1/$model ]] || fail "$1 has no $model. Run prepare.sh first; it makes Q4_0 and Q8_0."
command -v llama-server >/dev/null || fail 'llama-server is not on PATH. Install llama.cpp.'
template=$(cd "$(dirname "$0")" && pwd)/$name.jinja

# The server repeats the model's path in some replies, so it is given a bare file name.
cd "$1"
if [[ -d kernels ]]; then
  # Preloaded, because conda's binaries look in their own lib folder before LD_LIBRARY_PATH.
  export LD_PRELOAD='kernels/libggml-base.so.0 kernels/libggml-cpu.so.0 kernels/libggml.so.0'
fi

# One thread by default: on a busy machine, threads that wait for each other are slower than one.
exec llama-server --model "$model" --alias "$name" \
  --host 127.0.0.1 --port "$port" --offline --no-webui --no-slots \
  --jinja --chat-template-file "$template" \
  --threads "${THREADS:-1}" --parallel "$slots" --ctx-size $((slots * 2048)) --cache-ram 1024 \
  --n-predict "${MAX_TOKENS:-160}" --temp 0.2
