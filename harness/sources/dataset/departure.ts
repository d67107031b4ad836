// Finds out whether a grader that pays nothing as its framework calls it would work if it were called otherwise.

import { type Remark, remark } from '../../audit/types.js';
import type { Binding } from '../../verifiers/python/binding.js';
import type { Asker } from './asker.js';
import { pathsOfBinding, withOnly } from './given.js';
import { type Choices, type Inferred, infer, separates } from './infer.js';
import { GOLD } from './marks.js';
import { fill } from './templates.js';
import type { Reach, Setup, Unpaid } from './types.js';

export async function departureOf(
  asker: Asker,
  choices: Choices,
  departures: Binding[],
  path: string[],
): Promise<{ inferred: Inferred; unpaid: Unpaid } | undefined> {
  const [binding] = choices.bindings;
  if (!binding || departures.length === 0) return undefined;
  const inferred = await infer(asker, { ...choices, bindings: departures, guesses: [] });
  const record = inferred && separates(inferred.marks) ? inferred.telling[0] : undefined;
  if (!inferred || !record) return undefined;
  const { template } = inferred.marks;
  const question = { record, kind: GOLD, completion: fill(template, record.gold.text), template };
  const [call] = await asker.openBlock('infer', binding).ask([question]);
  const json = withOnly(record.json, [path, ...pathsOfBinding(binding)]);
  return call && { inferred, unpaid: { binding, record: { ...record, json }, call } };
}

/** Where the audit's calls were not the framework's own. */
export function callRemarks(
  reach: Reach,
  { binding, unpaid }: Pick<Setup, 'binding' | 'unpaid'>,
  path: string[],
): Remark[] {
  const { convention = '', departure, unsure, arguments: given = [] } = binding ?? {};
  const hasOwnParser = reach.kind !== 'python' || reach.signature.parser !== false;
  const isStandIn = !hasOwnParser && given.some(({ source, extra }) => source.from === 'parser' && !extra);
  const standIn = isStandIn ? [remark('warning', 'stand-in-parser', {})] : [];
  if (departure === undefined) return standIn;
  const example = unpaid && { ...unpaid, path, reach, calls: [unpaid.call], gold: unpaid.call };
  // Training would stop at such a crash, so its code most likely turns the prompts into chats first.
  const isLoud = departure === 'messages' && unpaid?.call.score === null;
  const severity = unsure || isLoud ? 'warning' : 'finding';
  return [
    remark(severity, 'called-otherwise', { convention, departure, ...(example && { example }) }, departure),
    ...standIn,
  ];
}
