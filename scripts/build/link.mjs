// Node takes most of a millisecond to load a module, and there are hundreds, so the build joins what tsc wrote.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const settings = { bundle: true, packages: 'external', platform: 'node', format: 'esm', tsconfigRaw: {} };

/** The command and the library share their chunks, and so their state. What they `import()` stays apart. */
export async function linkEntryPoints(dist) {
  await build({
    ...settings,
    absWorkingDir: dist,
    entryPoints: ['harness/index.js', 'harness/cli/main.js', 'harness/cli/bridge/main.js'],
    outdir: 'harness',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    allowOverwrite: true,
  });
}

/** One module with every built-in definition by its source's path, and the digest of that source. */
export async function linkCells(dist, source) {
  const { definitionFiles, digestFolder } = await import('../../dist/harness/user-code/sources.js');
  const paths = definitionFiles(source).map(({ path }) => path);
  const contents = [
    ...paths.map((path, index) => `import * as file${index} from './${path.replace(/ts$/, 'js')}';`),
    `export const files = { ${paths.map((path, index) => `'${path}': file${index}`)} };`,
  ].join('\n');
  await build({
    ...settings,
    absWorkingDir: dist,
    stdin: { contents, resolveDir: join(dist, 'cells') },
    outfile: 'cells/linked.js',
  });
  writeFileSync(join(dist, 'cells/source.sha256'), digestFolder(source));
}
