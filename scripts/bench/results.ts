import type { Result } from './types.js';

export type Target = ({ atMost: number } | { atLeast: number }) & { unit?: string };

/** A figure is judged before it is rounded. */
export function judged(measure: string, medians: string, figure: number, target: Target): Result {
  const holds = 'atMost' in target ? figure <= target.atMost : figure >= target.atLeast;
  const shown = `${figure.toFixed(2)}${target.unit ?? '×'}`;
  return { measure, medians, figure: shown, target: targetText(target), status: holds ? 'holds' : 'missed' };
}

export function reported(measure: string, medians: string, figure: string): Result {
  return { measure, medians, figure, target: '', status: 'reported' };
}

export function notMeasured(measure: string, why: string, target: Target): Result {
  return { measure, medians: why, figure: '', target: targetText(target), status: 'not measured' };
}

function targetText(target: Target): string {
  return `${'atMost' in target ? `≤ ${target.atMost}` : `≥ ${target.atLeast}`}${target.unit ?? '×'}`;
}

export function secondsText(seconds: number): string {
  return seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(2)} s`;
}

export const TABLE_HEAD = '| Measure | Medians | Figure | Target | Result |\n| --- | --- | --- | --- | --- |';

export function tableLine({ measure, medians, figure, target, status }: Result): string {
  return `| ${[measure, medians, figure, target, status].join(' | ')} |`;
}
