import { exchangesOf, type ReadExchange } from '../../../ledger/run/calls.js';
import type { DeliveryEvent, ObservedCall, VerificationEvent } from '../../../ledger/types.js';
import { digestText } from '../../base/digest.js';
import { counted } from '../../base/printable.js';
import { type Assessment, assess } from '../../controls/assess.js';
import type { Receipt } from '../../gate/types.js';
import type { Block, Step } from '../page.js';
import { contextBlocks, facts, fold, note, quote } from '../story/blocks.js';
import { claimsOf, controlText, MARK_OF_ASSESSMENT } from '../story/control.js';
import { modelTurns } from '../story/model-turn.js';
import { breaksOf, type Run } from './runs.js';

const DIGEST_SHOWN = 16;

/** What happened, in its order. */
export function stepsOf(run: Run): Step[] {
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
    title: `The verifier answered ${verdict}`,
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
