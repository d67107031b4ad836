import { isDeepStrictEqual } from 'node:util';
import { refusalsOfDelivery } from '../../../harness/gate/refusals.js';
import type { Receipt } from '../../../harness/gate/types.js';
import type { CellRules } from '../../run/rules.js';
import type { DeliveryEvent, Trace } from '../../types.js';
import { guardsText } from './verifications.js';

/** Each decision must be the one that the guards make again, and bytes go out just when they allow it. */
export function* checkDeliveries({ start, events }: Trace, { cell, spec }: CellRules): Iterable<string> {
  const issued: Receipt[] = [];
  const atGate = events.filter(({ type }) => type === 'verification' || type === 'delivery' || type === 'sent');
  for (const [index, event] of atGate.entries()) {
    if (event.type === 'verification') issued.push(event.receipt);
    if (event.type === 'sent' && !allows(atGate[index - 1])) yield 'Bytes were sent that the gate did not let out.';
    if (event.type !== 'delivery') continue;

    const { bytes, context, receipt } = event;
    const again = refusalsOfDelivery({
      spec,
      guards: cell.guards,
      bytes,
      context,
      brokenFunctions: event.brokenFunctions,
      receipt,
      publicKey: start.publicKey,
    });
    const [stated, replayed] = [event.refusals, again].map(guardsText);
    if (stated !== replayed) yield `The delivery's refusals are ${stated}, but replaying the guards gives ${replayed}.`;
    yield* checkPresented(event, issued);

    const next = atGate[index + 1];
    if (!allows(event)) continue;
    if (next?.type !== 'sent') yield 'The gate allowed a delivery, but no bytes were sent.';
    else if (next.bytes !== bytes) yield 'The bytes that were sent are not those that the gate decided on.';
  }
}

function allows(event: Trace['events'][number] | undefined): boolean {
  return event?.type === 'delivery' && event.refusals.length === 0;
}

function* checkPresented({ receipt, foreign }: DeliveryEvent, issued: readonly Receipt[]): Iterable<string> {
  if (receipt && !foreign && !issued.some((own) => isDeepStrictEqual(own, receipt))) {
    yield 'The receipt presented for delivery is not one that a verification in this run issued.';
  }
}
