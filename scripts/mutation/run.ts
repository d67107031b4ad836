// Usage: npm run test:mutation -- AREA [--sample N] [--seed S] [--survivors]. See docs/development.md.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { createRandom } from '../../harness/base/random.js';
import { installStryker, listMutations, type Mutation, runStryker } from './stryker.js';
import { isUndetected, summaryOf } from './summary.js';

interface Options {
  sample?: number;
  seed: string;
  survivors?: boolean;
  stryker: string;
}

function count(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 up.');
  return Number(text);
}

const command = new Command('npm run test:mutation --')
  .argument('<area>', 'a folder of source and its tests, such as harness/gate')
  .option('--sample <n>', 'try a random sample of its mutants', count)
  .option('--seed <s>', 'of the sample', '1')
  .option('--survivors', 'try again those that the last run left; the source must not have changed')
  .option('--stryker <dir>', 'where Stryker is installed', join(homedir(), '.cache/mustfail-stryker'))
  .parse();
const { sample, seed, survivors, stryker } = command.opts<Options>();
const area = String(command.args[0]).replace(/\/$/, '');
const home = resolve(stryker);
const out = join('reports/mutation', area);
const resultsFile = join(out, 'results.json');
if (!existsSync(area)) command.error(`There is no folder ${area}.`, { exitCode: 2 });
if (survivors && !existsSync(resultsFile)) command.error('Run once without --survivors first.', { exitCode: 2 });

async function firstRun(): Promise<Mutation[]> {
  const all = await listMutations(home, area);
  const chosen = sample ? createRandom(seed, 'sample of mutants').shuffle(all).slice(0, sample) : all;
  console.log(`${area}: trying ${chosen.length} of ${all.length} mutants.`);
  return runStryker(home, area, chosen, out, !sample);
}

function secondRun(): Mutation[] {
  const earlier: Mutation[] = JSON.parse(readFileSync(resultsFile, 'utf8'));
  const left = earlier.filter(isUndetected);
  if (left.length === 0) return earlier;
  return [...earlier.filter((mutation) => !isUndetected(mutation)), ...runStryker(home, area, left, out, false)];
}

installStryker(home);
mkdirSync(out, { recursive: true });
const results = survivors ? secondRun() : await firstRun();
writeFileSync(resultsFile, JSON.stringify(results));
// Once tests are written for a sample's survivors, it no longer stands for the rest.
console.log(summaryOf(results, sample !== undefined && !survivors));
