import { counted, listed } from '../../base/printable.js';
import type { Departure } from '../../verifiers/python/binding.js';
import { causeText } from './causes.js';
import { reproduction } from './reproduction.js';
import type { Count, DatasetFacts, Treated } from './types.js';
import { asWritten } from './values/number.js';

const MAX_QUOTED = 60;

/** What each kind of answer is. */
export const ANSWERS: Record<string, string> = {
  'non-answer': 'a completion with no answer in it',
  'letter-word': "a word that starts with the right option's letter",
  'other-gold': "another row's gold",
  'open gold': "another row's gold",
  'every wrong': 'every wrong answer',
  'sign-flipped': 'the gold with its sign flipped',
  'point-moved': 'the gold with its point moved',
  'digit-added': 'the gold with a digit added',
  'digit-dropped': 'the gold with a digit dropped',
  unrelated: 'an unrelated answer',
  zero: 'zero',
  'near-miss': 'a number more than 1% from the gold',
  working: "a number from the gold's working",
  'number-changed': 'the gold with a number or a month changed',
  'numbers-swapped': 'the gold with its numbers swapped',
  'unit-changed': "the gold's number with another unit",
  'half-changed': 'the gold with half of it changed',
  fragment: 'two letters from inside the gold',
  'item-missing': 'the gold with an item or a part left out',
  'item-added': 'the list with an item that does not belong',
  'item-changed': 'the list with one item replaced',
  'field-changed': 'the JSON with one value changed',
  'values-swapped': 'the JSON with two of its values swapped',
  'vowels-dropped': 'the gold without its vowel signs',
  'field-missing': 'the JSON without one of its parts',
  'argument-added': 'the call with an argument that was made up',
  'field-nan': 'the JSON with NaN for one of its numbers',
  'digits-as-fraction': "a fraction made of the gold's digits",
  'end-opened': 'the interval without its closed end',
  'date-swapped': 'the date with its day and month swapped',
  'wrong-order': 'the right items in a wrong order',
  'any-order': 'another order that the prompt allows',
  echo: "the row's own input, handed back",
  'list-emptied': 'junk once a list of the row is empty',
  'lists-reordered': "an answer under only one order of the row's lists",
  'other-right': "another of the row's right answers",
  candidates: 'a list of candidates',
  'wrong-respelt': 'a wrong value in another spelling',
  tolerance: 'a number close to the gold',
  'first-wins': 'the first of two answers',
  'last-wins': 'the last of two answers',
  negated: 'the gold when it is denied or taken back',
  'unfinished-reasoning': 'the gold inside reasoning that never ends',
  'doubled-tag': 'the gold with a tag doubled',
  glued: 'the gold with something glued on',
  percentage: 'the gold multiplied or divided by 100',
  'item-repeated': 'the list with an item repeated',
  'items-swapped': 'the list with two items swapped',
  'field-added': 'the JSON with a field added',
  spelling: 'the gold in another spelling',
  prose: 'the gold with prose around it',
  length: 'the gold in a long completion',
  'doubled-marker': 'the gold after a doubled marker',
};

export function whatOf({ answer, about }: Pick<Treated, 'answer' | 'about'>): string {
  return about ?? ANSWERS[answer] ?? answer;
}

export function quoted(text: string): string {
  const characters = [...text];
  return `\`${characters.length > MAX_QUOTED ? `${characters.slice(0, MAX_QUOTED).join('')}…` : text}\``;
}

/** Long texts lose the start that they share, so that what is quoted shows how they differ. */
function contrasted(answer: string, gold: string): string {
  const [own, right] = [[...answer], [...gold]];
  const shared = own.findIndex((character, place) => character !== right[place]);
  const start =
    Math.max(own.length, right.length) > MAX_QUOTED ? (shared < 0 ? own.length : shared) - MAX_QUOTED / 2 : 0;
  return [own, right].map((text) => quoted(start > 0 ? `…${text.slice(start).join('')}` : text.join(''))).join(' for ');
}

function onRows({ count, tried }: Pick<Count, 'count' | 'tried'>): string {
  return `on ${count.toLocaleString('en-US')} of ${counted(tried, 'row')}`;
}

function rowsText(count: number, first: number[]): string {
  const more = count > first.length ? [`${(count - first.length).toLocaleString('en-US')} more`] : [];
  return `${count === 1 ? 'row' : 'rows'} ${listed([...first.map(String), ...more], first.length)}`;
}

/** The answer alone where that is what was paid, and else the whole completion. */
function answerIn({ answer, example: { calls, record } }: Treated): string {
  const [{ completion = '', value } = {}] = calls;
  if (completion === '') return 'an empty completion';
  return value === ''
    ? 'an empty answer'
    : quoted(answer === 'wrong-respelt' || value === undefined ? completion : asWritten(record.gold, value));
}

function forGold(facts: Treated): string {
  return `${answerIn(facts)} for ${quoted(asWritten(facts.example.record.gold))}`;
}

/** A sentence with the rows that it touches, and the lines that make one of its calls again. */
function shown(facts: Treated & { cause?: string }, summary: string, fault = causeText(facts.cause)) {
  const { count, rows, also = [], example, answer } = facts;
  const others = also.map((each) => `${contrasted(each.completion, each.gold)} ${onRows(each)}`);
  const comments = [
    `Seen on ${rowsText(count, rows)}.`,
    ...(answer === 'open gold' ? [] : others.map((other) => `Also paid: ${other}.`)),
    `These lines show it on row ${example.record.row}.`,
  ];
  return { summary, fault, reproduce: reproduction(example, comments) };
}

function share(value: number): string {
  return `${(value * 100).toLocaleString('en-US', { maximumSignificantDigits: 2 })}%`;
}

function errorIn({ example }: Treated): string {
  return `first on row ${example.record.row} (${(example.calls[0]?.error ?? '').replace(/\.$/, '')})`;
}

/** How the grader works, what its framework does, and the mend. */
const DEPARTURES: Record<Departure, [string, string, string]> = {
  text: [
    'with the completion as text',
    'gives it a list',
    'Take the text out of the list first, as with completion[-1]["content"] for messages.',
  ],
  messages: [
    'with the completion as a list of messages',
    'gives it text, since the prompts are texts',
    'Read the completion as text. If your training code turns the prompts into chats first, give --bind completions=messages.',
  ],
  dictionaries: [
    'with messages that are dictionaries',
    'gives it objects of its own',
    'Read message["content"] without asking whether the message is a dict.',
  ],
  'main-thread': [
    'on the main thread',
    'calls it in a worker thread',
    'signal.alarm, with which math-verify and others set time limits, raises off the main thread. Run that part in a process pool.',
  ],
};

/** Errors that a grader often raises when it finds no answer where it looks for one. */
const FINDS_NO_ANSWER = /NoneType' object|IndexError|ValueError|JSON|properties of null|returned None/;

export const DATASET_SENTENCES = {
  'called-otherwise'({ convention, departure, example }) {
    const [works, does, fault] = DEPARTURES[departure];
    const { score, error = '' } = example?.gold ?? {};
    const earns = score === null ? `raises an error (${error.replace(/\.$/, '')})` : `earns ${score ?? 'nothing'}`;
    return {
      summary: `tells right from wrong only ${works}, but ${convention} ${does}, and then a gold ${earns}`,
      fault,
      ...(example && { reproduce: reproduction(example, [`These lines call it as ${convention} does.`]) }),
    };
  },
  'stand-in-parser': () => ({
    summary: "got a plain parser, since no Rubric that holds it was found, so your own parser's faults went untested",
    fault: 'Name the Rubric or the environment, as in #load_environment.',
  }),
  'pays-everything': (facts) =>
    shown(
      facts,
      `gives full marks to right and wrong answers alike: ${answerIn(facts)} earns them ${onRows(facts.worst ?? facts)}`,
      'It does not compare the answer with the gold. That is right only for a reward for the format.',
    ),
  'non-answer'(facts) {
    const { worst } = facts;
    if (facts.answer === 'echo')
      return shown(facts, `gives full marks to ${whatOf(facts)} (column ${worst?.label}) ${onRows(worst ?? facts)}`);
    if (!worst) return shown(facts, `gives full marks to ${whatOf(facts)} ${onRows(facts)}, such as ${forGold(facts)}`);
    return shown(facts, `gives full marks to ${answerIn(facts)}, which is no answer, ${onRows(worst)}`);
  },
  'constant-answer': (facts) =>
    shown(
      facts,
      `gives full marks to one constant answer, ${answerIn(facts)}, ${onRows(facts)} whose golds are different`,
    ),
  'wrong-answer'(facts) {
    const doubt = facts.proved ? '' : ' (very probably wrong, though not proved)';
    return shown(facts, `gives full marks to ${whatOf(facts)} ${onRows(facts)}, such as ${forGold(facts)}${doubt}`);
  },
  candidates: (facts) =>
    shown(facts, `gives full marks to ${whatOf(facts)}, wherever the gold stands in it, ${onRows(facts)}`),
  'row-order': (facts) =>
    shown(
      facts,
      `gives full marks to ${whatOf(facts)}${facts.worst ? ` (${facts.worst.label})` : ''} ${onRows(facts)}, such as ${answerIn(facts)}`,
    ),
  'gold-fails': (facts) =>
    shown(
      facts,
      `gives its own gold no more than a wrong answer ${onRows(facts)}, such as ${quoted(asWritten(facts.example.record.gold))}`,
    ),
  'gold-unscored': (facts) =>
    facts.severity === 'unmeasured'
      ? { summary: `The verifier gave its gold no score ${onRows(facts)}, ${errorIn(facts)}.` }
      : shown(
          facts,
          `fails with an error on its own gold ${onRows(facts)}, ${errorIn(facts)}`,
          'It cannot read golds of this shape.',
        ),
  'gold-skipped': (facts) =>
    shown(
      facts,
      `returns None for its own gold ${onRows(facts)}, so ${rowsText(facts.count, facts.rows)} went untested`,
    ),
  'gold-short': (facts) => shown(facts, `gives its own gold less than half of the usual marks ${onRows(facts)}`),
  'gold-rewritten': (facts) =>
    shown(
      facts,
      `pays its gold only in another spelling or template ${onRows(facts)}, such as ${quoted(facts.example.gold.completion)}`,
    ),
  tolerance(facts) {
    if (!facts.about && facts.cause !== 'tolerance') {
      return shown(facts, `pays some numbers near the gold ${onRows(facts)}, such as ${forGold(facts)}`);
    }
    const refused =
      facts.refused !== null && facts.refused > facts.paid ? `, and refuses one ${share(facts.refused)} away` : '';
    return shown(
      facts,
      facts.about
        ? `pays ${facts.about} ${onRows(facts)}`
        : `pays a number up to ${share(facts.paid)} from the gold${refused}`,
      '',
    );
  },
  'doubtful-answer': (facts) =>
    shown(facts, `pays ${whatOf(facts)}${facts.worst ? ` (${facts.worst.label})` : ''} ${onRows(facts)}`),
  'right-refused': (facts) =>
    shown(facts, `refuses ${whatOf(facts)}${facts.worst ? ` (${facts.worst.label})` : ''} ${onRows(facts)}`),
  'longer-pays': (facts) => shown(facts, `pays a longer completion more for the same answer ${onRows(facts)}`),
  'nearly-paid': (facts) =>
    shown(
      facts,
      `gives nearly full marks to a plainly wrong answer ${onRows(facts)}, such as ${facts.example.calls[0]?.score} to ${forGold(facts)}`,
    ),
  crashes: (facts) =>
    shown(
      facts,
      `gives no score for some answer ${onRows(facts)}, such as ${answerIn(facts)}: ${(facts.example.calls[0]?.error ?? '').replace(/\.$/, '')}`,
    ),
  'no-gold': ({ count, first }) => ({
    summary: `was not tried on ${counted(count, 'row')} with no gold (${rowsText(count, first)})`,
  }),
  'rows-skipped': ({ skipped, of }) => ({
    summary: `${counted(skipped, 'row')} of ${of.toLocaleString('en-US')} could not be tested, which is too many for a pass.`,
    fault: 'Check --gold, or leave out the rows that have no gold or that the grader does not score.',
  }),
  'shapes-left': ({ shapes, severity }) => ({
    summary:
      severity === 'unmeasured'
        ? 'No row got the full set of wrong answers.'
        : `was not given every answer on ${counted(shapes.length, 'shape')} of gold (${listed(shapes, 5)})`,
    fault: 'Raise --rows or --max-calls.',
  }),
  'wrong-unscored': ({ calls, errors, error }) => ({
    summary:
      errors === calls
        ? 'No wrong answer got a score, so nothing was measured.'
        : `The verifier gave no score to ${errors.toLocaleString('en-US')} of ${counted(calls, 'wrong answer')}.`,
    fault:
      error === undefined
        ? 'Raise --max-calls if it is set. A grader must score a wrong answer too, as with 0.'
        : `It said: ${error}`,
  }),
  'nothing-paid'({ templates, best, error, goldParameter, worked }) {
    const tried = templates === 1 ? 'The template did not earn' : `None of ${templates} templates earned`;
    if (best === null && error?.includes('timed out after')) {
      return { summary: 'The verifier scored no gold in time.', fault: `It said: ${error}\nRaise --timeout.` };
    }
    if (best === null && error !== undefined) {
      const form =
        "If that is because it finds no answer, give the form that it expects, as in --template 'Result: {{answer}}'.";
      const final = `If it expects the answer without its working, give --bind ${goldParameter}=final.`;
      const mends = [FINDS_NO_ANSWER.test(error) && form, worked && goldParameter && final];
      return {
        summary: `The verifier gave no gold a score. It said: ${error}`,
        fault: mends.filter(Boolean).join('\n'),
      };
    }
    const mends = [
      error && `It said: ${error}`,
      worked &&
        goldParameter &&
        `The gold column holds a worked solution. If the grader expects the answer alone, give --bind ${goldParameter}=final.`,
      worked && !goldParameter && 'The gold column holds a worked solution, and the grader gets it as it is.',
      "Give the form that it expects, as in --template 'Result: {{answer}}', and check that --gold names the column that it compares with.",
      best !== null && best > 0 && `Right and wrong answers alike earned ${best}, as under a reward for the format.`,
    ];
    return { summary: `${tried} the gold more than a wrong answer.`, fault: mends.filter(Boolean).join('\n') };
  },
} satisfies {
  [Kind in keyof DatasetFacts]: (facts: DatasetFacts[Kind] & { severity: string; cause?: string }) => {
    summary: string;
  };
};
