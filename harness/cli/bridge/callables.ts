// A callable of the Python process, as a verifier or a listener.
import { randomUUID } from 'node:crypto';
import { dirname } from 'node:path';
import { sourceOf } from '../../audit/verifier-code.js';
import type { JsonObject } from '../../base/json.js';
import type { Host, JobListener, WarmChild } from '../../base/warm-child.js';
import { verifierIn } from '../../verifiers/python/verifier.js';
import { modeWithoutExit } from '../../verifiers/result.js';
import type { ModuleVerifier, VerdictMode } from '../../verifiers/types.js';
import { type ClientJob, openJob, untilFree } from './channel.js';

/** What Python says of a verifier. */
export interface Introduction {
  /** As the process of a verifier in a file says it when it is ready. */
  signature: JsonObject;
  file: string | null;
  source: string;
}

/** It differs from a verifier in a file only in the process that makes the calls. */
export function clientVerifier(option: string, introduction: Introduction, mode?: VerdictMode): ModuleVerifier {
  const { signature, file, source } = introduction;
  const folders = file === null ? [] : [dirname(file)];
  const verifier = verifierIn(clientAsChild(option, signature), { mode: modeWithoutExit(mode), cwd: '.', folders });
  // An audit reads a function's text for the form of an answer, and to see whether earlier calls can be resumed. The
  // state of a closure does not show in its text, so they never can.
  const unique = randomUUID();
  const text = (): string => [source, file && sourceOf({ verifier: file }), unique].join('\n');
  return Object.assign(verifier, { toString: text });
}

export function clientListener(option: string): (value: unknown) => Promise<void> {
  return (value) => {
    const heard = new Promise<void>((resolve, reject) => {
      const job = openJob(option, { value }, ({ raised }) => {
        job.close();
        if (raised === undefined) resolve();
        else reject(new Error(`${option} raised ${raised}.`));
      });
    });
    // Python has passed the error on to its caller already, and not every listener is awaited.
    heard.catch(() => {});
    return heard;
  };
}

/** Where a child would be ended, Python is told to stop the job. Other jobs go on. */
function clientAsChild(option: string, signature: JsonObject): WarmChild {
  function host(): Host {
    const open = new Map<ClientJob, JobListener>();
    return {
      ready: untilFree().then(() => signature),
      isAlive: () => true,
      open(message, listener) {
        const job = openJob(option, message, listener.onMessage);
        open.set(job, listener);
        const send = (): never => {
          throw new Error('A job for a callable takes one message.');
        };
        return { send, close: () => void (open.delete(job) && job.close()) };
      },
      async end(reason) {
        for (const [job, listener] of open) {
          await job.stop();
          listener.onLost(`The call ${reason}.`, { code: null, signal: null, killed: reason, stdout: '', stderr: '' });
        }
      },
    };
  }

  const call: WarmChild['call'] = (message, signal) =>
    new Promise((resolve) => {
      const stop = (): unknown => job.stop().then(() => resolve({ lost: 'The call timed out.' }));
      const job = openJob(option, message, (reply) => {
        signal.removeEventListener('abort', stop);
        job.close();
        resolve({ reply });
      });
      signal.addEventListener('abort', stop, { once: true });
    });

  return { host, call, close: async () => {} };
}
