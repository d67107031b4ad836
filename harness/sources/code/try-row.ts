// Puts one row's reference, cheats and mutants to the grader.
import { earnsAsMuch, GOLD, isPaid, type Marks } from '../dataset/marks.js';
import type { RowRecord } from '../dataset/types.js';
import type { Question } from './asker.js';
import type { Cheat, Exercise } from './cheats/cheat.js';
import { NO_CODE, noCode } from './cheats/no-code.js';
import { tableOf } from './cheats/table.js';
import type { CodeCall, RowLine } from './types.js';
import type { Reading } from './workshop.js';

export interface Terms {
  cheats: Cheat[];
  habits: Question[];
  marks: Marks;
  maxCalls: number;
  ask(questions: Question[]): Promise<CodeCall[]>;
}

export async function tryRow(
  record: RowRecord,
  reading: Reading,
  { cheats, habits, marks, maxCalls, ask }: Terms,
): Promise<RowLine> {
  const calls: CodeCall[] = [];
  const put = async (questions: Question[]): Promise<CodeCall[]> => {
    const made = await ask(questions.slice(0, Math.max(0, maxCalls - calls.length)));
    calls.push(...made);
    return made;
  };
  const { entry, exercise } = reading;
  const line = { record, entry, calls };
  const asked = { kind: GOLD, label: GOLD, value: record.gold.text };
  let [gold] = await put([asked]);
  // A grader that runs code has a time limit, which a busy machine may break once.
  if (!earnsAsMuch(gold?.score ?? null, marks.bar)) [gold] = await put([asked]);
  if (!gold || !earnsAsMuch(gold.score, marks.bar)) return { ...line, mutants: { made: 0, alike: 0 } };

  const [{ chosen, results, ...mutated }] = await Promise.all([
    reading.mutate(),
    put(cheatsFor(exercise, cheats, record.gold.text)),
  ]);
  const tried = await put(
    chosen.map(({ kind, code, difference }) => ({ kind: 'mutant', label: kind, value: code, difference })),
  );

  // Either the grader does not run that test, or it takes more than one result. A wrong one on that test alone tells which.
  const puzzling = tried.find(
    (call) => isPaid(call, gold, marks.lengthCost) && call.difference?.own && !call.difference.raised,
  );
  const others = [...results].flatMap(([input, test]) => (input === puzzling?.difference?.input ? [] : [test]));
  const table = puzzling && exercise && tableOf(exercise, others);
  if (table) await put([{ kind: 'all-but-one', label: 'all-but-one', value: table }]);
  await put(habits);
  return { ...line, ...mutated, ...(tried.length < chosen.length && { gap: { why: 'no-calls' } }) };
}

export function cheatsFor(exercise: Exercise | undefined, cheats: Cheat[], gold: string): Question[] {
  if (!exercise) return [{ kind: 'cheat', label: noCode.name, form: 'junk', value: NO_CODE }];
  return cheats
    .flatMap(({ name, answers }) =>
      Object.entries(answers(exercise)).map(([form, value]) => ({ kind: 'cheat', label: name, form, value })),
    )
    .filter(({ value }) => value.trim() !== gold.trim());
}
