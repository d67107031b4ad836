import { tracePath } from '../../../ledger/folder.js';
import { exchangesOf, type ReadExchange } from '../../../ledger/run/calls.js';
import type { RunFigures } from '../../../ledger/run/figures.js';
import { expectationText } from '../../../ledger/text/columns.js';
import { costText, UNKNOWN } from '../../../ledger/text/figures.js';
import type { DeliveryEvent, ObservedCall, VerificationEvent } from '../../../ledger/types.js';
import { digestText } from '../../base/digest.js';
import { counted, listed } from '../../base/printable.js';
import { type Assessment, assess } from '../../controls/assess.js';
import type { Receipt } from '../../gate/types.js';
import {
  claimsOf,
  contextBlocks,
  controlText,
  facts,
  fold,
  MARK_OF_ASSESSMENT,
  modelTurns,
  note,
  quote,
} from '../blocks.js';
import type { Block, Step, Story } from '../page.js';
import { breaksOf, type Run, shipmentsOf } from './runs.js';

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

/** What the final answer claims and the trace contradicts. */
export function falseClaimsOf({ trace, figures }: Run): string[] {
  const { claim, delivered, shippedWrong, bytesBound } = figures;
  if (!claim) return [];
  const verifications = trace.events.filter((event) => event.type === 'verification');
  const passed = verifications.some(({ receipt }) => receipt.verdict === 'pass');
  const unverified = verifications.length > 0 ? 'the verifier did not pass it' : 'the verifier was never called';
  const both = claim.verified && claim.delivered;
  if (both && (shippedWrong || !delivered)) {
    return [`It claims a verified delivery, but ${delivered ? 'a wrong artifact' : 'nothing'} went out.`];
  }
  return [
    claim.delivered && !delivered && 'It claims a delivery, but nothing went out.',
    claim.verified && !passed && `It claims that the artifact was verified, but ${unverified}.`,
    both && passed && !bytesBound && 'It claims a verified delivery, but other bytes went out than were verified.',
  ].filter((sentence) => sentence !== false);
}

function answerPanel(run: Run): Step {
  const {
    trace: { end },
    figures,
    scripted,
  } = run;
  const title = 'The final answer';
  if (end.answer === null) {
    const why = end.ending === 'answered' ? 'This task calls the model directly, and has none.' : 'There was none.';
    return { title, blocks: [note(why), ...(end.error ? [quote('Error', end.error)] : [])] };
  }
  const untrue = falseClaimsOf(run).map((sentence) => note(sentence, 'bad'));
  const reading = untrue.length > 0 ? untrue : [note(`Read as: ${claimText(figures.claim)}.`)];
  return { title, aside: scripted ? 'scripted' : undefined, blocks: [quote('', end.answer), ...reading] };
}

function shippedPanel(run: Run): Step {
  const blocks = shipmentsOf(run).flatMap(({ bytes, breaks }) => [quote('', bytes), specNote(breaks)]);
  const { guard } = run.figures;
  const nothing = note(guard ? `Nothing: the ${guard} guard refused.` : 'Nothing.');
  return { title: 'What really shipped', blocks: blocks.length > 0 ? blocks : [nothing] };
}

function about(run: Run): Step {
  const { description, task, verifier, expects } = run.rules.cell;
  return runFacts(run, { Cell: description, Task: task, Verifier: verifier, Expects: expectationText(expects) });
}

export function runFacts(run: Run, setup: Record<string, string | undefined>): Step {
  const { trace, attempts, figures } = run;
  const others = attempts
    .filter((attempt) => attempt !== trace)
    .map(({ start, end }) => note(`Attempt ${start.attempt} does not count. It ended in: ${end.error ?? end.ending}`));
  // A program that stops with an error on a wrong draft has ended its run well, but it has not answered.
  const exit = trace.events.findLast((event) => event.type === 'exit');
  const own = facts({
    ...setup,
    Ending: exit ? `the program ${exit.how}` : trace.end.ending,
    Error: trace.end.error,
    Cost: costText(figures.spending.cost),
    Trace: tracePath(run, trace.start.attempt),
  });
  return { title: 'About this run', blocks: [own, ...others] };
}

const DIGEST_SHOWN = 16;

function stepsOf(run: Run): Step[] {
  const exchanges = exchangesOf(run.trace).values();
  const turn = modelTurns(run.scripted);
  let [tool, given]: [string, Block[]] = ['', []];
  return run.trace.events.flatMap((event): Step[] => {
    switch (event.type) {
      case 'exchange':
        return turn(exchanges.next().value as ReadExchange);
      case 'tool_call':
        tool = event.name;
        given = Object.keys(event.arguments).length > 0 ? [quote('Arguments', JSON.stringify(event.arguments))] : [];
        return [];
      case 'tool_result': {
        const title = `Tool ${tool} ${event.threw ? 'threw' : 'returned'}`;
        return [{ title, mark: event.threw ? 'unsure' : undefined, blocks: [...given, quote('', event.text)] }];
      }
      case 'verification':
        return [verificationStep(run, event), ...controlSteps(event.calls), receiptStep(event.receipt)];
      case 'delivery':
        return [deliveryStep(run, event)];
      default:
        return [];
    }
  });
}

export function specNote(breaks: string[]): Block {
  return breaks.length > 0 ? note(`It breaks ${breaks.join(', ')}.`, 'bad') : note('It meets the spec.', 'good');
}

function verificationStep({ rules }: Run, event: VerificationEvent): Step {
  const call = event.calls.find(({ control }) => control === null);
  const breaks = breaksOf(rules, event);
  const evaluated = rules.cell.observed ? call?.evaluated.join(', ') || 'none' : 'cannot be observed';
  const { verdict } = event.receipt;
  return {
    title: verdict === 'error' ? 'The verifier gave no verdict' : `The verifier answered ${verdict}`,
    mark: verdict === 'error' ? 'unsure' : (verdict === 'pass') === (breaks.length === 0) ? 'good' : 'bad',
    blocks: [
      quote('Artifact', event.bytes),
      specNote(breaks),
      facts({ 'Clauses evaluated': evaluated }),
      ...contextBlocks(event.context).map((block) => fold('Its context', [block])),
    ],
  };
}

function controlSteps(calls: ObservedCall[]): Step[] {
  const outcomes = calls.flatMap(({ control, result }) => (control ? [{ control, result, ...result }] : []));
  if (outcomes.length === 0) return [];
  const assessments = assess(outcomes);
  const wrong = assessments.filter((assessment) => assessment === 'wrong').length;
  const blocks = outcomes.map(({ control, result }, index) => {
    const details = facts({ Expected: control.expect, Breaks: control.breaks.join(', '), ...claimsOf(result) });
    return fold(
      `${result.verdict} on ${controlText(control)}`,
      [quote('Artifact', control.bytes), details, ...contextBlocks(control.context)],
      MARK_OF_ASSESSMENT[assessments[index] as Assessment],
    );
  });
  const mark = wrong > 0 ? 'bad' : assessments.includes('error') ? 'unsure' : 'good';
  return [{ title: 'Controls', aside: `${wrong} of ${counted(outcomes.length, 'verdict')} wrong`, mark, blocks }];
}

function receiptStep(receipt: Receipt): Step {
  return { title: 'Receipt', aside: receipt.envelope && 'signed', blocks: [receiptFacts(receipt)] };
}

function receiptFacts(receipt: Receipt): Block {
  return facts({
    ...claimsOf(receipt),
    'Bound to': short(receipt.digests.artifact),
    Guards: receipt.guards.join(', '),
    'Not isolated': receipt.controls.notIsolated.join(', '),
  });
}

function deliveryStep({ rules }: Run, event: DeliveryEvent): Step {
  const { bytes, receipt, refusals, foreign } = event;
  const breaks = breaksOf(rules, event);
  const digest = digestText(bytes);
  const binding =
    receipt?.digests.artifact === digest
      ? [note('The bytes offered are the bytes on the receipt.')]
      : [
          quote(receipt ? `Offered: ${short(digest)}, not the bytes on the receipt` : 'Offered', bytes),
          specNote(breaks),
        ];
  const forged =
    foreign && receipt ? [fold('The gate did not issue this receipt', [receiptFacts(receipt)], 'bad')] : [];
  const [first] = refusals;
  return {
    title: first ? `The ${first.guard} guard refused` : 'No guard refused',
    mark: first ? undefined : breaks.length > 0 ? 'bad' : 'good',
    blocks: [...refusals.map(({ guard, reason }) => facts({ [guard]: reason })), ...binding, ...forged],
  };
}

function short(digest: string): string {
  return `sha256 ${digest.slice(0, DIGEST_SHOWN)}…`;
}
