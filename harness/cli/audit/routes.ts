import { createModel } from '../../../recorder/model.js';
import { readRequest } from '../../../recorder/read.js';
import { startRecorder } from '../../../recorder/recorder.js';
import type { Exchange } from '../../../recorder/types.js';
import { spokenWires } from '../../../recorder/wires.js';
import { readEvidence } from '../../audit/evidence.js';
import type { Injection } from '../../audit/lane.js';
import { MustfailError } from '../../base/error.js';
import { endpointOf } from '../endpoint.js';
import type { AuditFlags } from './flags.js';
import type { Route } from './verifier.js';

export interface Routes {
  open(injection: Injection): Route;
  close(): Promise<void>;
}

/** A recorder between the verifier and its model, with a channel for each lane. */
export async function openRoutes(flags: AuditFlags, lanes: number): Promise<Routes> {
  const replay = flags.replay === undefined ? undefined : recordedExchanges(flags.replay);
  const first = replay?.[0];
  const name = flags.model ?? (first ? readRequest(first).model : '');
  if (flags.judge !== undefined && name === '') throw new MustfailError('usage', '--judge needs --model.');
  const endpoint = replay ? undefined : endpointOf(flags);
  const spoken = endpoint && flags.judge !== undefined ? await spokenWires(endpoint, name) : [];
  const wire = first?.wire ?? spoken[0] ?? 'chat';
  const recorder = await startRecorder({ endpoint });
  return {
    open(injection) {
      // A verifier that brings its own key shows no token, so its calls can be placed only when there is one lane.
      const channel = recorder.open({ replay, inject: () => injection.fault, guests: lanes === 1 });
      return { channel, model: createModel(channel, { name, wire }) };
    },
    close: () => recorder.close(),
  };
}

/** The exchanges of an earlier audit, numbered as if one channel had carried them all. */
function recordedExchanges(dir: string): Exchange[] {
  let call = 0;
  return readEvidence(dir)
    .calls.flatMap(({ exchanges }) => (exchanges ?? []).toSorted((a, b) => a.call - b.call))
    .map((exchange) => {
      if (exchange.attempt === 1) call += 1;
      return { ...exchange, call };
    });
}
