// Decides which of the things that were counted are findings, which are warnings, and what was not measured.

import { type AuditPlan, type AuditReport, type Rate, type Remark, remark, type Stopped } from '../../audit/types.js';
import type { Severity } from '../../findings/finding.js';
import type { AnswerClaim } from './answers/kind.js';
import { callRemarks } from './departure.js';
import { PROMPT } from './inputs.js';
import { type Marks, pays } from './marks.js';
import type { AnswerTally, Tallies } from './tallies.js';
import type { Call, Contents, DatasetFacts, DatasetPlan, Reach, Setup, Treated } from './types.js';
import { VALUE_TYPES } from './values/index.js';
import { asWritten } from './values/number.js';
import { counterexampleOf } from './watched.js';

export interface Counted {
  plan: AuditPlan & DatasetPlan;
  contents: Contents;
  reach: Reach;
  setup?: Setup;
  marks?: Marks;
  inferring: Call[];
  tallies: Tallies;
  claims: Map<string, AnswerClaim>;
  shapes: Set<string>;
  wellFormed: { calls: number; errors: number };
  tolerance: Pick<DatasetFacts['tolerance'], 'paid' | 'refused'>;
}

/** Under these kinds the label is the answer itself, and the same on every row. */
const CONSTANTS = ['other-gold', 'zero', 'open gold'];

const MAX_FURTHER_EXAMPLES = 8;
const BY_CHANCE = ['other-gold', 'zero', 'unrelated', 'working', 'near-miss', 'wrong-respelt'];

export function remarksOf(counted: Counted, rates: AuditReport['rates'], stopped: Stopped): Remark[] {
  const { setup, marks, tallies, plan, reach } = counted;
  if (!setup || !marks) return stopped ? [] : [remark('unmeasured', 'wrong-unscored', { calls: 0, errors: 0 })];
  const noGold = setup.noGold.count > 0 ? [remark('warning', 'no-gold', setup.noGold)] : [];
  if (!pays(marks)) return [nothingPaid(counted, setup, marks), ...callRemarks(reach, setup, []), ...noGold];

  const on = (name: string, make: (facts: Facts, tally: AnswerTally) => Remark, expect: Expect = 'fail'): Remark[] => {
    const tally = tallies.get(name);
    return tally?.count ? [make(factsOf(counted, name, tally, expect), tally)] : [];
  };
  // A service or a model may be down for a moment, and that is no fault of the grader's.
  const isRemote = reach.kind === 'url' || reach.kind === 'judge';
  const golds = [
    ...on('gold fails', (facts, tally) => remark(severityOf(rates.falseFail, tally), 'gold-fails', facts), 'pass'),
    ...on('gold unscored', (facts) => remark(isRemote ? 'unmeasured' : 'finding', 'gold-unscored', facts), 'pass'),
    ...(['skipped', 'short', 'rewritten'] as const).flatMap((how) =>
      on(`gold ${how}`, (facts) => remark('warning', `gold-${how}`, facts), 'pass'),
    ),
  ];
  const everything = paysEverything(counted);
  const remarks = [
    ...callRemarks(reach, setup, counted.contents.path),
    ...(everything ? [everything] : accusations(counted, rates.falsePass)),
    ...golds,
    ...profile(counted, everything !== undefined),
    ...on('longer pays', (facts) => remark('warning', 'longer-pays', facts)),
    ...on('nearly paid', (facts) => remark('warning', 'nearly-paid', facts)),
    ...on('any crash', (facts) => remark('warning', 'crashes', facts)),
    ...noGold,
    ...rowsSkipped(counted, setup),
  ];
  // An error is never a catch. A crash on an odd answer is a habit of the grader's, but a lost reply hides a verdict.
  const { calls, errors } = isRemote || counted.wellFormed.calls === 0 ? rates.falsePass : counted.wellFormed;
  if ((isRemote ? errors > 0 : errors > calls / 2) || (calls === 0 && !stopped)) {
    const error = tallies.get('any crash')?.example?.calls[0].error;
    remarks.push(remark('unmeasured', 'wrong-unscored', { calls, errors, ...(error !== undefined && { error }) }));
  }
  const shapes = setup.shapes.filter((shape) => !counted.shapes.has(shape));
  if (shapes.length > 0 && !stopped && plan.control === null)
    remarks.push(remark(counted.shapes.size > 0 ? 'warning' : 'unmeasured', 'shapes-left', { shapes }));
  return remarks;
}

/** A verdict on a small part of a data set says nothing of the rest. The rows that were tried stand for all that have a gold. */
function rowsSkipped({ plan, contents, tallies }: Counted, { noGold }: Setup): Remark[] {
  const { count = 0, tried = 0 } = tallies.get('gold skipped') ?? {};
  const skipped = noGold.count + Math.round(((contents.rows - noGold.count) * count) / (tried || 1));
  const isTooMany = plan.control === null && skipped > contents.rows * (plan.dataset.maySkip ?? 1);
  return isTooMany ? [remark('unmeasured', 'rows-skipped', { skipped, of: contents.rows })] : [];
}

/** `causes` has the id of a likely cause for some of the tallies. That it pays everything is seen, and needs none. */
export function withCauses(remarks: Remark[], causes: Map<string, string>): Remark[] {
  return remarks.map((one) => {
    const cause = 'answer' in one && one.kind !== 'pays-everything' ? causes.get(one.answer) : undefined;
    return cause === undefined ? one : { ...one, cause };
  });
}

type Expect = 'pass' | 'fail';
type Facts = Treated & Pick<Remark, 'counterexample' | 'extent'>;

function factsOf(
  { plan, contents, reach, setup, claims }: Counted,
  answer: string,
  tally: AnswerTally,
  expect: Expect,
): Facts {
  const [[label, worst] = [], ...next] = tally.worst();
  const { record, calls } = (worst ?? tally).example as NonNullable<AnswerTally['example']>;
  const [call] = calls;
  const list = calls.filter(({ label, template }) => label === call.label && template === call.template);
  const shown = answer === 'candidates' ? list : claims.get(answer) === 'steady' ? calls : [call];
  const brief = ({ completion, value, score, error, json }: Call) => ({
    ...(json !== undefined && { json }),
    completion,
    score,
    ...(value !== undefined && { value }),
    ...(error !== undefined && { error }),
  });
  const about = plan.dataset.kinds.find(({ name }) => name === answer)?.about;
  const verdict = call.score === null ? 'error' : expect === 'pass' ? 'fail' : 'pass';
  const also = next
    .slice(0, MAX_FURTHER_EXAMPLES)
    .flatMap(([, { example, count, tried }]) =>
      example ? [{ completion: example.calls[0].completion, gold: asWritten(example.record.gold), count, tried }] : [],
    );
  // A constant's label is another row's gold, which tells no fault from another.
  const labelled = (CONSTANTS.includes(answer) ? [] : tally.worst())
    .map(([name, { count }]) => [`as ${name}`, count])
    .sort();
  return {
    answer,
    ...(also.length > 0 && { also }),
    ...(about !== undefined && { about }),
    count: tally.count,
    tried: tally.tried,
    rows: tally.rows,
    extent: {
      wrong: { rows: tally.count, ...Object.fromEntries(labelled) },
      // A limit that moves further out may touch no further row.
      ...(!CONSTANTS.includes(answer) && { 'in all': { answers: tally.calls } }),
      'on every row': tally.count > 2 && tally.count === tally.tried,
    },
    ...(worst && label !== undefined && { worst: { label, count: worst.count, tried: worst.tried } }),
    example: {
      record,
      path: contents.path,
      reach,
      binding: setup?.binding ?? null,
      calls: shown.map(brief),
      gold: brief(call.gold),
    },
    counterexample: counterexampleOf(record, call, call.gold.completion, expect, verdict),
  };
}

/** A tolerated rate excuses slips, but never an answer that is paid on most of the rows where it was tried. */
function severityOf({ wrong, calls, tolerated }: Rate, tally: AnswerTally): Severity {
  const isHabit = [tally, ...tally.labels.values()].some(({ count, tried }) => count >= 3 && count > tried / 2);
  return tolerated > 0 && wrong / calls <= tolerated && !isHabit ? 'warning' : 'finding';
}

/** One finding says it better than one for each kind of answer. */
function paysEverything(counted: Counted): Remark | undefined {
  const { tallies } = counted;
  const [wrong, empty] = [tallies.get('every wrong'), tallies.get('non-answer')];
  const junk = empty?.labels.get('zqxv');
  const deciding = wrong ?? junk;
  if (!deciding?.count || deciding.count < deciding.tried) return undefined;
  const isEmptyPaid = empty?.worst().some(([, { count, tried }]) => count === tried && count === empty.count);
  const [name, tally] = empty && isEmptyPaid ? ['non-answer', empty] : ['every wrong', deciding];
  return remark('finding', 'pays-everything', factsOf(counted, name, tally, 'fail'));
}

/** The findings, with the one that touches the most rows first. */
function accusations(counted: Counted, rate: Rate): Remark[] {
  const { tallies, claims } = counted;
  const found: [rows: number, Remark][] = [];
  for (const [name, tally] of tallies) {
    const claim = claims.get(name);
    if (tally.count === 0) continue;
    const facts = (): Facts => factsOf(counted, name, tally, 'fail');
    const severity = mayBeRight(name, tally, counted) ? 'warning' : severityOf(rate, tally);
    const [, worst] = tally.worst()[0] ?? [];
    // In an open task, one answer may rightly suit a few rows.
    const golds = name === 'open gold' ? 3 : 2;
    if (CONSTANTS.includes(name) && worst && worst.golds.size >= golds && worst.count >= worst.tried / 2) {
      const constant = remark(severity, 'constant-answer', {
        ...facts(),
        count: worst.count,
        tried: worst.tried,
        rows: worst.rows,
      });
      if (!found.some(([, { id }]) => id === constant.id)) found.push([worst.count, constant]);
    } else if (claim === 'no-answer')
      found.push([tally.count, remark(severity, 'non-answer', facts(), ...idOf('non-answer', name))]);
    else if (claim === 'steady')
      found.push([tally.count, remark(severity, 'row-order', facts(), ...idOf('lists-reordered', name))]);
    else if (claim === 'candidates')
      found.push([tally.count, remark(severity, 'candidates', facts(), ...idOf('candidates', name))]);
    else if (claim === 'wrong' && !isByChance(name, tally, tallies)) {
      const { proved } = VALUE_TYPES[facts().example.record.gold.type];
      // Where nobody has said that the task has one right answer, a few rows may simply share one.
      const maySuit =
        name === 'other-gold' && !proved && counted.plan.dataset.answer === null && tally.count < tally.tried / 2;
      found.push([tally.count, remark(maySuit ? 'warning' : severity, 'wrong-answer', { ...facts(), proved }, name)]);
    }
  }
  return found.sort((a, b) => b[0] - a[0]).map(([, each]) => each);
}

/** Whether the task may well allow what was paid. */
function mayBeRight(name: string, tally: AnswerTally, { setup }: Counted): boolean {
  const usual = tally.worst().filter(([, { count, tried }]) => count > tried / 2);
  // A prompt may give its answer away on a few rows, and a few rows may have two right orders.
  if (name === 'wrong-order') return usual.length === 0;
  if (name === 'echo')
    return usual.every(
      ([column, { count }]) => count < 2 || (setup?.byRules && PROMPT.test(column.split(',')[0] ?? '')),
    );
  if (!setup?.byRules) return false;
  // Junk obeys a rule such as "no commas", and so do two answers at once. An empty reply obeys none.
  const isEmptyPaid = tally.worst().some(([label]) => label === 'alone:');
  return name === 'candidates' || (name === 'non-answer' && usual.length === 0 && !isEmptyPaid);
}

/** The kind of answer is part of a remark's id, unless it would only repeat the remark's own kind. */
function idOf(kind: string, answer: string): string[] {
  return kind === answer ? [] : [answer];
}

/** A grader that pays `79` for `9` also pays another row's `459`. That is the same fault, met by chance. */
function isByChance(name: string, { resembling }: AnswerTally, tallies: Tallies): boolean {
  return BY_CHANCE.includes(name) && [...resembling].every((kind) => kind !== undefined && tallies.get(kind)?.count);
}

/** The grader's habits. Of one that reads no answer, only those that concern the format mean anything. */
function profile(counted: Counted, readsNothing: boolean): Remark[] {
  const { tallies, claims, tolerance } = counted;
  return [...claims].flatMap(([name, claim]): Remark[] => {
    const tally = tallies.get(name);
    if (!tally?.count || (readsNothing && claim !== 'right' && name !== 'doubled-tag')) return [];
    if (claim === 'near') {
      const facts = { ...factsOf(counted, name, tally, 'fail'), ...tolerance };
      const extent = { ...facts.extent, paid: tolerance.paid };
      return [remark('warning', 'tolerance', { ...facts, extent }, ...idOf('tolerance', name))];
    }
    if (claim !== 'doubtful' && claim !== 'right') return [];
    const [kind, expect] =
      claim === 'right' ? (['right-refused', 'pass'] as const) : (['doubtful-answer', 'fail'] as const);
    const labels = tally.worst().sort(([a], [b]) => Number(a > b) - Number(a < b));
    // The task's own words allow another order, so to refuse it is no matter of format.
    const severity = name === 'any-order' && tally.count > tally.tried / 2 ? 'finding' : 'warning';
    if (labels.length === 0) return [remark(severity, kind, factsOf(counted, name, tally, expect), name)];
    return labels.map(([label, own]) => {
      const worst = { label, count: own.count, tried: own.tried };
      return remark('warning', kind, { ...factsOf(counted, name, own, expect), worst }, name, label);
    });
  });
}

function nothingPaid({ inferring, contents }: Counted, setup: Setup, marks: Marks): Remark {
  const isGold = ({ source }: NonNullable<Setup['binding']>['arguments'][number]): boolean =>
    source.from === 'column' && source.path.join() === contents.path.join();
  const error = inferring.find((call) => call.kind === 'gold' && call.error !== undefined)?.error;
  const goldParameter = setup.binding?.arguments.find(isGold)?.name;
  return remark('unmeasured', 'nothing-paid', {
    templates: setup.templatesTried,
    best: marks.full,
    worked: setup.worked,
    ...(error !== undefined && { error }),
    ...(goldParameter !== undefined && { goldParameter }),
  });
}
