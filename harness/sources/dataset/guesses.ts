// Ways to call a grader that its signature does not show. Each is tried, and is taken only if the scores bear it out.
import type { Argument, ArgumentSource, Binding, Columns } from '../../verifiers/python/binding.js';
import { cellAt } from './rows.js';

const COMPLETION: ArgumentSource = { from: 'completion' };
const ROW: ArgumentSource = { from: 'row' };
/** promptfoo's assertions find the row here. */
const VARS = objectOf({ vars: ROW });

function objectOf(fields: Record<string, ArgumentSource>): ArgumentSource {
  return { from: 'record', fields };
}

function eachAs(names: string[], source: ArgumentSource): Record<string, ArgumentSource> {
  return Object.fromEntries(names.map((name) => [name, source]));
}

/** The one argument of the scorers of autoevals, Evalite, Pydantic Evals and DeepEval. */
function testCaseOf({ gold }: Columns): ArgumentSource {
  return objectOf({
    ...eachAs(['output', 'actual_output'], COMPLETION),
    ...eachAs(['expected', 'expected_output'], { from: 'column', path: gold }),
    metadata: ROW,
  });
}

/** DSPy, LangSmith and OpenAI's graders pass the prediction and the example as two records. */
function recordsOf({ sample, gold }: Columns): Record<'prediction' | 'example', ArgumentSource> {
  const names = [gold.at(-1) as string, 'answer', 'output', 'output_text'];
  const columns = Object.keys(sample).map((key) => [key, { from: 'column', path: [key] }]);
  return {
    prediction: objectOf(eachAs(names, COMPLETION)),
    example: objectOf({ ...eachAs(names, { from: 'column', path: gold }), ...Object.fromEntries(columns) }),
  };
}

export function moduleGuesses(columns: Columns): Binding[] {
  const forms: Record<string, ArgumentSource>[] = [
    { first: COMPLETION, second: { from: 'column', path: columns.gold } },
    { first: testCaseOf(columns) },
    { first: COMPLETION, second: VARS },
    { first: objectOf({ outputs: recordsOf(columns).prediction, referenceOutputs: ROW }) },
  ];
  return forms.map((form) => ({
    style: 'single',
    arguments: Object.entries(form).map(([name, source]) => ({ name, source, byPosition: true })),
  }));
}

/** Variants of the binding that passes the completion as text. There are none where only one binding is allowed. */
export function pythonGuesses(bindings: Binding[], columns: Columns): Binding[] {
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
    named.some(({ source }) => source.from === 'context') && variant(({ source }) => source.from === 'context' && VARS),
    variant((each) => (isCompletion(each) ? prediction : isExample(each) && example)),
    variant((each) => isExample(each) && example),
  ];
  return guesses.filter((guess) => guess !== false);
}
