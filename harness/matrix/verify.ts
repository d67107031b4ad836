import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Comparable, differences, valueText } from '../../ledger/differences.js';
import { readTextFile } from '../base/text-file.js';
import type { Verified } from '../evidence/types.js';
import { artifactOf } from '../spec/bytes.js';
import { restoreSpec } from '../spec/restore.js';
import { filesOf, MATRIX_FILE, readMatrix, readTrials, TRIALS_FILE } from './evidence.js';
import { matrixOf, summaryOf, trialsIn, withFigures } from './figures.js';
import type { Matrix } from './types.js';

/** Derives the matrix from its trials again, and its table and picture from that. It runs no mutant. */
export async function verifyMatrix(dir: string): Promise<Verified> {
  const stored = readMatrix(dir);
  const logged = existsSync(join(dir, TRIALS_FILE));
  const problems = !logged && stored.trials !== undefined ? [`${TRIALS_FILE} is missing.`] : [];
  const derived = logged ? fromTrials(stored, join(dir, TRIALS_FILE), problems) : { ...stored, ...withFigures(stored) };
  for (const { figure, before, after } of differences(byName(stored), byName(derived))) {
    problems.push(`${MATRIX_FILE} has ${valueText(before)} for ${figure}, which derives as ${valueText(after)}.`);
  }
  for (const [name, content] of Object.entries(filesOf(derived))) {
    const file = join(dir, name);
    if (!existsSync(file)) problems.push(`${name} is missing.`);
    else if (name !== MATRIX_FILE && readTextFile(file).replaceAll('\r\n', '\n') !== content) {
      problems.push(`${name} does not show the figures that derive from the evidence.`);
    }
  }
  return {
    findings: problems.map((message) => ({ message })),
    notes:
      stored.trials === undefined && !logged
        ? ['It was stored without its trials, so its counts are taken as they are.']
        : [],
    shown: `the matrix derives from its ${logged ? 'trials' : 'counts'}`,
  };
}

/** What the search found is not in the log. It is taken from the stored matrix, and each artifact is evaluated again. */
function fromTrials(stored: Matrix, file: string, problems: string[]): Matrix {
  const { plan, done } = readTrials(file);
  if (!plan || plan.seeds.join() !== done.map(({ seed }) => seed).join()) {
    problems.push(`${TRIALS_FILE} does not hold a plan and one line for each of its seeds.`);
    return { ...stored, ...withFigures(stored) };
  }
  const spec = restoreSpec(plan.spec);
  const functions = spec.data.clauses.filter(({ kind }) => kind === 'function').map(({ id }) => id);
  const rows = stored.mutants.map(({ counterexample: found, ...row }) => {
    if (!found) return { ...row, counterexamples: [] };
    const broken = spec.violations(artifactOf(spec, found.bytes), found.context).map(({ clause }) => clause);
    const breaks = spec.clauses
      .map(({ id }) => id)
      .filter((id) => (functions.includes(id) ? found.breaks : broken).includes(id));
    return { ...row, counterexamples: [{ ...found, breaks }] };
  });
  const trials = trialsIn(done);
  const dropped = [
    ...done
      .flatMap(({ mutants }) => mutants)
      .filter(({ verifier }) => !rows.some(({ name }) => name === verifier))
      .map(({ verifier }) => verifier),
    ...trials
      .filter(({ defence }) => !stored.defences.some(({ name }) => name === defence))
      .map(({ defence }) => defence),
  ];
  for (const name of new Set(dropped))
    problems.push(`${MATRIX_FILE} leaves out ${name}, whose trials are in ${TRIALS_FILE}.`);
  const defences = stored.defences.map(({ name, description, guards }) => ({ name, description, guards }));
  return { ...matrixOf({ ...stored, spec: summaryOf(spec), defences, rows }, done), trials: trials.length };
}

/** So that a difference is reported under its mutant's or defence's name. */
function byName({ mutants, defences, ...rest }: Matrix): Comparable {
  const named = (items: { name: string }[]): object => Object.fromEntries(items.map((item) => [item.name, item]));
  return { ...rest, mutants: named(mutants), defences: named(defences) };
}
