// Whether one judge agrees with the labels more than another, on the rows that both were asked.
import { canonicalJson } from '../../base/digest.js';
import { counted } from '../../base/printable.js';
import { mean, signTest } from '../../base/statistics/paired.js';
import { ratingsOf } from './figures.js';
import type { JudgeRecord } from './record.js';

export interface JudgeChange {
  rows: number;
  /** The rows on which the second judge is nearer to the label, and those on which it is further. */
  better: number;
  worse: number;
  /** Two-sided and exact. For verdicts it is McNemar's test. */
  p: number;
  beyondNoise: boolean;
}

export function compareJudges(before?: JudgeRecord, after?: JudgeRecord): JudgeChange | undefined {
  if (!before?.panel.labelled || !after?.panel.labelled) return undefined;
  const earlier = errorsOf(before);
  const gains = [...errorsOf(after)].flatMap(([key, error]) =>
    earlier.has(key) ? (earlier.get(key) ?? 0) - error : [],
  );
  const [better, worse] = [gains.filter((gain) => gain > 0).length, gains.filter((gain) => gain < 0).length];
  const p = Math.min(1, 2 * signTest(Math.max(better, worse), Math.min(better, worse)));
  return gains.length > 0 ? { rows: gains.length, better, worse, p, beyondNoise: p < 0.05 } : undefined;
}

/** By a row's content, since the two files may differ in their order. */
function errorsOf(record: JudgeRecord): Map<string, number> {
  return new Map(
    record.panel.rows.flatMap(({ artifact, other = null, context, label }, row): [string, number][] => {
      const errors = ratingsOf(record, row).flatMap(([right, said]) => (said === null ? [] : Math.abs(said - right)));
      return errors.length > 0 ? [[canonicalJson([artifact, other, context, label]), mean(errors)]] : [];
    }),
  );
}

export function judgeChangeText({ rows, better, worse, p, beyondNoise }: JudgeChange): string {
  const verdict = beyondNoise
    ? `B is ${better > worse ? 'better' : 'worse'} by more than noise`
    : 'That is within noise';
  return `Of ${counted(rows, 'row')} in both, B is nearer to the label on ${better} and further on ${worse}. ${verdict} (p = ${p.toPrecision(2)}).`;
}
