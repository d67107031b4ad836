import type { Spec } from '../spec/types.js';
import { callOnLane, type Lane } from './lane.js';
import type { AuditCall, AuditControl, AuditEvidence, Purpose } from './types.js';

/** With a known-good among them, this many errors and no verdict show that the verifier does not run. */
const ERRORS_BEFORE_STOP = 3;

export interface CallerOptions {
  spec: Spec;
  /** As many calls run at a time as there are lanes. */
  lanes: [Lane, ...Lane[]];
  timeoutMs: number;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface Caller {
  /** Runs these controls, the first of them alone. */
  runAll(indexes: number[]): Promise<void>;
  /** One more call, or `undefined` if the audit has stopped or its calls are spent. */
  runOne(control: number, purpose: Purpose): Promise<AuditCall | undefined>;
}

/** Makes the calls of an audit, within its bound, and adds each to the evidence. */
export function createCaller(evidence: AuditEvidence, options: CallerOptions): Caller {
  const { spec, lanes, timeoutMs, signal, onProgress } = options;

  async function call(lane: Lane, control: number, purpose: Purpose): Promise<AuditCall | undefined> {
    if (signal?.aborted) evidence.stopped = 'interrupted';
    if (evidence.stopped) return undefined;
    const subject = purpose.purpose === 'shrink' ? purpose.smaller : (evidence.controls[control] as AuditControl);
    const fault = purpose.purpose === 'fault' ? purpose.fault : undefined;
    const answer = await unlessAborted(callOnLane(lane, subject, { spec, timeoutMs, fault }), signal);
    if (answer === undefined) evidence.stopped = 'interrupted';
    return answer && { ...purpose, control, ...answer };
  }

  async function runAll(indexes: number[]): Promise<void> {
    const calls: AuditCall[] = [];
    let [next, done, answered] = [0, 0, false];
    async function runNext(lane: Lane): Promise<void> {
      const position = next++;
      const made = await call(lane, indexes[position] as number, { purpose: 'control' });
      if (made === undefined) return;
      calls[position] = made;
      answered ||= made.result.verdict !== 'error';
      done += 1;
      onProgress?.(done, indexes.length);
      if (!answered && done >= ERRORS_BEFORE_STOP) evidence.stopped ??= 'no-verdict';
    }
    const drain = async (lane: Lane): Promise<void> => {
      while (next < indexes.length && !evidence.stopped) await runNext(lane);
    };
    if (indexes.length > 0) await runNext(lanes[0]);
    try {
      await Promise.all(lanes.map(drain));
    } finally {
      next = indexes.length;
    }
    evidence.calls = evidence.calls.concat(calls.filter(Boolean));
  }

  return {
    runAll,
    async runOne(control, purpose) {
      const { maxCalls } = evidence.plan;
      if (maxCalls !== null && evidence.calls.length >= maxCalls) return undefined;
      const made = await call(lanes[0], control, purpose);
      if (made) evidence.calls.push(made);
      return made;
    },
  };
}

/** A call that an interruption cut short says nothing about the verifier, so it is left out. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(undefined);
    signal?.addEventListener('abort', giveUp);
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', giveUp));
  });
}
