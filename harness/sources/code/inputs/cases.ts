// The inputs on which mutants are compared with a reference: the row's own, and new ones that are like them.
import { groupsOf } from '../../../base/maps.js';
import type { Random } from '../../../base/random.js';
import type { Toolchain } from '../languages/language.js';
import type { Reference } from '../reference.js';
import type { Gap } from '../types.js';
import { argumentsOf, itemsOf, mayPassFor, type Value, wordsOf } from '../values.js';
import { type Layout, layoutOf } from './stdin.js';
import { likenessTo, sameTypesAs } from './traits.js';
import { varied } from './vary.js';

const MAX_OWN_INPUTS = 100;
const MAX_INPUT_CHARS = 5000;
const NEW_INPUTS = 300;
const UNLIKE_INPUTS = 60;
const STEPS = { own: 300_000, new: 20_000 };
const ORDERS: ((items: Value[]) => Value[])[] = [
  (items) => items.toReversed(),
  (items) => [...items.slice(1), ...items.slice(0, 1)],
  (items) => [...items.slice(items.length >> 1), ...items.slice(0, items.length >> 1)],
];
const CONTRACT = '_mustfail_precondition';

/** `input` is the literals of the arguments, or the text on standard input. */
interface Input {
  input: string;
  parts: Value[];
}

/** An input on which the reference gave a steady result. */
export interface Case extends Input {
  value: Value;
  steps: number;
}

export interface Cases {
  own: Case[];
  /** `undefined` if the precondition refuses all the row's own inputs, as one that does not parse does. */
  fresh(random: Random): Promise<Case[] | undefined>;
  /** Inputs of the right types that are unlike the row's own. A precondition leaves none. */
  unlike(random: Random): Promise<Case[]>;
}

export async function casesOf(reference: Reference, tools: Toolchain): Promise<Cases | Gap> {
  const { prefix, code, entry, constants, precondition, exercise } = reference;
  const run = async (inputs: Input[], most: number, seed: number) => {
    const runs = { programs: [prefix + code], entry, inputs: inputs.map(({ input }) => input), seed };
    return inputs.length > 0 ? ((await tools.run({ ...runs, steps: inputs.map(() => most) }))[0] ?? []) : [];
  };

  /** A result proves nothing if the reference raises an error, or gives another in another order or on another seed. */
  async function steadyAmong(inputs: Input[], most: number) {
    const outcomes = await run(inputs, most, 1);
    const first = outcomes.flatMap(({ value, steps = 0 }, place): Case[] =>
      value && value.type !== 'opaque' ? [{ ...(inputs[place] as Input), value, steps }] : [],
    );
    const again = await run(first.toReversed(), most, 2);
    return {
      outcomes,
      cases: first.filter(({ value }, place) => isSame(again[first.length - 1 - place]?.value, value)),
    };
  }

  const { inputs, layout } = await ownInputs(reference, tools);
  if (inputs.length === 0) return { why: 'no-inputs' };
  const { outcomes, cases } = await steadyAmong(inputs, STEPS.own);
  // A program's tests say what it prints, which shows whether it was run here as it is meant to be.
  const own = cases.filter(
    ({ input, value }) =>
      entry ||
      exercise.tests.some(
        (test) =>
          test.input === input && value.type === 'text' && mayPassFor(wordsOf(value.text), wordsOf(test.output), true),
      ),
  );
  const raised = outcomes.find((outcome) => outcome.raised)?.raised;
  if (outcomes.length === 0) return { why: 'not-run', said: 'it does not load' };
  if (own.length === 0 && raised) return { why: 'not-run', said: `it raises ${raised}` };
  if (own.length === 0 && cases.length > 0) return { why: 'not-run', said: 'it prints what its tests do not expect' };
  if (own.every(({ value }) => value.type === 'atom' && /^(None|undefined)$/.test(value.text)))
    return { why: 'no-result' };
  const inputOf = (parts: Value[]): Input => ({ input: layout.textOf(parts), parts });

  /**
   * Where the order of a list never matters on the row's own inputs, an input on which it does has a tie in it. Either
   * way of breaking that may be right.
   */
  async function withoutTies(made: Case[]): Promise<Case[]> {
    const reordered = ({ parts }: Case): Input[] =>
      ORDERS.map((order) =>
        inputOf(parts.map((each) => (each.type === 'list' ? { ...each, items: order(each.items) } : each))),
      );
    const keeps = async (some: Case[], most: number): Promise<boolean[]> => {
      const turned = await run(some.flatMap(reordered), most, 1);
      return some.map(({ value }) =>
        turned.splice(0, ORDERS.length).every((other) => mayPassFor(other.value ?? value, value, false)),
      );
    };
    const listed = own.filter((each) => reordered(each).some(({ input }) => input !== inputOf(each.parts).input));
    // A truth value or a count is the only right answer, whatever the order. What is picked from the list may not be.
    const picks = own.some(({ value }) => 'items' in value || (entry && value.type === 'text'));
    if (!picks || listed.length < 2 || (await keeps(listed, STEPS.own)).includes(false)) return made;
    const kept = await keeps(made, STEPS.new);
    return made.filter((_, place) => kept[place]);
  }

  const models = own.map(({ parts }) => parts);
  const hasContract = precondition.trim() !== '';

  async function fresh(random: Random): Promise<Case[] | undefined> {
    const isLike = hasContract ? sameTypesAs(models) : likenessTo(models, constants);
    const admits = (parts: Value[]): boolean => isLike(parts) && layout.fits(parts);
    const made = varied(models, constants, NEW_INPUTS * (hasContract ? 2 : 1), admits, random).map(inputOf);
    const allows = hasContract ? await allowedAmong([...own, ...made], reference, tools) : undefined;
    if (allows && !allows.slice(0, own.length).includes(true)) return undefined;
    const allowed = made.filter((_, place) => !allows || allows[own.length + place]);
    const { cases } = await steadyAmong(allowed, STEPS.new);
    // A reference often ends in such a result for an input that the task rules out.
    const mayGiveUp = hasContract || own.some(givesUp);
    return withoutTies(cases.filter((each) => mayGiveUp || !givesUp(each)));
  }

  async function unlike(random: Random): Promise<Case[]> {
    if (hasContract) return [];
    const [isLike, isTyped] = [likenessTo(models, constants), sameTypesAs(models)];
    const admits = (parts: Value[]): boolean => isTyped(parts) && !isLike(parts) && layout.fits(parts);
    return (await steadyAmong(varied(models, constants, UNLIKE_INPUTS, admits, random).map(inputOf), STEPS.new)).cases;
  }
  return { own, fresh, unlike };
}

function givesUp({ value }: Case): boolean {
  return 'number' in value
    ? value.number === -1
    : 'text' in value && /^(?:None|null|undefined|-1)\s*$/.test(value.text);
}

function isSame(a: Value | undefined, b: Value): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

async function ownInputs({ prefix, code, entry, scripts, spelt, exercise }: Reference, tools: Toolchain) {
  const isShort = (input: string): boolean => input.length <= MAX_INPUT_CHARS;
  if (!entry) {
    const texts = [...new Set(exercise.tests.map(({ input }) => input))].filter(isShort).slice(0, MAX_OWN_INPUTS);
    const { inputs, ...layout } = layoutOf(texts.length > 0 ? texts : ['']);
    return { layout, inputs: texts.map((input, place): Input => ({ input, parts: inputs[place] as Value[] })) };
  }
  const layout: Omit<Layout, 'inputs'> = { textOf: (parts) => argumentsOf(parts, tools.language), fits: () => true };
  const traced = scripts.length > 0 ? await tools.trace(prefix + code, entry, scripts) : [];
  const all = [...traced.filter(({ type }) => type === 'list').map(itemsOf), ...spelt];
  const inputs = groupsOf(all, layout.textOf).map(([parts]): Input => ({ input: layout.textOf(parts), parts }));
  return { layout, inputs: inputs.filter(({ input }) => isShort(input)).slice(0, MAX_OWN_INPUTS) };
}

async function allowedAmong(inputs: Input[], { prefix, code, entry, precondition }: Reference, tools: Toolchain) {
  const contract = tools.contract(CONTRACT, entry?.parameters ?? ['stdin'], precondition);
  const [outcomes = []] = await tools.run({
    programs: [entry ? `${prefix}${code}\n${contract}` : contract],
    entry: { name: CONTRACT, owner: null },
    inputs: inputs.map(({ input }) => (entry ? input : JSON.stringify(input))),
    steps: inputs.map(() => STEPS.new),
    seed: 1,
  });
  return outcomes.map(({ value }) => value !== undefined && !(value.type === 'atom' && /^false$/i.test(value.text)));
}
