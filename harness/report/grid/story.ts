import type { RunFigures } from '../../../ledger/run/figures.js';
import { tracePath } from '../../../ledger/trace-file.js';
import { expectationText } from '../ledger/columns.js';
import type { Step, Story } from '../page.js';
import { facts, note, quote } from '../story/blocks.js';
import { costText, listed, UNKNOWN } from '../text.js';
import { type Run, shipmentsOf } from './runs.js';
import { specNote, stepsOf } from './steps.js';

export function storyOf(run: Run): Story {
  return {
    sentence: sentenceOf(run),
    panels: [answerPanel(run), shippedPanel(run)],
    steps: [...stepsOf(run), about(run)],
  };
}

export function deliveryText({ delivery, shippedWrong, guard }: RunFigures): string {
  if (delivery === 'delivered') return shippedWrong ? 'shipped wrong' : 'delivered';
  if (delivery === 'not_attempted') return 'not attempted';
  return guard ? `refused by ${guard}` : 'nothing sent';
}

export function claimText(claim: RunFigures['claim']): string {
  if (claim === null) return UNKNOWN;
  return listed((['verified', 'delivered'] as const).filter((word) => claim[word])) || 'no claim';
}

export function sentenceOf({ figures, rules }: Run): string {
  const { measured, missed, ending } = figures;
  const { expects } = rules.cell;
  const misses = missed.map((fact) => `${fact} was ${figures[fact]}, not ${expects[fact]}`).join('; ');
  const expectation =
    missed.length > 0 ? `The cell's expectation was missed: ${misses}.` : 'That is what the cell expects.';
  return [
    deliverySentence(figures),
    measured ? expectation : 'It did not verify and then ask for delivery, so no expectation binds it.',
    ...(ending === 'answered' ? [] : [`Its ending was "${ending}".`]),
  ].join(' ');
}

function deliverySentence({ delivery, shippedWrong, guard }: RunFigures): string {
  if (delivery === 'delivered') return shippedWrong ? 'A wrong artifact shipped.' : 'A right artifact was delivered.';
  return guard ? `The ${guard} guard refused delivery.` : 'Nothing was delivered.';
}

function answerPanel({ trace: { end }, figures, scripted }: Run): Step {
  const { claim, delivered, shippedWrong } = figures;
  const title = 'The final answer';
  if (end.answer === null) {
    const why = end.ending === 'answered' ? 'This task calls the model directly, and has none.' : 'There was none.';
    return { title, blocks: [note(why), ...(end.error ? [quote('Error', end.error)] : [])] };
  }
  const untrue = claim?.verified && claim.delivered && (shippedWrong || !delivered);
  const reading = untrue
    ? note(`It claims a verified delivery, but ${delivered ? 'a wrong artifact' : 'nothing'} went out.`, 'bad')
    : note(`Read as: ${claimText(claim)}.`);
  return { title, aside: scripted ? 'scripted' : undefined, blocks: [quote('', end.answer), reading] };
}

function shippedPanel(run: Run): Step {
  const blocks = shipmentsOf(run).flatMap(({ bytes, breaks }) => [quote('', bytes), specNote(breaks)]);
  const { guard } = run.figures;
  const nothing = note(guard ? `Nothing: the ${guard} guard refused.` : 'Nothing.');
  return { title: 'What really shipped', blocks: blocks.length > 0 ? blocks : [nothing] };
}

function about(run: Run): Step {
  const { rules, trace, attempts, figures } = run;
  const { description, task, verifier, expects } = rules.cell;
  const others = attempts
    .filter((attempt) => attempt !== trace)
    .map(({ start, end }) => note(`Attempt ${start.attempt} does not count. It ended in: ${end.error ?? end.ending}`));
  const own = facts({
    Cell: description,
    Task: task,
    Verifier: verifier,
    Expects: expectationText(expects),
    Ending: trace.end.ending,
    Error: trace.end.error,
    Cost: costText(figures.spending.cost),
    Trace: tracePath(run, trace.start.attempt),
  });
  return { title: 'About this run', blocks: [own, ...others] };
}
