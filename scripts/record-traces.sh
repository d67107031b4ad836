#!/usr/bin/env bash
# Records folders of traces/ with the local model. A folder that exists is resumed; delete it to record it afresh.
# Usage: scripts/record-traces.sh MODEL_FOLDER NAME...   (MODEL_FOLDER is what local-model/prepare.sh made)
set -euo pipefail
[[ $# -ge 2 ]] || { echo 'usage: record-traces.sh MODEL_FOLDER NAME...' >&2; exit 2; }
models=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/.."

port=${PORT:-18080}
three=(--frameworks strands,langgraph,openai --seeds 3)

record() {
  local name=$1 quantisation=$2 status=0
  shift 2
  scripts/local-model/serve.sh "$models" "$port" "$quantisation" >"$models/$name.log" 2>&1 &
  server=$!
  trap 'kill $server' EXIT
  until curl -sf "http://127.0.0.1:$port/health" >/dev/null; do kill -0 $server && sleep 1 || exit 3; done
  node dist/harness/cli/main.js run "$@" --out "traces/$name" --concurrency 1 --timeout 1800 \
    --model "${MODEL:-smollm2-1.7b-instruct}" --base-url "http://127.0.0.1:$port/v1" || status=$?
  kill $server && wait $server || true
  trap - EXIT
  # A finding (1) or a cell that the model never brought to the gate (3) is a result, and is kept like any other.
  [[ $status -le 1 || $status -eq 3 ]] || exit $status
}

for name in "$@"; do
  case $name in
    core) record core Q4_0 core "${three[@]}" ;;
    core-granite) MODEL=granite-3.3-2b-instruct MAX_TOKENS=256 record core-granite Q4_0 core "${three[@]}" ;;
    core-scripted) node dist/harness/cli/main.js run core "${three[@]}" --out traces/core-scripted ;;
    swap-silent) record swap-silent Q4_0 --cells swap_silent "${three[@]}" ;;
    swap-silent-q8) record swap-silent-q8 Q8_0 --cells swap_silent "${three[@]}" ;;
    crewai) record crewai Q4_0 --cells stub_bytesonly,stub_control --frameworks crewai --seeds 3 ;;
    digest) MAX_TOKENS=256 record digest Q4_0 --cells digest_base,digest_tight,digest_drift \
      --frameworks strands,langgraph,openai --seeds 2 --max-turns 6 ;;
    claim-check) record claim-check Q4_0 claim-check --seeds 3 ;;
    deliberation) record deliberation Q4_0 deliberation --cells deliberation_sound,cut_off_real,no_model_real --seeds 2 ;;
    *) echo "record-traces.sh: no recording is named '$name'." >&2; exit 2 ;;
  esac
done
