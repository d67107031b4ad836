import { sumCosts } from '../../recorder/cost.js';
import { openEvenIfDown } from '../../recorder/session.js';
import type { Model } from '../../recorder/types.js';
import { createGate } from '../gate/gate.js';
import type { Gate } from '../gate/types.js';
import { endpointAt } from '../verifiers/model-at.js';
import { refuseUsedFolder, writeFolder } from './folder.js';
import { checkOptions } from './options.js';
import { withRecordedSettings } from './recorded-settings.js';
import { askRoles } from './roles.js';
import { deliberationSpec, verifyDeliberation } from './spec.js';
import type { DeliberateOptions, Deliberation } from './types.js';

/** Puts a question to four roles and their record to the gate. Whatever goes wrong with a call ends in `escalate`. */
export async function deliberate(options: DeliberateOptions): Promise<Deliberation> {
  checkOptions(options);
  const { model, endpoint, replay, prices, timeoutMs, out, privateKey } = options;
  const gate = options.gate ?? createGate({ spec: deliberationSpec(), verifier: verifyDeliberation, privateKey });
  if (out !== undefined) refuseUsedFolder(out);
  if (typeof model === 'object' && 'ask' in model) return decide(model, gate, options);
  const called = typeof model === 'object' ? { endpoint: endpointAt(model), model: model.name } : { endpoint, model };
  const session = await openEvenIfDown({ ...called, replay, out, prices, stallMs: timeoutMs });
  try {
    return await decide(session.model, gate, withRecordedSettings(options));
  } finally {
    await session.close();
  }
}

async function decide(model: Model, gate: Gate, options: DeliberateOptions): Promise<Deliberation> {
  const { record, context } = await askRoles(model, options);
  const receipt = await gate.verify(record, context);
  const delivery = await gate.deliver(record, context, receipt, () => {});
  const outcome = delivery.delivered ? record.proposed : 'escalate';
  const deliberation: Deliberation = {
    format: 1,
    outcome,
    reason: delivery.delivered ? null : (delivery.guard === 'predicate' && receipt.reason) || delivery.reason,
    answer: outcome === 'escalate' ? null : record.answer,
    truncatedCalls: record.truncatedCalls,
    cost: sumCosts(context.calls.map(({ cost }) => cost)),
    record,
    context,
    receipt,
  };
  if (options.out !== undefined) writeFolder(options.out, deliberation);
  return deliberation;
}
