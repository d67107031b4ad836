// Reads a whole log before any call is made, and keeps a sample of its problems for the usual audit.
import { createHash } from 'node:crypto';
import { digestText } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { unknownName } from '../../base/nearest.js';
import { listed } from '../../base/printable.js';
import type { Seed } from '../../base/random.js';
import { pathIn } from '../../base/table/columns.js';
import { writtenAt } from '../dataset/golds.js';
import { cellAt, isBlank, type Row } from '../dataset/rows.js';
import { promptOf } from './join.js';
import type { Log, Rollout } from './log.js';
import { templatesOf } from './templates.js';
import type { LogContents } from './types.js';

const GOLDS = ['gold', 'gts', 'ground_truth', 'target', 'answer', 'expected_answer', 'reference', 'solution'];
const OVERALL = ['reward', 'score'];
const FOR_TEMPLATES = 400;
const MAX_SCORES = 50;

export interface Asked {
  gold: string | undefined;
  /** The grader's name, under which a framework logs its scores. */
  grader: string;
  seed: Seed;
  mostProblems: number;
  /** The number of a rollout whose problem alone is wanted. */
  only: number | undefined;
}

export interface LogSurvey {
  /** There is none if no rollout has a gold. */
  gold: string | undefined;
  /** Each has the number of its first rollout. */
  problems: Row[];
  columns: string[];
  contents: LogContents['log'];
}

export async function surveyLog(log: Log, rollouts: AsyncIterable<Rollout[]>, asked: Asked): Promise<LogSurvey> {
  const digest = createHash('sha256');
  const [scores, columns, written] = [new Set<string>(), new Set<string>(), [] as [string, string][]];
  // The problems with the least digests are an even sample, however many rollouts each has.
  let [problems, bound] = [new Map<string, Row>(), 'z'];
  const thin = (): void => {
    const least = [...problems].sort(([a], [b]) => (a < b ? -1 : 1)).slice(0, asked.mostProblems);
    if (least.length < problems.size) [problems, bound] = [new Map(least), least.at(-1)?.[0] ?? bound];
  };
  let [count, hasLabels, gold] = [0, false, asked.gold];
  let path: string[] | undefined;
  let only: Row | undefined;
  for await (const batch of rollouts) {
    for (const { row, cells, json, completion, expect, scores: logged } of batch) {
      count += 1;
      hasLabels ||= expect !== undefined;
      digest.update(`${json}${completion}${expect}${[...logged]}`);
      if (scores.size < MAX_SCORES) for (const name of logged.keys()) scores.add(name);
      if (path === undefined) {
        if (columns.size < MAX_SCORES) for (const name of Object.keys(cells)) columns.add(name);
        const hasGold = (name: string): boolean => !isBlank(cellAt(cells, pathIn(cells, name) ?? [name]));
        gold = (asked.gold === undefined ? GOLDS : [asked.gold]).find(hasGold);
        path = gold === undefined ? undefined : pathIn(cells, gold);
      }
      if (path === undefined || isBlank(cellAt(cells, path))) continue;
      const answer = writtenAt({ cells, json }, path);
      if (completion && written.length < FOR_TEMPLATES) written.push([completion, answer]);
      if (row === asked.only) only = { row, cells, json };
      const key = digestText(`${asked.seed} ${answer} ${promptOf(cells) ?? json}`);
      if (key > bound || problems.has(key)) continue;
      // A slice of a text keeps the whole piece of the file that it was cut from.
      problems.set(key, structuredClone({ row, cells, json }));
      if (problems.size >= asked.mostProblems * 1.25) thin();
    }
  }
  thin();
  if (asked.only !== undefined && !(asked.only >= 1 && asked.only <= count))
    throw new MustfailError('usage', `A log's controls are its rollouts, from row-1 to row-${count}.`);
  if (log.named.expect !== undefined && !hasLabels)
    throw new MustfailError('input', `${log.source} has no labels in a column "${log.named.expect}". Check its name.`);
  const kept = [...problems.values()].filter(({ row }) => row !== only?.row);
  return {
    gold,
    problems: [...kept, ...(only ? [only] : [])].sort((a, b) => a.row - b.row),
    columns: [...columns],
    contents: {
      digest: digest.digest('hex'),
      format: log.format as string,
      count,
      score: scoreAmong([...scores], log, asked.grader),
      scores: [...scores],
      templates: templatesOf(written),
      otherFiles: [...log.otherFiles],
    },
  };
}

/** The logged score that the grader gave. The sum of several functions' scores is not one function's. */
function scoreAmong(names: string[], { named, source }: Log, grader: string): string | null {
  if (named.score !== undefined && !names.includes(named.score)) {
    const known =
      names.length > 0 ? unknownName('score', named.score, names) : `It has no numbers in "${named.score}".`;
    throw new MustfailError('input', `${source}: ${known}`);
  }
  const parts = names.filter((name) => !OVERALL.includes(name) && name !== 'num_turns');
  const guessed = parts.length > 1 ? undefined : (parts[0] ?? names[0]);
  return named.score ?? (names.includes(grader) ? grader : guessed) ?? null;
}

export function noGolds({ source }: Log, gold: string | undefined, columns: string[]): MustfailError {
  const problem = gold === undefined ? 'holds no golds' : `has no golds in a column "${gold}"`;
  const mend = 'Name their column with --columns gold=NAME, or give the data set with --dataset FILE --gold NAME.';
  return new MustfailError(
    'input',
    `${source} ${problem}. Found: ${listed(columns, 12) || 'no other column'}. ${mend}`,
  );
}
