import { citationsIn } from '../applications/deliberation/sentences.js';
import type { Deliberation } from '../applications/deliberation/types.js';
import { counted, printable } from '../base/printable.js';

const LABEL_WIDTH = 17;
const ANSWER_LABELS: Record<Deliberation['outcome'], string> = {
  answer: 'Answer',
  clarify: 'It asks',
  abstain: 'Why',
  escalate: 'Refused answer',
};

export function describeDeliberation(deliberation: Deliberation): string {
  const { outcome, reason, truncatedCalls, record, context } = deliberation;
  const cited = citationsIn(record.answer)
    .toSorted((a, b) => a - b)
    .map((number) => `[${number}] ${context.evidence[number - 1] ?? '(there is no such passage)'}`);
  const dropped = record.dropped.map(({ caveat, reason }) => `${caveat} Reason: ${reason || '(none given)'}`);
  return [
    ...row('Outcome', outcome),
    ...row('Why', reason ?? ''),
    ...row(ANSWER_LABELS[outcome], record.answer),
    ...row('Citations', cited.join('\n')),
    ...row('Dropped caveats', dropped.join('\n') || 'none named'),
    ...row('Cut-off calls', truncatedCalls.join(', ') || 'none'),
    ...row('Cost', describeCost(deliberation)),
  ].join('\n');
}

function describeCost({ cost, context: { calls } }: Deliberation): string {
  const tokens = calls.reduce((sum, { tokens }) => sum + (tokens ? tokens.input + tokens.output : 0), 0);
  const usage = calls.every((call) => call.tokens) ? counted(tokens, 'token') : 'tokens not reported';
  const dollars = cost?.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 8 });
  return `${dollars ? `$${dollars}` : 'unpriced'} (${counted(calls.length, 'call')}, ${usage})`;
}

/** Further lines are indented, so that no reply can pose as a row. */
function row(label: string, text: string): string[] {
  const lines = text === '' ? [] : text.split('\n');
  return lines.map((line, index) => (index === 0 ? label : '').padEnd(LABEL_WIDTH) + printable(line));
}
