// Puts code to the grader, in the form that it takes.
import type { Exchange } from '../../../recorder/types.js';
import type { Caller } from '../../audit/source.js';
import { callAll, graderOf } from '../dataset/asker.js';
import { fill } from '../dataset/templates.js';
import type { RowRecord } from '../dataset/types.js';
import type { CodeCall, Form } from './types.js';

/** `completion` is given only where the code in its template will not do, and `json` where the row is changed. */
export type Question = Pick<CodeCall, 'kind' | 'label' | 'value' | 'form' | 'difference'> & {
  completion?: string;
  json?: string;
};

export interface Asker {
  ask(form: Form, record: RowRecord, prefix: string, questions: Question[]): Promise<CodeCall[]>;
  /** The model calls that it has seen. */
  exchanges: Exchange[];
}

export function completionOf(
  { whole, template }: Pick<Form, 'whole' | 'template'>,
  prefix: string,
  code: string,
): string {
  return fill(template, whole ? prefix + code : code);
}

export function askerOf(caller: Caller, path: string[], observed: boolean): Asker {
  const exchanges: Exchange[] = [];
  const ask: Asker['ask'] = async (form, record, prefix, questions) => {
    const asked = questions.map(
      ({ kind, value, json = record.json, completion = completionOf(form, prefix, value) }) => ({
        kind,
        completion,
        record: { ...record, json },
      }),
    );
    const calls = [];
    for (const batch of graderOf(caller) && !observed ? [asked] : asked.map((one) => [one])) {
      const exits = batch.some(({ completion }) => completion.includes('process.exit('));
      const made = await (exits ? withoutExit : (work: Work) => work())(() =>
        callAll(batch, caller, form.binding, path),
      );
      calls.push(...made.calls);
      exchanges.push(...(made.exchanges ?? []));
    }
    return calls.map((call, place) => {
      const { json: _json, ...question } = questions[place] as Question;
      return { ...call, ...question };
    });
  };
  return { ask, exchanges };
}

type Work = () => ReturnType<typeof callAll>;

const guard = { calls: 0, exit: process.exit };

/** A function that evaluates the answer in this process would end the audit, and with the status of a pass. */
async function withoutExit(work: Work): ReturnType<Work> {
  if (guard.calls++ === 0) guard.exit = process.exit;
  process.exit = () => {
    throw new Error('The answer called process.exit() in the process of the audit.');
  };
  try {
    return await work();
  } finally {
    if (--guard.calls === 0) process.exit = guard.exit;
  }
}
