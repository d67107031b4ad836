// Plain JavaScript, because it runs before anything is compiled. Types are checked by `npm run typecheck`.
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));

// Cells are found by their files, so a compiled file must not outlive its source.
rmSync(join(root, 'dist'), { recursive: true, force: true });
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '-p', join(root, 'tsconfig.build.json')], {
  stdio: 'inherit',
});
chmodSync(join(root, 'dist/harness/cli/main.js'), 0o755);

// The compiled cells are used only while their source has this digest.
const { digestFolder } = await import('../dist/harness/grid/sources.js');
writeFileSync(join(root, 'dist/cells/source.sha256'), digestFolder(join(root, 'cells')));
