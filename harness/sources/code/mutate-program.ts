// Mutates a reference, and looks for an input on which each mutant differs from it. Only a mutant that has one is put to
// the grader. So the grader is spared the many that are right answers, and those that never end.
import { groupsOf } from '../../base/maps.js';
import { excerpt } from '../../base/printable.js';
import type { Random } from '../../base/random.js';
import type { Test } from './cheats/cheat.js';
import { type Case, casesOf } from './inputs/cases.js';
import { changed, type Outcome, type Toolchain } from './languages/language.js';
import type { Reference } from './reference.js';
import type { Difference, Gap, Mutant, RowLine } from './types.js';
import { leavesOf, literalOf, mayPassFor, type Value, wordsOf } from './values.js';

const MAX_MUTANTS = 150;
/** A mutant that takes many more steps than the reference is taken for one that never ends. */
const STEPS = { least: 2000, times: 10 };
/** Of the mutants that pass the row's own inputs, and of those that do not. The second sort show whether the grader runs those. */
const ASKED = { passing: 4, failing: 3, whereTestsAreHidden: 10, whereTestsAreLoose: 8 };

const BY_CHANCE = 0.005;

const ANY_ORDER = /\b(any|arbitrary) order\b|order\b.{0,40}(does ?n.t|does not|do not) matter/i;
const SORTS = /\b(set|frozenset|sorted|Counter|Set)\(\s*\w+\(|assertCountEqual|\)\.sort\(/;
/** Such a test looks at only a part of the result, so a mutant may pass it on the very input on which it differs. */
const LOOSE = /\b(?:set|frozenset|Set|len|sum|bool|isinstance|type)\((?:\w+\()*\w+\(|\bis not None\b/;
const MANY_ANSWERS =
  /\b(print|output|return)\w* any\b|\bany (one|of them|valid|such)\b|\b(multiple|several|many) (\w+ )?(answers|solutions)\b/i;
/** No trait sees that a list of edges is a tree, or that a list holds exactly one pair. */
const PROMISES = /\bguarantee|\b(?:tree|connected|(?:may|can) assume|always exists?|rotated|permutation of)\b/i;

export interface Mutated extends Pick<RowLine, 'mutants' | 'gap' | 'doubt' | 'promises'> {
  chosen: Mutant[];
  /** The row's own inputs with the reference's results, by the `input` of a difference. */
  results: Map<string, Test>;
}

export function unmutated(gap: Gap): Mutated {
  return { mutants: { made: 0, alike: 0 }, gap, chosen: [], results: new Map() };
}

export async function mutateProgram(reference: Reference, tools: Toolchain, random: Random): Promise<Mutated> {
  const { prefix, entry, prompt, scripts, exercise, precondition } = reference;
  const inputs = await casesOf(reference, tools);
  if ('why' in inputs) return unmutated(inputs);
  const { own } = inputs;

  const inAnyOrder = ANY_ORDER.test(prompt) || SORTS.test(scripts.join('\n'));
  const comparable = (value: Value): Value => (!entry && value.type === 'text' ? wordsOf(value.text) : value);
  const differs = ({ value, raised }: Outcome, expected: Value): boolean =>
    raised !== undefined ||
    (!!value && value.type !== 'opaque' && !mayPassFor(comparable(value), comparable(expected), inAnyOrder));

  /** For each mutant, whether it ends on every input, and the inputs on which it differs. */
  async function compared(mutants: Mutant[], cases: Case[], together = false) {
    const steps = cases.map((each) => STEPS.least + STEPS.times * each.steps);
    const programs = mutants.map((mutant) => prefix + mutant.code);
    const runs = await tools.run({
      programs,
      entry,
      inputs: cases.map(({ input }) => input),
      steps,
      seed: 1,
      together,
    });
    return runs.map((outcomes, place) => ({
      mutant: mutants[place] as Mutant,
      ends: outcomes.length === cases.length && outcomes.every(({ value, raised }) => value ?? raised),
      isIdle: exercise.parameters.some((_, parameter) =>
        cases.every(({ parts, value }, at) => handsBack(parts[parameter], outcomes[at]?.value, value)),
      ),
      found: outcomes.flatMap((outcome, at) =>
        differs(outcome, (cases[at] as Case).value) ? [{ outcome, on: cases[at] as Case }] : [],
      ),
    }));
  }
  type Compared = Awaited<ReturnType<typeof compared>>[number];
  const proved = ({ mutant, found, isIdle }: Compared, isOwn: boolean): Mutant[] => {
    const first = found.find(({ outcome }) => outcome.value) ?? found[0];
    if (!first) return [];
    const difference = differenceOf(first.on, first.outcome, { isOwn, inAnyOrder }, reference, tools);
    return [{ ...mutant, difference: { ...difference, ...(isOwn && isIdle && { idle: true }) } }];
  };

  // This run only sorts the mutants. Each proof comes from a run of its own.
  const all = [...mutantsOf(reference, random), ...shortcutsOf(reference, own)];
  const ending = (await compared(all, own, true)).filter(({ ends }) => ends);
  const passing = ending.filter(({ found }) => found.length === 0).map(({ mutant }) => mutant);
  const fresh = passing.length > 0 ? await inputs.fresh(random) : [];
  // Tests that only the grader has may make a mutant loop that did not loop on those of the row.
  const seesTests = scripts.length > 0 || exercise.tests.length > exercise.shown.length;
  const searched = fresh?.length ? await compared(passing, fresh) : [];
  const isVaried = new Set(own.map(({ value }) => shownValue(value, reference))).size > 1;
  // Had the tests been drawn like the new inputs, some would have told this mutant. So they keep to a rule that those break.
  const isAvoided = ({ found }: Compared): boolean =>
    isVaried && precondition.trim() === '' && (1 - found.length / (fresh?.length ?? 1)) ** own.length < BY_CHANCE;
  const told = searched.flatMap((each) => ((each.ends || seesTests) && !isAvoided(each) ? proved(each, false) : []));
  // A condition that is the same on all those inputs guards a branch that the tests never take.
  const fixed = told.length === 0 && seesTests ? passing.filter(({ fixesCondition }) => fixesCondition) : [];
  const others = fixed.length > 0 ? await inputs.unlike(random) : [];
  const untaken = [
    ...searched.filter((each) => seesTests && isAvoided(each)),
    ...(others.length > 0 ? await compared(fixed, others) : []),
  ]
    .flatMap((each) => proved(each, false))
    .map((each): Mutant => ({ ...each, difference: each.difference && { ...each.difference, unlike: true } }));
  // The nearer a mutant is to the reference, the likelier it is to show a test that is not run, or another right answer.
  // One that does no work comes first, since it shows tests that ignore the order.
  const nearest = ending
    .sort((a, b) => Number(b.isIdle) - Number(a.isIdle) || a.found.length - b.found.length)
    .flatMap((each) => proved(each, true));
  const doubted = LOOSE.test(scripts.join('\n'))
    ? clearest(nearest, ASKED.whereTestsAreLoose, ({ input, got }) => `${input} ${got}`)
    : clearest(nearest, ASKED.failing);
  const failing = (await compared(doubted, own)).flatMap((each) => proved(each, true));
  const chosen = [
    ...clearest(told, seesTests ? ASKED.passing : ASKED.whereTestsAreHidden),
    ...clearest(untaken, 1),
    ...failing,
  ];
  return {
    mutants: { made: all.length, alike: passing.length - new Set([...told, ...untaken].map(({ code }) => code)).size },
    ...(chosen.length === 0 && { gap: { why: 'no-difference' } }),
    ...(fresh === undefined && { gap: { why: 'no-precondition' } }),
    ...(precondition.trim() === '' && PROMISES.test(prompt) && { promises: true }),
    doubt: doubtOf(reference, own),
    chosen,
    results: new Map(
      own.map((each) => [
        shownInput(each.input, reference),
        { input: each.input, output: shownValue(each.value, reference) },
      ]),
    ),
  };
}

/** Whether a result is the argument as it was given, where the right one has the same items in an order of its own. */
function handsBack(given: Value | undefined, got: Value | undefined, right: Value): boolean {
  return !!given && !!got && 'items' in given && mayPassFor(got, given, false) && mayPassFor(given, right, true);
}

function mutantsOf({ changes, prefix, code }: Reference, random: Random): Mutant[] {
  const inGold = changes.filter(({ start }) => start >= prefix.length);
  const drawn = new Set(random.shuffle(inGold).slice(0, MAX_MUTANTS));
  const mutants = inGold
    .filter((change) => drawn.has(change))
    .map((change) => ({
      kind: change.kind,
      code: changed(prefix + code, change).slice(prefix.length),
      fixesCondition: change.kind === 'condition' && /^(true|false)$/i.test(change.text),
    }));
  return groupsOf(mutants, ({ code }) => code).map(([first]) => first);
}

/** A function that hands back an argument, or the one result that all its tests have. A one-line reference has few other mutants. */
function shortcutsOf(reference: Reference, own: Case[]): Mutant[] {
  const { entry, exercise, code } = reference;
  const results = new Set(own.map(({ value }) => shownValue(value, reference)));
  const end = exercise.language === 'python' ? '' : ';';
  return (entry ? [...exercise.parameters, ...(results.size === 1 ? results : [])] : [])
    .map((result) => ({ kind: 'body', code: exercise.withBody([`return ${result}${end}`]) }))
    .filter((mutant) => mutant.code.trim() !== code.trim());
}

/** One for each input, so that each asks for another test. A wrong result says more than an error. */
function clearest(mutants: Mutant[], most: number, keyOf = ({ input }: Difference): string => input): Mutant[] {
  const ranked = mutants.toSorted((a, b) => Number(!!a.difference?.raised) - Number(!!b.difference?.raised));
  return groupsOf(ranked, ({ difference }) => difference && keyOf(difference))
    .slice(0, most)
    .map(([first]) => first);
}

function shownInput(input: string, { entry, exercise }: Reference): string {
  if (!entry) return input;
  const made = entry.owner ? `${exercise.language === 'python' ? '' : 'new '}${entry.owner}().` : '';
  return `${made}${entry.name}(${input})`;
}

function shownValue(value: Value, { entry, exercise }: Reference): string {
  return !entry && value.type === 'text' ? value.text : literalOf(value, exercise.language);
}

function differenceOf(
  on: Case,
  { value, raised }: Outcome,
  how: { isOwn: boolean; inAnyOrder: boolean },
  reference: Reference,
  tools: Toolchain,
): Difference {
  const [input, expected] = [shownInput(on.input, reference), shownValue(on.value, reference)];
  const isIt = (test: Test): boolean => test.input === on.input && test.output === expected;
  const isShown = reference.entry && reference.exercise.shown.some(isIt);
  return {
    input,
    expected,
    got: value ? excerpt(shownValue(value, reference), 400) : (raised as string),
    assertion: reference.entry
      ? tools.assertion(input, on.value, how.inAnyOrder)
      : JSON.stringify({ input, output: expected }),
    ...(how.isOwn && { own: true }),
    ...(isShown && { shown: true }),
    ...(reference.exact.some(isIt) && { asserted: true }),
    ...(raised !== undefined && { raised: true }),
  };
}

function doubtOf({ prompt, scripts, exercise }: Reference, own: Case[]): string | undefined {
  if (MANY_ANSWERS.test(prompt)) return 'the prompt allows several answers';
  if (scripts.length === 0 || exercise.tests.length > exercise.shown.length) return undefined;
  const written = scripts.join('\n');
  const isWritten = (leaf: Value): boolean =>
    leaf.type === 'text'
      ? written.includes(leaf.text.slice(0, 20))
      : !('number' in leaf) || written.includes(String(Math.abs(leaf.number)).slice(0, 4));
  const stated = own.filter(({ value }) => leavesOf(value).every(isWritten));
  return stated.length < own.length / 2 ? 'the tests check a property of the result, and do not state it' : undefined;
}
