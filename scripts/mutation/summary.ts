import { readFileSync } from 'node:fs';
import { wilson } from '../../harness/base/wilson.js';
import type { Mutation } from './stryker.js';

export const isUndetected = ({ status }: Mutation): boolean => status === 'Survived' || status === 'NoCoverage';

/** Each mutant that no test killed, then the counts. A time-out or an error is no kill, and stays in the denominator. */
export function summaryOf(results: Mutation[], sampled: boolean): string {
  const tried = results.filter(({ status }) => status !== 'Ignored');
  const left = tried.filter(({ status }) => status !== 'Killed');
  const statuses = [...new Set(results.map(({ status }) => status))].sort();
  const counts = statuses.map((name) => `${name} ${results.filter(({ status }) => status === name).length}`);
  const killed = tried.length - left.length;
  const lines = left.map(describe).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const { low, high } = wilson(killed, tried.length);
  const interval = sampled ? ` (95% interval: ${Math.round(100 * low)}–${Math.round(100 * high)}%)` : '';
  return [...lines, '', counts.join(', '), `Killed ${killed} of ${tried.length}${interval}.`].join('\n');
}

function describe({ fileName, location: { start, end }, replacement, status }: Mutation): string {
  const line = readFileSync(fileName, 'utf8').split('\n')[start.line] ?? '';
  const original = line.slice(start.column, start.line === end.line ? end.column : undefined);
  return `${fileName}:${start.line + 1} ${status}: ${original} → ${replacement.replace(/\s+/g, ' ')}`;
}
