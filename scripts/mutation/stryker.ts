import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const VERSION = '9.6.1';
const CONFIG = 'scripts/mutation/stryker.config.mjs';

interface Position {
  line: number;
  column: number;
}

/** A mutant of Stryker's. Lines and columns count from 0. */
export interface Mutation {
  fileName: string;
  location: { start: Position; end: Position };
  replacement: string;
  status?: string;
}

interface Report {
  files: Record<string, { mutants: Omit<Mutation, 'fileName'>[] }>;
}

const packageIn = (home: string, name: string): string => join(home, 'node_modules/@stryker-mutator', name);

export function installStryker(home: string): void {
  if (!existsSync(packageIn(home, 'vitest-runner'))) {
    mkdirSync(home, { recursive: true });
    const packages = ['core', 'vitest-runner'].map((name) => `@stryker-mutator/${name}@${VERSION}`);
    const flags = ['--prefix', home, '--ignore-scripts', '--legacy-peer-deps', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, ...packages], { stdio: 'inherit' });
  }
  const vitest = join(home, 'node_modules/vitest');
  rmSync(vitest, { force: true });
  symlinkSync(resolve('node_modules/vitest'), vitest);
}

/** Every mutant of an area's source, but for those of the kinds that the config leaves out. */
export async function listMutations(home: string, area: string): Promise<Mutation[]> {
  const { Instrumenter } = await import(join(packageIn(home, 'instrumenter'), 'dist/src/index.js'));
  const { default: config } = await import(pathToFileURL(CONFIG).href);
  const files = readdirSync(area, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && !/\.test\.ts$|testing\//.test(name))
    .sort()
    .map((name) => ({ name: join(area, name), content: readFileSync(join(area, name), 'utf8'), mutate: true }));
  const silent = { info() {}, debug() {}, isDebugEnabled: () => false };
  const options = { ...config.mutator, plugins: null, ignorers: [] };
  const { mutants }: { mutants: Mutation[] } = await new Instrumenter(silent).instrument(files, options);
  return mutants.filter(({ status }) => status !== 'Ignored');
}

/** The chosen mutants, each with its status. */
export function runStryker(home: string, area: string, chosen: Mutation[], out: string, whole: boolean): Mutation[] {
  const [chosenFile, reportFile] = [resolve(out, 'chosen.json'), resolve(out, 'stryker.json')];
  const configFile = resolve(out, 'stryker.config.mjs');
  const runner = join(packageIn(home, 'vitest-runner'), 'dist/src/index.js');
  const additions = {
    mutate: [...new Set(chosen.map((mutation) => (whole ? mutation.fileName : rangeOf(mutation))))],
    plugins: [runner, resolve('scripts/mutation/chosen.mjs')],
    jsonReporter: { fileName: reportFile },
  };
  const base = JSON.stringify(pathToFileURL(CONFIG).href);
  writeFileSync(
    configFile,
    `import base from ${base};\nexport default { ...base, ...${JSON.stringify(additions)} };\n`,
  );
  writeFileSync(chosenFile, JSON.stringify(chosen));
  const bin = resolve('dist/harness/cli/main.js');
  execFileSync(process.execPath, [join(packageIn(home, 'core'), 'bin/stryker.js'), 'run', configFile], {
    stdio: 'inherit',
    env: {
      ...process.env,
      MUTATION_AREA: area,
      MUTATION_CHOSEN: chosenFile,
      MUTATION_RUNNER: runner,
      MUTATION_BIN: bin,
    },
  });
  const report: Report = JSON.parse(readFileSync(reportFile, 'utf8'));
  return chosen.map((mutation) => ({ ...mutation, status: statusIn(report, mutation) }));
}

function rangeOf({ fileName, location: { start, end } }: Mutation): string {
  return `${fileName}:${start.line + 1}:${start.column}-${end.line + 1}:${end.column}`;
}

function statusIn(report: Report, { fileName, location, replacement }: Mutation): string {
  const at = (reported: Position, own: Position): boolean =>
    reported.line === own.line + 1 && reported.column === own.column + 1;
  const found = report.files[fileName]?.mutants.find(
    ({ location: { start, end }, ...other }) =>
      other.replacement === replacement && at(start, location.start) && at(end, location.end),
  );
  return found?.status ?? 'Missing';
}
