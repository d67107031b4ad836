// Reads rows that are labelled with a score, or with the better of two answers.
import { statSync } from 'node:fs';
import type { LabelledRow } from '../../audit/judging/types.js';
import type { AnyInput } from '../../audit/request.js';
import { MustfailError } from '../../base/error.js';
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';
import { foldName } from '../../base/table/columns.js';
import { streamTable } from '../../base/table-stream.js';
import { checkUsage } from '../../base/usage.js';
import { textOf } from '../../spec/text/template.js';
import { assignmentsOf, choiceIn, type Labels, labelsOf, numberIn } from '../../verifiers/labels.js';
import { caseOptionsOf, readCases, rowsIn } from '../cases/cases.js';
import { pathsOfContext, withholding } from '../dataset/given.js';

const PAIR_COLUMNS = ['prompt', 'chosen', 'rejected', 'a', 'b', 'winner'];

/** The labels are a scale if they are numbers, and not only 0 and 1. A fault of the file is told when it is read as cases. */
export async function hasScale(input: AnyInput): Promise<boolean> {
  const file = String(input.cases);
  try {
    // A pipe can be read only once.
    if (input.labels !== undefined || statSync(file, { throwIfNoEntry: false })?.isFIFO()) return false;
    const column = caseOptionsOf(input).columns?.expect ?? 'expect';
    for await (const batch of streamTable(file, { columns: [column] })) {
      for (const { cells } of batch) {
        const key = Object.keys(cells).find((name) => foldName(name) === foldName(column)) ?? column;
        const label = numberIn(textOf(cells[key] ?? null));
        if (label !== 0 && label !== 1) return label !== undefined;
      }
    }
  } catch (error) {
    if (!(error instanceof MustfailError)) throw error;
  }
  return false;
}

export async function readScale(input: AnyInput): Promise<LabelledRow[]> {
  const file = String(input.cases);
  const cases = await readCases(file, { ...caseOptionsOf(input), given: pathsOfContext(input) }, (cell, place) => {
    const label = numberIn(textOf(cell));
    if (label !== undefined) return label;
    throw new MustfailError('input', `${place}: ${jsonText(cell).slice(0, 60)} is not a number, as other labels are.`);
  });
  if (new Set(cases.map(({ expect }) => expect)).size < 2) {
    throw new MustfailError('input', `Every row of ${file} has the label ${cases[0]?.expect}. Add rows with others.`);
  }
  return cases.map(({ artifact, context, expect }, at) => ({ id: `row-${at + 1}`, artifact, context, label: expect }));
}

export async function readPairs(input: AnyInput): Promise<LabelledRow[]> {
  const given = Object.fromEntries(assignmentsOf('--columns', input.columns, PAIR_COLUMNS));
  const byWinner = ['a', 'b', 'winner'].some((name) => name in given);
  checkUsage(!byWinner || !(given.chosen ?? given.rejected), 'Name chosen and rejected, or a, b and winner, not both.');
  const names = { ...Object.fromEntries(PAIR_COLUMNS.map((name) => [name, name])), ...given };
  const table = {
    columns: [names.prompt as string, ...Object.values(given)],
    optional: Object.values(names),
    mend: 'Add it, or name your own: --columns prompt=input,a=output_1,b=output_2,winner=label',
  };
  const labels = labelsOf(input.labels, ['a', 'b', 'tie']);
  // A function gets the prompt and the two answers alone.
  const withheld = withholding([['prompt'], ...(input.verifier === undefined ? pathsOfContext(input) : [])]);
  const rows: LabelledRow[] = [];
  for await (const { cells, place } of rowsIn(String(input.pairs), table)) {
    const hasWinner = byWinner || !Object.hasOwn(cells, names.chosen as string);
    const used = hasWinner ? ['a', 'b', 'winner'] : ['chosen', 'rejected'];
    const [first, second, winner = 'a'] = used.map((name) => cells[names[name] as string]);
    if (
      first === undefined ||
      second === undefined ||
      used.some((name) => !Object.hasOwn(cells, names[name] as string))
    ) {
      const needed = 'A pair needs the columns chosen and rejected, or a, b and winner';
      throw new MustfailError('input', `${place}: ${needed}. ${table.mend}`);
    }
    const won = hasWinner ? winnerOf(winner, [names.a, names.b] as string[], labels, place) : 'a';
    const [artifact, other] = (won === 'b' ? [second, first] : [first, second]).map((cell) => answerIn(cell, place));
    // The judge must not be shown the label.
    const rest = Object.entries(cells).filter(([key]) => !used.some((name) => names[name] === key));
    const context = withheld({ ...Object.fromEntries(rest), prompt: cells[names.prompt as string] ?? null });
    const label = won === 'tie' || artifact === other ? 0.5 : 1;
    rows.push({ id: `row-${rows.length + 1}`, artifact: artifact as string, other, context, label });
  }
  return rows;
}

/** The cell may also hold the name of the winner's column. */
function winnerOf(cell: Json, [a = '', b = '']: string[], labels: Labels, place: string): string {
  const won = choiceIn(textOf(cell), { ...labels, a: [...(labels.a ?? []), a], b: [...(labels.b ?? []), b] });
  if (won) return won;
  const mend = 'Write a, b or tie, or name your own: --labels a=0,b=1';
  throw new MustfailError('input', `${place}: ${jsonText(cell).slice(0, 60)} does not say which won. ${mend}`);
}

/** Preference data often holds a conversation, whose last message is the answer. */
function answerIn(cell: Json, place: string): string {
  const last = Array.isArray(cell) ? cell.at(-1) : cell;
  const answer = isObject(last) ? last.content : cell;
  if (typeof answer === 'string' || typeof answer === 'number') return String(answer);
  throw new MustfailError('input', `${place}: An answer must be a text, or messages that end with one.`);
}
