import { join } from 'node:path';
import { loadPrices } from '../../recorder/prices.js';
import { deliberate, fingerprintOf } from '../applications/deliberation/deliberate.js';
import { readPassages } from '../applications/deliberation/evidence.js';
import { checkOptions } from '../applications/deliberation/options.js';
import { type DeliberateOptions, ROLES, type Role } from '../applications/deliberation/types.js';
import { counted } from '../base/printable.js';
import { millisecondsOf } from '../base/usage.js';
import { datedFolder, unfinishedFolder } from '../evidence/folder.js';
import { DELIBERATION_FILES } from '../evidence/receipts.js';
import { describeDeliberation } from '../report/deliberation.js';
import { endpointOf } from './endpoint.js';
import { Exit, interruption } from './exit.js';
import type { ModelFlags } from './flags.js';
import { readPrivateKeyFile } from './key-files.js';
import { note, print, printJson } from './output.js';

export interface DeliberateFlags extends ModelFlags, Partial<Record<`${Role}Model`, string>> {
  evidence: string;
  maxTokens?: number;
  timeout?: number;
  prices?: string;
  key?: string;
  out?: string;
  json?: boolean;
}

export async function runDeliberate(question: string, flags: DeliberateFlags): Promise<number> {
  const { model, replay, maxTokens } = flags;
  const signal = interruption();
  const options: DeliberateOptions = {
    question,
    evidence: readPassages(flags.evidence),
    model,
    models: Object.fromEntries(ROLES.map((role) => [role, flags[`${role}Model`]])),
    wire: flags.wire,
    params: flags.param,
    replay,
    maxTokens,
    timeoutMs: millisecondsOf(flags.timeout),
    prices: flags.prices === undefined ? undefined : loadPrices(flags.prices),
    privateKey: flags.key === undefined ? undefined : readPrivateKeyFile(flags.key),
    signal,
  };
  // That no model is named matters more than that there is no endpoint for it.
  checkOptions(options);
  const out = flags.out ?? unfinishedFolder(fingerprintOf(options)) ?? datedFolder('deliberate');
  const endpoint = replay === undefined ? endpointOf(flags) : undefined;
  note(`Read ${counted(options.evidence.length, 'passage')} from ${flags.evidence}.`);
  const deliberation = await deliberate({ ...options, endpoint, out });

  if (flags.json) printJson(deliberation);
  else print(describeDeliberation(deliberation));
  if (deliberation.context.calls.some(({ stop }) => stop === 'length')) note('For longer replies, raise --max-tokens.');
  note(`The receipt is ${join(out, DELIBERATION_FILES.receipt)}`);
  if (deliberation.outcome !== 'escalate') return Exit.held;
  if (signal.aborted) return Exit.interrupted;
  return deliberation.record.failure === null ? Exit.finding : Exit.unmeasured;
}
