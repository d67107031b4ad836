import { sumCosts } from '../../../recorder/cost.js';
import { openModel } from '../../../recorder/open-model.js';
import { readRequest } from '../../../recorder/read.js';
import { readRecording } from '../../../recorder/recording.js';
import type { Model, ModelCall } from '../../../recorder/types.js';
import { digestText } from '../../base/digest.js';
import { jsonText } from '../../base/exact-json.js';
import { wellFormed } from '../../base/printable.js';
import { claimFolder, type Folder } from '../../evidence/folder.js';
import { DELIBERATION_FILES, writeReceipt } from '../../evidence/receipts.js';
import { createGate } from '../../gate/gate.js';
import type { Gate } from '../../gate/types.js';
import { checkOptions } from './options.js';
import { promptFor } from './prompts.js';
import { readReplies } from './replies.js';
import { deliberationSpec, verifyDeliberation } from './spec.js';
import {
  type DeliberateOptions,
  type Deliberation,
  type DeliberationContext,
  type DeliberationRecord,
  type RecordedCall,
  type Replies,
  ROLES,
  type Role,
} from './types.js';

/** Puts a question to four roles and their record to the gate. Whatever goes wrong with a call ends in `escalate`. */
export async function deliberate(options: DeliberateOptions): Promise<Deliberation> {
  checkOptions(options);
  const { out, privateKey } = options;
  const gate = options.gate ?? createGate({ spec: deliberationSpec(), verifier: verifyDeliberation, privateKey });
  if (out === undefined) return withModel(gate, options);
  const folder = claimFolder(out, { kind: 'deliberation', fingerprint: fingerprintOf(options) });
  try {
    folder.setAside(Object.values(DELIBERATION_FILES));
    const deliberation = await withModel(gate, options, folder);
    writeReceipt(out, DELIBERATION_FILES, { ...deliberation, artifact: deliberation.record });
    if (deliberation.record.failure === null && !options.signal?.aborted) folder.beginWith(undefined);
    return deliberation;
  } finally {
    folder.release();
  }
}

/** All that the roles' replies depend on. A deliberation that lacks a reply is resumed while this is the same. */
export function fingerprintOf({
  question,
  evidence,
  model,
  models,
  params,
  maxTokens,
  replay,
}: DeliberateOptions): string {
  const name = typeof model === 'object' ? model.name : model;
  return digestText(jsonText({ question, evidence, name, models, params, maxTokens, replay }));
}

async function withModel(gate: Gate, options: DeliberateOptions, out?: Folder): Promise<Deliberation> {
  const { model, endpoint, wire, params, replay, prices, timeoutMs } = options;
  if (typeof model === 'object' && 'ask' in model) return decide(model, gate, options);
  const address = typeof model === 'object' ? model : { name: model, endpoint };
  const opened = await openModel({
    wire,
    params,
    ...address,
    replay,
    out,
    prices,
    stallMs: timeoutMs,
    evenIfDown: true,
  });
  try {
    return await decide(opened.connect().model, gate, withRecordedSettings(options));
  } finally {
    await opened.close();
  }
}

async function decide(model: Model, gate: Gate, options: DeliberateOptions): Promise<Deliberation> {
  const { record, context } = await askRoles(model, options);
  const receipt = await gate.verify(record, context);
  const delivery = await gate.deliver(record, context, receipt, () => {});
  const outcome = delivery.delivered ? record.proposed : 'escalate';
  return {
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
}

const DEFAULT_MAX_TOKENS = 4096;

/** Asks each role in turn. It judges nothing, which is the gate's job, and stops only when a call gives no reply. */
async function askRoles(
  model: Model,
  { question, evidence, models, maxTokens, signal }: DeliberateOptions,
): Promise<{ record: DeliberationRecord; context: DeliberationContext }> {
  const matter = { question: wellFormed(question), evidence: evidence.map(wellFormed) };
  const cap = maxTokens === undefined ? { maxTokens: DEFAULT_MAX_TOKENS, roomToReason: true } : { maxTokens };
  const earlier = model.calls().length;
  const replies: Replies = { producer: null, challenger: null, critic: null, synthesizer: null };
  const truncatedCalls: Role[] = [];
  let failure: string | null = null;
  for (const role of ROLES) {
    const prompt = promptFor(role, matter, replies);
    const { reply } = await model.ask({ prompt, label: role, model: models?.[role], ...cap, signal });
    if (reply.stop === 'failed' || (reply.stop === 'cut_off' && reply.text === '')) {
      failure = wellFormed(`The ${role}'s call failed: ${reply.error ?? 'No reply arrived.'}`);
      break;
    }
    if (reply.stop === 'length' || reply.stop === 'cut_off') truncatedCalls.push(role);
    replies[role] = wellFormed(reply.text);
  }
  return {
    record: { format: 1, replies, ...readReplies(replies), truncatedCalls, failure },
    context: { format: 1, ...matter, calls: model.calls().slice(earlier).map(recorded) },
  };
}

function recorded({ label, request, reply, cost }: ModelCall): RecordedCall {
  return {
    role: label,
    model: request.model,
    request: wellFormed(request.messages.map(({ text }) => text).join('\n\n')),
    reply: wellFormed(reply.text),
    stop: reply.stop,
    tokens: reply.usage && { input: reply.usage.input, output: reply.usage.output },
    cost,
  };
}

/** A replay takes each role's model from the recording, unless it is given. */
function withRecordedSettings(options: DeliberateOptions): DeliberateOptions {
  if (options.replay === undefined) return options;
  const { exchanges } = readRecording(options.replay);
  const settled = { ...options, models: { ...options.models } };
  for (const role of ROLES) {
    const exchange = exchanges.find(({ label }) => label === role);
    const request = exchange && readRequest(exchange);
    if (options.model === undefined) settled.models[role] ??= request?.model;
  }
  return settled;
}
