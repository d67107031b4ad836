#!/bin/sh
# Runs the contract suite on Node 24 against the newest release of every framework.
# It works on a copy in a temporary folder, so the checkout and its node_modules stay as they are.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

if [ "$(node -p 'parseInt(process.versions.node)')" != 24 ]; then
  command -v micromamba >/dev/null || { echo 'Run this on Node 24, or install micromamba to fetch it.' >&2; exit 3; }
  micromamba create --quiet --yes --prefix "$work/node" --channel conda-forge nodejs=24
  PATH="$work/node/bin:$PATH"
fi

mkdir "$work/mustfail"
cd "$root"
git ls-files -z --cached --others --exclude-standard -- . ':!traces' ':!package-lock.json' |
  tar --create --null --files-from - --file - | tar --extract --file - --directory "$work/mustfail"
cd "$work/mustfail"

frameworks=$(node --input-type=module <<'JS'
import { readFileSync, writeFileSync } from 'node:fs';

const { peerDependencies, peerDependenciesMeta, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
const peers = Object.keys(peerDependencies).filter((name) => !['bullmq', 'ioredis'].includes(name));
const clients = ['openai', '@anthropic-ai/sdk'];
for (const name of peers) manifest.devDependencies[name] = 'latest';
for (const name of clients) manifest.dependencies[name] = 'latest';
// Strands' peer ranges would hold both clients back.
manifest.overrides = Object.fromEntries(clients.map((name) => [name, `$${name}`]));
writeFileSync('package.json', JSON.stringify(manifest));
console.log([...clients, ...peers].join(' '));
JS
)

npm install --ignore-scripts --no-audit --no-fund
echo "node $(node --version)"
for name in $frameworks; do echo "$name $(node -p "require('./node_modules/$name/package.json').version")"; done
npx vitest run frameworks/contract.test.ts
