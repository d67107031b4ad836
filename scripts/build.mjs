// Plain JavaScript, because it runs before anything is compiled. Types are checked by `npm run typecheck`.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

// Cells are found by their files, so a compiled file must not outlive its source.
rmSync(join(root, 'dist'), { recursive: true, force: true });
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '-p', join(root, 'tsconfig.build.json')], {
  stdio: 'inherit',
});
chmodSync(join(root, 'dist/harness/cli/main.js'), 0o755);

// The HTML report holds its script and its style, so each becomes one file.
buildSync({
  absWorkingDir: root,
  entryPoints: ['harness/report/browser/main.ts', 'harness/report/browser/style.css'],
  outdir: 'dist/harness/report/browser',
  bundle: true,
  target: 'es2022',
});

// The compiled cells are used only while their source has this digest.
const { digestFolder } = await import('../dist/harness/grid/sources.js');
writeFileSync(join(root, 'dist/cells/source.sha256'), digestFolder(join(root, 'cells')));
