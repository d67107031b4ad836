import { Pool } from 'undici';
import { median } from './turns.js';

const [AT_ONCE, TOGETHER, SINGLY] = [16, 600, 100];
export const CALLS_A_TURN = TOGETHER + SINGLY;

export interface Route {
  origin: string;
  key: string;
}

let sent = 0;

/** Requests a second with many at a time, then the median time of one at a time. */
export async function loadTurn({ origin, key }: Route, stream: boolean): Promise<Record<'rate' | 'ms', number>> {
  const pool = new Pool(origin);

  async function callMs(): Promise<number> {
    // Each prompt is new, so that no proxy can answer from what it has recorded.
    const messages = [{ role: 'user', content: `Question ${++sent}.` }];
    const started = performance.now();
    const { statusCode, body } = await pool.request({
      path: '/v1/chat/completions',
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'gpt-4o', stream, messages }),
    });
    const text = await body.text();
    if (statusCode !== 200 || !text.includes('short')) throw new Error(`${origin} answered ${statusCode}: ${text}`);
    return performance.now() - started;
  }

  try {
    const started = performance.now();
    let left = TOGETHER;
    const lane = async (): Promise<void> => {
      while (left-- > 0) await callMs();
    };
    await Promise.all(Array.from({ length: AT_ONCE }, lane));
    const rate = TOGETHER / ((performance.now() - started) / 1000);
    const times: number[] = [];
    while (times.length < SINGLY) times.push(await callMs());
    return { rate, ms: median(times) };
  } finally {
    await pool.destroy();
  }
}
