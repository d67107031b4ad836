// The warm process behind a language, in a sandbox where there is one.
import { howItEnded } from '../../../base/child.js';
import { keepWarm } from '../../../base/warm-child.js';
import type { Sandbox } from '../../../sandbox/types.js';

const LOAD_LIMIT_MS = 120_000;
/** Each program has limits of its own, so this only ends a host that one of them has broken. */
const JOB_LIMIT_MS = 600_000;

/** The host went before it had answered, which says nothing of the verifier. */
export class HostLost extends Error {}

export interface Host {
  ask<Result>(ask: string, given: object): Promise<Result>;
  close(): Promise<void>;
}

export function openHost(name: string, command: string[], env: NodeJS.ProcessEnv, sandbox: Sandbox): Host {
  const warm = keepWarm({
    command,
    env,
    sandbox,
    channel: 'stdio',
    loadMs: LOAD_LIMIT_MS,
    code: 'environment',
    explain: (exit) =>
      `mustfail's process for ${name} ${howItEnded(exit)}. ${exit.stderr.trim().split('\n').at(-1)}`.trim(),
  });
  return {
    async ask<Result>(ask: string, given: object) {
      const answer = await warm.call({ ask, given }, AbortSignal.timeout(JOB_LIMIT_MS));
      if ('lost' in answer) throw new HostLost(answer.lost);
      return answer.reply.result as Result;
    },
    close: warm.close,
  };
}
