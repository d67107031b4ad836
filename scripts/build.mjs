// Plain JavaScript, because it runs before anything is compiled. Types are checked by `npm run typecheck`.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { linkCells, linkEntryPoints } from './build/link.mjs';
import { listUnused } from './build/pack.mjs';
import { compileSchemas } from './build/schemas.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

// Adapters are found by their files, so a compiled file must not outlive its source.
rmSync(dist, { recursive: true, force: true });
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '-p', join(root, 'tsconfig.build.json')], {
  stdio: 'inherit',
});

// The HTML report holds its script and its style, so each becomes one file.
buildSync({
  absWorkingDir: root,
  entryPoints: ['harness/report/browser/main.ts', 'harness/report/browser/style.css'],
  outdir: 'dist/harness/report/browser',
  bundle: true,
  target: 'es2022',
});

// These run inside a user's program, where each further file to load would add to every run.
buildSync({
  absWorkingDir: root,
  entryPoints: ['preload', 'loader', 'courier', 'doorway'].map((name) => `harness/pipeline/node/${name}.ts`),
  outdir: 'dist/hooks',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
});

await compileSchemas(join(root, 'schemas'), join(dist, 'validators'));
await linkCells(dist, join(root, 'cells'));
await linkEntryPoints(dist);
listUnused(dist);
chmodSync(join(dist, 'harness/cli/main.js'), 0o755);
