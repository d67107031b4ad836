// The ways to call a grader: its framework's, or else those that its signature suggests and the scores bear out.
import { conventionalBindings } from '../../verifiers/conventions/index.js';
import { assertionCall } from '../../verifiers/conventions/promptfoo.js';
import { byPosition, type Callee, ROW, record, TEXT } from '../../verifiers/conventions/types.js';
import {
  type Argument,
  type ArgumentSource,
  type Binding,
  bindingsOf,
  type Columns,
  everyColumn,
  goldOf,
} from '../../verifiers/python/binding.js';
import { cellAt } from './rows.js';
import type { Reach } from './types.js';

export interface Ways {
  /** The likeliest first. `null` calls it as any verifier is called. */
  bindings: (Binding | null)[];
  /** For when it tells right from wrong under none of the `bindings`. */
  guesses: Binding[];
  /** Calls that its framework never makes. A grader that works only under one of these is at fault. */
  departures: Binding[];
}

export function waysToCall(reach: Reach, callee: Omit<Callee, 'signature' | 'name'>): Ways {
  const { columns, overrides, passAt } = callee;
  if (reach.kind === 'python') {
    const { signature } = reach;
    const own = conventionalBindings({ ...callee, signature, name: signature.name });
    const bindings = own.filter(({ departure }) => !departure);
    const byName =
      own.length > 0 && own[0]?.convention !== 'promptfoo' ? [] : bindingsOf(signature, columns, overrides);
    const guesses = pythonGuesses(byName, columns);
    if (own.length === 0) return { bindings: byName, guesses, departures: [] };
    return { bindings, guesses: [...byName, ...guesses], departures: own.filter(({ departure }) => departure) };
  }
  if (reach.kind !== 'module' && reach.kind !== 'function') return { bindings: [null], guesses: [], departures: [] };
  // JavaScript shows no signature, so its framework is known only from its text, which may mislead.
  const own = conventionalBindings({ ...callee, name: reach.kind === 'module' ? reach.name : '' });
  const guesses = reach.kind === 'module' ? [...moduleGuesses(columns), assertionCall(columns, passAt)] : [];
  if (own.length === 0) return { bindings: [null], guesses, departures: [] };
  const usual = byPosition({ artifact: TEXT, context: { from: 'context', path: columns.gold } });
  return { bindings: own, guesses: [usual, ...guesses], departures: [] };
}

function eachAs(names: string[], source: ArgumentSource): Record<string, ArgumentSource> {
  return Object.fromEntries(names.map((name) => [name, source]));
}

/** The one argument of the scorers of Evalite, Pydantic Evals and DeepEval. */
function testCaseOf(columns: Columns): ArgumentSource {
  return record({
    ...eachAs(['output', 'actual_output'], TEXT),
    ...eachAs(['expected', 'expected_output'], goldOf(columns)),
    metadata: ROW,
  });
}

/** DSPy, LangSmith and OpenAI's graders pass the prediction and the example as two records. */
function recordsOf(columns: Columns): Record<'prediction' | 'example', ArgumentSource> {
  const names = [columns.gold.at(-1) as string, 'answer', 'output', 'output_text'];
  return {
    prediction: record(eachAs(names, TEXT)),
    example: record({ ...eachAs(names, goldOf(columns)), ...everyColumn(columns) }),
  };
}

function moduleGuesses(columns: Columns): Binding[] {
  return [
    byPosition({ first: TEXT, second: goldOf(columns) }),
    byPosition({ first: testCaseOf(columns) }),
    byPosition({ first: record({ outputs: recordsOf(columns).prediction, referenceOutputs: ROW }) }),
  ];
}

/** Variants of the binding that passes the completion as text. There are none where only one binding is allowed. */
function pythonGuesses(bindings: Binding[], columns: Columns): Binding[] {
  const isCompletion = ({ source }: Argument): boolean => source.from === 'completion';
  const plain = bindings.length > 1 ? bindings.find((binding) => binding.arguments.some(isCompletion)) : undefined;
  if (plain === undefined) return [];
  const variant = (sourceOf: (argument: Argument) => ArgumentSource | false): Binding => ({
    style: 'single',
    arguments: plain.arguments.map((each) => ({ ...each, source: sourceOf(each) || each.source })),
  });
  const { sample, gold } = columns;
  const named = plain.arguments.filter(({ extra }) => !extra);
  if (named.length === 1 && plain.style === 'single')
    return [variant((each) => isCompletion(each) && testCaseOf(columns))];

  const { prediction, example } = recordsOf(columns);
  const isExample = ({ source, extra }: Argument): boolean =>
    !extra && (source.from === 'row' || (source.from === 'column' && source.path.join() === gold.join()));
  const guesses = [
    named.some((each) => isCompletion(each) && each.name.endsWith('s')) && {
      ...plain,
      style: plain.style === 'batch' ? ('single' as const) : ('batch' as const),
    },
    // Not for a number: a grader that compares one with the text never pays, and that must not pass.
    typeof cellAt(sample, gold) === 'object' && variant((each) => isCompletion(each) && { from: 'parsed' }),
    variant((each) => (isCompletion(each) ? prediction : isExample(each) && example)),
    variant((each) => isExample(each) && example),
  ];
  return guesses.filter((guess) => guess !== false);
}
