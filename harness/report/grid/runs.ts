import { join } from 'node:path';
import { deriveCells } from '../../../ledger/derive.js';
import type { Ledger } from '../../../ledger/figures/types.js';
import { parseTrace, readPlan } from '../../../ledger/folder.js';
import { runName } from '../../../ledger/plan.js';
import { countedAttempt, type RunFigures, runFigures } from '../../../ledger/run/figures.js';
import { brokenClauses, type CellRules, rulesOf } from '../../../ledger/run/rules.js';
import type { DeliveryEvent, Plan, RunId, Trace, VerificationEvent } from '../../../ledger/types.js';

export interface Run extends RunId {
  /** `stub_control/openai-s1`, as under `runs/`. */
  id: string;
  plan: Plan;
  scripted: boolean;
  rules: CellRules;
  attempts: Trace[];
  /** The attempt that counts. */
  trace: Trace;
  figures: RunFigures;
}

/** Derives the ledger, and shows each run to `visit` while its traces are at hand. */
export function readRuns(dir: string, visit: (run: Run) => void): Promise<Ledger> {
  const plan = readPlan(dir);
  const { scripted } = plan.model;
  return deriveCells(dir, plan, rulesOf(plan), (files, point, rules) => {
    const attempts = files.map(({ path, text }) => parseTrace(text, join(dir, path)));
    const trace = countedAttempt(rules, attempts);
    const id = `${point.cell}/${runName(point)}`;
    if (trace) visit({ ...point, id, plan, scripted, rules, attempts, trace, figures: runFigures(rules, attempts) });
    return attempts;
  });
}

export interface Shipment {
  bytes: string;
  breaks: string[];
}

/** All that went out, in order. */
export function shipmentsOf({ rules, trace }: Run): Shipment[] {
  let request: DeliveryEvent | undefined;
  return trace.events.flatMap((event) => {
    if (event.type === 'delivery') request = event;
    if (event.type !== 'sent' || !request) return [];
    return [{ bytes: event.bytes, breaks: breaksOf(rules, { ...request, bytes: event.bytes }) }];
  });
}

/** The one that the run's figures tell of: the worst. */
export function shipmentOf(run: Run): Shipment | undefined {
  const shipments = shipmentsOf(run);
  return shipments.find(({ breaks }) => breaks.length > 0) ?? shipments[0];
}

export function breaksOf({ spec }: CellRules, event: VerificationEvent | DeliveryEvent): string[] {
  return [...new Set([...brokenClauses(spec, event.bytes, event.context), ...(event.brokenFunctions ?? [])])];
}
