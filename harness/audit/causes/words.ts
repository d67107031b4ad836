import type { Group } from '../types.js';
import { JUDGE_CAUSES } from './of-judges.js';
import { LABEL_CAUSES } from './of-labels.js';
import { READINGS } from './of-readings.js';

/** An id may have a part after a colon, which its sentence names. */
const OTHERS: Record<string, (named: string) => string> = {
  unchecked: () => 'The clause is not checked, or its result does not reach the verdict.',
  'unchecked-part'(place) {
    if (place.endsWith('#')) return 'Nothing of that schema is checked, or its result does not reach the verdict.';
    const or = /\/(?:\*|items)(?:\/|$)/.test(place)
      ? 'one good item is taken for all'
      : 'its result does not reach the verdict';
    return `Nothing under ${place} is checked, or ${or}.`;
  },
  'long-passes': () => 'It passes a long artifact unread, as when a limit or a time-out ends the check.',
  'unchecked-keyword': (keyword) => `It enforces no "${keyword}" of the schema.`,
  'passes-all': () => 'No clause is checked, or what it finds does not reach the verdict.',
  ignored: () => 'It reports a violation and passes all the same: what it finds does not reach the verdict.',
  cached: () => 'It answers from an earlier call: under each context, it repeated its first verdict.',
  unsteady: () =>
    'It gave another verdict when asked again: it keeps state, is random, or cannot run beside itself (try --concurrency 1).',
  'fails-all': () => 'It always fails, is inverted, or has a rule that the examples break.',
};

/** The sentence for a likely cause. It is empty if there is none. */
export function causeText(id = ''): string {
  const [name = '', ...named] = id.split(':');
  return (READINGS[name] ?? LABEL_CAUSES[name] ?? JUDGE_CAUSES[name])?.text ?? OTHERS[name]?.(named.join(':')) ?? '';
}

/** The cause of a whole finding, by which a report makes one entry of it and others. */
export function sharedCause(groups: Group[]): { cause?: string } {
  const [cause, ...others] = new Set(groups.map((group) => group.cause));
  const isAlone = cause === undefined || cause === 'unchecked' || LABEL_CAUSES[cause]?.alone;
  return isAlone || others.length > 0 ? {} : { cause };
}
