#!/usr/bin/env bash
# Installs mustfail in an empty project outside the checkout, and uses it there as a newcomer would.
# It installs the tarball of `npm pack`, or with --git the last commit from a local git URL.
set -euo pipefail

MAX_MB=60
root=$(cd "$(dirname "$0")/.." && pwd)
[[ $# -eq 0 || $* == --git ]] || { echo 'Usage: check-install.sh [--git]' >&2; exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
export npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false
unset MUSTFAIL_PYTHON # A newcomer has no CrewAI.

step() { printf '\n--- %s\n' "$1"; }
fail() { echo "FAILED: $1" >&2; exit 1; }
mustfail() { npx --no -- mustfail "$@"; }
# holds EXPRESSION: true of the JSON on standard input, which it sees as `it`.
holds() { node -e "const it = JSON.parse(fs.readFileSync(0, 'utf8')); assert($1, process.argv[1])" "$1"; }
# exits CODE COMMAND...
exits() {
  local code=0
  "${@:2}" || code=$?
  [[ $code -eq $1 ]] || fail "${*:2} exited $code, not $1"
}

step 'Install'
if [[ $# -eq 0 ]]; then
  (cd "$root" && npm pack --silent --pack-destination "$work")
  source=$(echo "$work"/mustfail-*.tgz)
else
  source="git+file://$root#$(git -C "$root" rev-parse HEAD)"
fi
mkdir "$work/project"
cd "$work/project"
npm init --yes >/dev/null
npm install "$source"

step 'What the package holds'
unwanted=$(cd node_modules/mustfail && find . -path ./node_modules -prune -o \
  \( -name traces -o -name testing -o -name test -o -name '*.test.*' -o -name '*.jsonl' -o -name '.env*' \) -print)
[[ -z $unwanted ]] || fail "the package holds $unwanted"
node - "$MAX_MB" <<'JS'
const { lstatSync, readdirSync } = require('node:fs');
const megabytes = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((path) => lstatSync(`${dir}/${path}`))
    .reduce((sum, entry) => sum + entry.blocks * 512, 0) / 1e6;
const [all, own, limit] = [megabytes('node_modules'), megabytes('node_modules/mustfail'), Number(process.argv[2])];
console.log(`The install is ${all.toFixed(1)} MB on disk, of which mustfail is ${own.toFixed(1)} MB. The limit is ${limit} MB.`);
process.exitCode = all < limit ? 0 : 1;
JS

step 'run and verify, on the built-in cells'
mustfail run --seeds 1 --json |
  holds 'it.total.n > 0 && it.frameworks.map(({ framework }) => framework).sort().join() === "anthropic,openai"'
mustfail verify | tail -n 1

step 'init, audit, new cell and run'
mustfail init >/dev/null
audit=(mustfail audit --verifier checks/refund-reply.ts --spec checks/refund-reply.yaml --json)
"${audit[@]}" | holds 'it.result === "pass"'
mustfail new cell mine
mustfail run --seeds 1 --json | holds 'it.cells.map(({ cell, n }) => cell + n).join() === "mine2,refund_reply2"'
grep -v 'includes(legacy)' checks/refund-reply.ts >hollow.ts
exits 1 "${audit[@]/checks\/refund-reply.ts/hollow.ts}" | holds 'it.clauses.some(({ status }) => status === "blind")'

step 'A pipeline and a grader, which need the hooks and the Python files of the package'
mkdir own
(
  cd own
  mustfail init --pipeline >/dev/null
  exits 1 mustfail run --pipeline pipeline.yaml --seeds 1 --cells verifier_crashes >/dev/null
  printf 'def check(text):\n    return True\ndef send(text):\n    raise SystemExit(9)\ndef draft():\n    return "Hello there."\n' >agent.py
  printf 'text = draft()\nif check(text):\n    send(text)\n' >>agent.py
  echo '{ id: greeting, clauses: [{ id: greets, contains: Hello }], examples: [{ artifact: Hello you. }] }' >greeting.yaml
  echo '{ command: python agent.py, spec: greeting.yaml, verifier: agent.py#check, sink: agent.py#send, source: agent.py#draft }' >python.yaml
  exits 1 mustfail run --pipeline python.yaml --seeds 1 --cells wrong >/dev/null
  printf '{"answer": "%s"}\n' 18 -4 2.5 >rows.jsonl
  printf 'def reward(completion, answer):\n    return answer in completion\n' >grader.py
  exits 1 mustfail audit --dataset rows.jsonl --gold answer --verifier grader.py#reward --json | holds 'it.findings.length > 0'
)

step 'Types, with no other package of types installed'
cat >consumer.mts <<'TS'
import { createGate, defineSpec, type Receipt, specVerifier } from 'mustfail';

const spec = defineSpec({
  id: 'greeting',
  version: 1,
  clauses: [{ id: 'greets', contains: 'Hello' }],
  examples: [{ artifact: 'Hello there.', context: {} }],
});
const gate = createGate({ spec, verifier: specVerifier(spec) });
const receipt: Receipt = await gate.verify('Hello again.', {});
await gate.deliver('Hello again.', {}, receipt, () => console.log('delivered'));
createGate({ spec, verifier: (text: string) => ({ verdict: text === '' ? 'fail' : 'pass' }) });

// @ts-expect-error This would compile if the types had not resolved.
export const wrong: number = gate;
TS
# The project of `npm init` is CommonJS, so the two cells check that the types resolve from there too.
node "$root/node_modules/typescript/bin/tsc" --module nodenext --target es2023 --strict --skipLibCheck false \
  --rootDir . --outDir compiled consumer.mts cells/*.ts
[[ $(node compiled/consumer.mjs) == delivered ]] || fail 'the compiled consumer did not deliver'

step 'Without its packages, a queue names their install command'
node - <<'JS'
const server = require('node:net').createServer().listen(0, '127.0.0.1', () => {
  const args = ['--no', '--', 'mustfail', 'worker', '--queue', `redis://127.0.0.1:${server.address().port}`];
  const { stderr } = require('node:child_process').spawnSync('npx', args, { encoding: 'utf8' });
  server.close();
  require('node:assert').match(stderr, /npm install bullmq@\S+ ioredis@/);
});
JS

step 'A framework, installed by the command that mustfail names'
exits 2 mustfail run --frameworks ai-sdk 2>missing.txt
read -ra packages < <(sed -n 's/.*npm install //p' missing.txt)
npm install "${packages[@]}"
mustfail run --cells mine --seeds 1 --json | holds 'it.frameworks.some(({ framework, n }) => framework === "ai-sdk" && n === 1)'

step 'The install works'
