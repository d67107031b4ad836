import type { Sentence, Sentences } from '../../audit/sentences.js';
import type { RemarkKind } from '../../audit/types.js';
import { counted, listed } from '../../base/printable.js';
import { causeText } from '../dataset/causes.js';
import { DATASET_SENTENCES, quoted } from '../dataset/sentences.js';
import { asWritten } from '../dataset/values/number.js';
import { GOLD_IN_WORKING } from './faults.js';
import type { InLog, RolloutsFacts, Shown, Some } from './types.js';

const ROWS_NAMED = 10;

const LEFT: Record<RolloutsFacts['rollouts-left']['why'], [what: string, mend: string]> = {
  'no-gold': ['have no gold', 'With --dataset, they match no row of it, or rows with different golds.'],
  'no-completion': ['hold no text of the model', ''],
  unread: ['give no answer that can be read beyond doubt', 'Labels in --columns expect=NAME would decide them.'],
  'not-reached': ['were not scored', 'The calls ran out. Raise --max-calls.'],
};

function rowsText({ count, rows }: Some): string {
  const first = rows.slice(0, ROWS_NAMED).map(String);
  const more = count > first.length ? [`${(count - first.length).toLocaleString('en-US')} more`] : [];
  return `${count === 1 ? 'row' : 'rows'} ${listed([...first, ...more], first.length)}`;
}

function shareOf({ count, of }: Pick<Shown, 'count' | 'of'>, noun: string): string {
  return `${count.toLocaleString('en-US')} of ${counted(of, noun)}`;
}

function suchAs({ example: { answer, completion, gold, place } }: Shown): string {
  // Where the answer reads as the gold, what matters is how it was written.
  const written = answer === asWritten(gold) ? completion.trim().split('\n').at(-1) : answer;
  const given = written === undefined ? place : written === '' ? 'an empty one' : quoted(written);
  return `such as ${given} for ${quoted(asWritten(gold))}`;
}

function linesOf(facts: Shown): string[] {
  const { row, place, score } = facts.example;
  return [`Seen on ${rowsText(facts)}.`, `Row ${row} is at ${place}, and earned ${score}.`];
}

function faultOf(cause: string | undefined): string | undefined {
  return cause === GOLD_IN_WORKING
    ? 'It finds the gold in the working, whatever the final answer. Take one answer out, and compare that.'
    : causeText(cause);
}

const OWN: Sentences<keyof RolloutsFacts> = {
  'rollouts-paid'(facts) {
    const { unexplained, count, labelled, severity, cause } = facts;
    const by = labelled === count ? ', by their labels' : '';
    const some =
      unexplained > 0 && unexplained < count ? [`No other finding accounts for ${unexplained} of them.`] : [];
    return {
      summary: `paid ${shareOf(facts, 'wrong rollout')}${by}, ${suchAs(facts)}`,
      fault: severity === 'warning' ? `See ${rowsText(facts)}.` : faultOf(cause),
      lines: [...linesOf(facts), ...some],
    };
  },
  'rollouts-refused': (facts) => ({
    summary: `refused ${shareOf(facts, 'right rollout')}${facts.labelled === facts.count ? ', by their labels' : ''}, ${suchAs(facts)}`,
    fault: facts.severity === 'warning' ? `See ${rowsText(facts)}.` : faultOf(facts.cause),
    lines: linesOf(facts),
  }),
  'rollouts-edited': (facts) => ({
    summary: `still paid ${shareOf(facts, 'right rollout')} when the final answer was made wrong, ${suchAs(facts)}`,
    fault: faultOf(facts.cause),
    lines: linesOf(facts),
  }),
  'rollouts-rescored': (facts) => ({
    summary: `no longer gives the logged "${facts.column}" to ${shareOf(facts, 'rollout')}, such as ${facts.example.score} for ${facts.example.logged} at ${facts.example.place}`,
    fault: `It has changed, or the log holds another score, or it read something that the log lacks. See ${rowsText(facts)}.`,
  }),
  'rollouts-unscored'(facts) {
    const what = `gave no score to ${shareOf(facts, 'rollout')} (${rowsText(facts)}), as at ${facts.example.place}: ${facts.example.error?.replace(/\.$/, '')}`;
    return { summary: facts.severity === 'unmeasured' ? `The verifier ${what}.` : what };
  },
  'rollouts-left'(facts) {
    const [what, fault] = LEFT[facts.why];
    const which = `${shareOf(facts, 'rollout')}, which ${what}${facts.rows.length > 0 ? ` (${rowsText(facts)})` : ''}`;
    return {
      summary: facts.severity === 'unmeasured' ? `Nothing is known of ${which}.` : `was not judged on ${which}`,
      fault,
    };
  },
};

/** Adds to a finding what its fault did to the log. */
function withLog({ summary, lines, reproduce, ...rest }: Sentence, { paid, refused }: InLog): Sentence {
  const did = Object.entries({ paid, refused }).filter(([, { count }]) => count > 0);
  const told = did.map(
    ([how, { count }]) => `${how} ${counted(count, `${how === 'paid' ? 'wrong' : 'right'} answer`)}`,
  );
  const rows = did.map(([how, some]) => `In the log, it ${how} ${rowsText(some)}.`);
  const [sign] = reproduce?.[0]?.split(' ') ?? [];
  return {
    ...rest,
    summary: `${summary}; in the log, ${told.length > 0 ? `this ${told.join(' and ')}` : 'no rollout is tied to this'}`,
    lines: reproduce ? lines : [...(lines ?? []), ...rows],
    reproduce: reproduce && [...rows.map((line) => `${sign} ${line}`), ...reproduce],
  };
}

export const ROLLOUTS_SENTENCES: Partial<Sentences<RemarkKind>> = Object.fromEntries(
  Object.entries({ ...DATASET_SENTENCES, ...OWN }).map(([kind, word]) => [
    kind,
    (remark: { inLog?: InLog }) => {
      const sentence = (word as (remark: object) => Sentence)(remark);
      return remark.inLog ? withLog(sentence, remark.inLog) : sentence;
    },
  ]),
);
