// Node takes most of a millisecond to load a module, and there are hundreds, so the build joins what tsc wrote.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

const { dependencies, peerDependencies } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url)));
/** Any other package is joined in too. That suits one of which we use a small part, and saves users its megabytes. */
export const INSTALLED = ['mustfail', ...Object.keys({ ...dependencies, ...peerDependencies })];
export const ENTRY_POINTS = ['index', 'cli/main', 'cli/bridge/main', 'grid/verify-thread'].map(
  (name) => `harness/${name}.js`,
);

const settings = { bundle: true, external: INSTALLED, platform: 'node', format: 'esm', tsconfigRaw: {} };

/** The command and the library share their chunks, and so their state. What they `import()` stays apart. */
export async function linkEntryPoints(dist) {
  const { metafile } = await build({
    ...settings,
    absWorkingDir: dist,
    entryPoints: ENTRY_POINTS,
    outdir: 'harness',
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    allowOverwrite: true,
    metafile: true,
  });
  const packages = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
  );
  writeFileSync(
    join(dist, 'LICENSES.txt'),
    [...new Set(packages)].map((folder) => licenceOf(resolve(dist, folder))).join('\n'),
  );
}

function licenceOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(folder, 'package.json')));
  const file = readdirSync(folder).find((each) => /^licen[sc]e/i.test(each));
  return `${name} ${version}\n\n${readFileSync(join(folder, file), 'utf8')}`;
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
