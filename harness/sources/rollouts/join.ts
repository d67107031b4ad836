// Finds each rollout's row in a data set, for a log that lacks the golds.
import { MustfailError } from '../../base/error.js';
import type { JsonObject } from '../../base/json.js';
import { groupBy, rememberingLast } from '../../base/maps.js';
import { listed } from '../../base/printable.js';
import { pathIn } from '../../base/table/columns.js';
import { cellAt, type Row, rowsOf } from '../dataset/rows.js';
import { columnsNamed, textOf } from './formats/format.js';
import { picked, type Rollout } from './log.js';

const PROMPTS = ['prompt', 'question', 'problem', 'query', 'input', 'instruction', 'messages'];
const WORD = /[\p{L}\p{N}]+/gu;
const BY_KEY = 'To join them by a column that both have, give --columns key=NAME.';

export type Join = (rollout: Rollout) => Rollout;

/** The question that a row asks: its text, or the user's last message. */
export function promptOf(cells: JsonObject): string | undefined {
  for (const name of PROMPTS) {
    const text = textOf(cells[name], 'user');
    if (text?.trim()) return text;
  }
  return undefined;
}

/** The data set is held in memory. A rollout that has no row in it, or rows with different golds, is left as it is. */
export async function joinTo(dataset: string, gold: string, key: string | undefined): Promise<Join> {
  const cellNamed = (cells: JsonObject, name: string) => cellAt(cells, pathIn(cells, name) ?? [name]);
  const keyOf = (cells: JsonObject): string =>
    ((key === undefined ? promptOf(cells) : textOf(cellNamed(cells, key))) ?? '').replace(/\s+/g, ' ').trim();
  const goldOf = ({ cells }: Row): string => JSON.stringify(cellNamed(cells, gold));
  const rows = new Map<string, Row | null>();
  let [columns, hasGold] = [[] as string[], false];
  for await (const batch of rowsOf(dataset, gold)) {
    for (const row of batch) {
      columns = Object.keys(row.cells);
      hasGold ||= goldOf(row) !== 'null';
      const text = keyOf(row.cells);
      const earlier = rows.get(text);
      if (text !== '')
        rows.set(text, earlier === undefined || (earlier && goldOf(earlier) === goldOf(row)) ? row : null);
    }
  }
  const refuse = (problem: string, mend: string): never => {
    throw new MustfailError('input', `${dataset} has no ${problem}. Found: ${listed(columns, 12) || 'none'}. ${mend}`);
  };
  if (!hasGold) refuse(`golds in a column "${gold}"`, 'Name the column of right answers with --gold.');
  if (rows.size === 0) refuse(key === undefined ? 'column of questions' : `column "${key}"`, BY_KEY);

  const within = key === undefined ? finderOf([...rows.keys()]) : () => undefined;
  const find = rememberingLast((text) => rows.get(rows.has(text) ? text : (within(text) ?? '')));
  return (rollout) => {
    const row = find(keyOf(rollout.cells));
    if (!row) return rollout;
    const lacking = Object.keys(rollout.cells).filter((name) => !Object.hasOwn(row.cells, name));
    const { cells, json } = picked(rollout, columnsNamed(lacking));
    const both = lacking.length > 0 ? `${json.slice(0, -1)}, ${row.json.trim().slice(1)}` : row.json;
    return { ...rollout, cells: { ...cells, ...row.cells }, json: both };
  };
}

/**
 * Finds the question that a prompt holds inside its instructions or its chat template. Each is filed under its rarest word.
 * Examples stand before the question, so the one that ends last is taken, and of those the longest.
 */
function finderOf(questions: string[]): (prompt: string) => string | undefined {
  const wordsOf = (text: string): string[] => [...new Set(text.match(WORD))];
  const counts = new Map<string, number>();
  for (const question of questions) for (const word of wordsOf(question)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const filed = groupBy(
    questions,
    (question) => wordsOf(question).sort((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0))[0],
  );
  return (prompt) => {
    const found = wordsOf(prompt)
      .flatMap((word) => filed.get(word) ?? [])
      .map((question) => ({ question, start: prompt.lastIndexOf(question) }))
      .filter(({ start }) => start >= 0)
      .map(({ question, start }) => ({ question, start, end: start + question.length }))
      // "Add 2 and 3" is no part of "Add 2 and 35".
      .filter(({ start, end }) => [start, end].every((at) => !/^[\p{L}\p{N}]{2}$/u.test(prompt.slice(at - 1, at + 1))));
    return found.sort((a, b) => b.end - a.end || a.start - b.start)[0]?.question;
  };
}

export function unjoined(log: string, dataset: string): MustfailError {
  return new MustfailError('input', `No prompt in ${log} holds a question of ${dataset}. ${BY_KEY}`);
}
