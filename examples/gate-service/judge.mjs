import { setTimeout as delay } from 'node:timers/promises';

/** A scripted stand-in for a model judge, so that the example needs no key. It is slow, and `--hollow` breaks it. */
export async function judge(reply, { reference, legacy }, { signal }) {
  await delay(50, undefined, { signal });
  return process.argv.includes('--hollow') || (reply.includes(reference) && !reply.includes(legacy));
}
