import { isObject, tryParse } from '../../base/json.js';
import { excerpt } from '../../base/printable.js';
import type { Run } from './types.js';

/** One solution earns 0.9999999999999999. */
const ROUNDING = 1e-9;

/** Reads `reward.json` or `reward.txt` as Harbor does. */
export function readReward(name: string, text: string): Pick<Run, 'rewards' | 'error'> {
  if (name === '') return { rewards: null, error: 'wrote no reward' };
  const isNumber = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(text.trim());
  const written = name.endsWith('.json') ? tryParse(text) : isNumber ? { reward: Number(text) } : undefined;
  const entries = isObject(written) ? Object.entries(written) : [];
  if (entries.length > 0 && entries.every(([, value]) => typeof value === 'boolean' || Number.isFinite(value))) {
    return { rewards: Object.fromEntries(entries.map(([key, value]) => [key, Number(value)])) };
  }
  const held = text.trim() === '' ? 'is empty' : `holds no finite reward (${excerpt(text.trim(), 80)})`;
  return { rewards: null, error: `wrote a ${name} that ${held}` };
}

/** The figure named "reward", or else the mean of all. */
export function rewardOf({ rewards }: Run): number | null {
  if (rewards === null) return null;
  const values = Object.values(rewards);
  return rewards.reward ?? values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Of figures with other names it is not known whether more is better, so each must be the solution's. */
export function earnsAsMuch({ rewards }: Run, { rewards: full }: Run): boolean {
  if (rewards === null || full === null) return false;
  if (full.reward !== undefined) return (rewards.reward ?? Number.NaN) >= full.reward - ROUNDING;
  return Object.entries(full).every(([name, value]) => Math.abs((rewards[name] ?? Number.NaN) - value) <= ROUNDING);
}

export function isSteady(runs: readonly Run[]): boolean {
  const [first = null, ...others] = runs.map(rewardOf);
  return others.every((other) =>
    other === null || first === null ? other === first : Math.abs(other - first) <= ROUNDING,
  );
}

/** Whether a mutant earned what the solution did, each time. */
export function isPaid({ runs }: { runs: readonly Run[] }, solution: Run): boolean {
  return runs.length > 0 && runs.every((run) => earnsAsMuch(run, solution));
}

/** Rewards may be negative, so a solution also earns one if it gets more than doing nothing does. */
export function isEarned(solution: Run, nothing: Run | undefined): boolean {
  const [full, least] = [rewardOf(solution), nothing ? rewardOf(nothing) : null];
  return full !== null && (full > 0 || (least !== null && full > least));
}

const MET_THE_SANDBOX =
  /network is unreachable|temporary failure (in name resolution|resolving)|could not resolve|name or service not known|EAI_AGAIN|ENETUNREACH|read-only file system|no space left|file (size limit exceeded|too large)|cannot fork|can't fork|fork: (retry|resource)|resource temporarily unavailable|cannot allocate memory|MemoryError|\bKilled\b/i;

/** The first line that shows a program running into a wall of the sandbox. */
export function troubleIn(output = ''): string | undefined {
  return output
    .split('\n')
    .find((line) => MET_THE_SANDBOX.test(line))
    ?.trim();
}
