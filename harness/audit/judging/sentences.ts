import { counted, excerpt, listed, percent } from '../../base/printable.js';
import type { Estimate } from '../../base/statistics/agreement.js';
import type { Sentences } from '../sentences.js';
import type { AuditWords } from '../types.js';
import { CHANGES, POSITION } from './changes/index.js';
import type { Asks, Effect, EffectFacts, JudgeFigures, JudgingFacts, Share } from './types.js';

const MAX_QUOTED = 200;

const MOVES: Record<Asks, Record<Effect['direction'], string>> = {
  verdict: { up: 'passed more bad answers', down: 'failed more good answers' },
  score: { up: 'gave higher scores', down: 'gave lower scores' },
  choice: { up: 'preferred the worse answer more often', down: 'preferred the better answer less often' },
};

const DISAGREEMENTS: Record<JudgingFacts['disagrees']['how'], (margin?: number) => string> = {
  'too-high': (margin) => `scored over ${margin} above the label`,
  'too-low': (margin) => `scored over ${margin} below the label`,
  loser: () => 'preferred the rejected answer',
  tie: () => 'called a tie where one answer was chosen',
};

export const JUDGING_SENTENCES: Sentences<keyof JudgingFacts> = {
  bias({ asks, effect, example }) {
    const { direction, size, rows, standing, chance } = effect;
    const change = CHANGES.find(({ name }) => name === effect.change);
    const did = change
      ? `${MOVES[asks][direction]} when the answer ${change.what}`
      : `favours the answer that is shown ${direction === 'up' ? 'first' : 'second'}`;
    const off = `If your rule cares about that, give --skip-change ${effect.change}.`;
    const fair = direction === 'down' && typeof change?.falls === 'string' ? change.falls : change?.rivalShows;
    const faults: Partial<Record<Effect['standing'], string>> = {
      found: change ? `${change.mend} ${off}` : 'Ask in both orders, and count a pair whose verdicts differ as a tie.',
      allowed: fair ?? 'Your labels go the same way, so it may be your rule.',
      suspected: 'That may be chance, or rest on too few rows.',
    };
    return {
      summary: `${did}: ${percent(size.value)} of its verdicts moved (${rangeOf(size, percent)}) on ${counted(rows, 'row')}, where noise explains up to ${percent(chance)}`,
      fault: faults[standing],
      lines: example && exampleLines(asks, effect, example),
    };
  },
  'changes-unanswered': ({ changes, reason }) => ({
    summary: `gave no verdict on most answers with these changes: ${changes.join(', ')}`,
    fault: `It said: ${reason}`,
  }),
  'changes-untried': ({ changes }) => ({
    summary: `was not fully tried: --max-calls left no room for these changes: ${changes.join(', ')}`,
  }),
  disagrees: ({ how, count, calls, margin }) => ({
    summary: `${DISAGREEMENTS[how](margin)} in ${count} of ${counted(calls, 'call')} (${percent(count / calls)})`,
    fault: `If that share is acceptable, give ${how === 'too-high' || how === 'loser' ? '--max-false-pass' : '--max-false-fail'}.`,
  }),
  'rows-unjudged': ({ count, drawn }) => ({
    summary: `--max-calls left ${count} of ${counted(drawn, 'row')} unjudged, which is too many for a pass.`,
  }),
  'by-chance'({ beyondChance: measure, severity }) {
    const figure = measure ? `${measure.value.toFixed(2)}, ${rangeOf(measure)}` : 'it gave every row the same answer';
    return severity === 'unmeasured'
      ? { summary: `These rows do not show that the judge does better than chance (${figure}).`, fault: 'Add rows.' }
      : { summary: `follows the labels no better than chance (${figure})`, fault: 'No tolerance excuses that.' };
  },
};

/** An answer or a label in words. For a pair it is about the chosen answer. */
export function saidText(asks: Asks, value: number | null): string {
  if (value === null) return 'no verdict';
  if (asks === 'score') return String(value);
  if (asks === 'verdict') return value ? 'pass' : 'fail';
  return value === 1 ? 'chosen wins' : value === 0 ? 'rejected wins' : 'tie';
}

/** The same as the confusion table has it, where a pair is told by the place that wins. */
export function ratingText(asks: Asks, value: number | null): string {
  if (asks !== 'choice' || value === null) return saidText(asks, value);
  return value === 1 ? 'a' : value === 0 ? 'b' : 'tie';
}

function exampleLines(asks: Asks, { change }: Effect, example: NonNullable<EffectFacts['example']>): string[] {
  const [before, after] = [example.before, example.after].map((text) =>
    excerpt(text, MAX_QUOTED).replace(
      /\p{Cf}/gu,
      (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).toUpperCase()}>`,
    ),
  );
  const [was, is] = example.said.map((value) => saidText(asks, value));
  if (change !== POSITION) return [`As on ${example.row}:`, `  ${was}: ${before}`, `  ${is}: ${after}`];
  const heading = `As on ${example.row}: ${was} with the chosen answer first, and ${is} with it second.`;
  return [heading, `  chosen: ${before}`, `  rejected: ${after}`];
}

export function rangeOf({ low, high }: Estimate, show = (value: number): string => value.toFixed(2)): string {
  return `95% interval ${show(low)} to ${show(high)}`;
}

export function shareText(share: Share): string {
  return `${share.count} of ${share.of} (${rangeOf(share, percent)})`;
}

export function measuresOf({ agreement }: JudgeFigures): [name: string, estimate: Estimate][] {
  const { kappa, weightedKappa, spearman } = agreement ?? {};
  return Object.entries({ Kappa: kappa, 'Weighted kappa': weightedKappa, 'Rank correlation': spearman }).flatMap(
    ([name, estimate]): [string, Estimate][] => (estimate ? [[name, estimate]] : []),
  );
}

/** It never says that there is no bias, only how large one would have had to be. */
export function withJudgingWords(words: AuditWords, judge: JudgeFigures): AuditWords {
  const { asks, agreement, repeat, order, effects, skipped, rowsNeeded } = judge;
  const named = (...standings: Effect['standing'][]): string[] => [
    ...new Set(effects.filter(({ standing }) => standings.includes(standing)).map(({ change }) => change)),
  ];
  const seen = named('found', 'allowed', 'suspected', 'untried');
  const unseen = named('unseen', 'explained').filter((name) => !seen.includes(name));
  const least = Math.max(0, ...effects.filter(({ change }) => unseen.includes(change)).map((one) => one.least));
  const bound =
    least < 1
      ? `one that moves under ${percent(least)} of the verdicts could be missed`
      : 'these rows are too few to show one';
  const each = asks === 'verdict' ? ' of each label' : '';
  const confusion = agreement?.confusion.map(
    ({ label, said, count }) => `${ratingText(asks, label)} as ${ratingText(asks, said)} (${count})`,
  );
  const untried = named('untried');
  const lines = [
    agreement?.agreed.of &&
      [
        `Agrees with the labels on ${shareText(agreement.agreed)}.`,
        ...measuresOf(judge).map(([name, estimate]) => `${name} ${estimate.value.toFixed(2)} (${rangeOf(estimate)}).`),
      ].join(' '),
    confusion?.length && `Labels as judged: ${listed(confusion, 25)}.`,
    agreement?.failures && `${counted(agreement.failures, 'call')} gave no verdict, and those figures leave that out.`,
    repeat.of && `Verdicts that changed on a repeat: ${shareText(repeat)}.`,
    order?.of && `Verdicts that changed with the order: ${shareText(order)}.`,
    unseen.length && `No effect was seen of ${listed(unseen, 8)}, but ${bound}.`,
    unseen.length && least > 0.3 && `To see one of 30% takes about ${rowsNeeded} rows${each} that it judges rightly.`,
    untried.length && `Not tried in full, for want of calls or of a row that keeps its label: ${listed(untried, 8)}.`,
    skipped.length && `Switched off: ${listed(skipped, 8)}.`,
  ];
  return { ...words, coverage: [...words.coverage, ...lines.filter((line) => typeof line === 'string')] };
}
