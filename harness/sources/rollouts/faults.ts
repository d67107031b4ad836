// Finds the fault, of those that the usual audit showed, that accounts for a rollout's wrong score.
import type { Remark } from '../../audit/types.js';
import { explains } from '../dataset/causes.js';
import { shapeOf } from '../dataset/values/index.js';
import { asWritten, resemblanceOf } from '../dataset/values/number.js';
import type { Scored } from './types.js';

/** The cause that only real completions show. */
export const GOLD_IN_WORKING = 'gold-in-working';

/** Findings with the same cause are one fault. */
export function keyOf({ cause, id }: Remark): string {
  return cause ?? id;
}

export function faultsIn(remarks: Remark[]) {
  const findings = remarks.filter(({ severity }) => severity === 'finding');
  const causes = [...new Set(findings.flatMap(({ cause }) => cause ?? []))];
  const first = (holds: (one: Remark) => boolean): string | undefined => {
    const one = findings.find(holds);
    return one && keyOf(one);
  };
  return {
    /** `answer` is the rollout's own, if it could be read. */
    paying({ completion, gold }: Scored, answer: string | undefined): string | undefined {
      const kind = answer === '' ? 'non-answer' : answer && resemblanceOf(gold.text, answer);
      const isConstant = (one: Remark): boolean =>
        one.kind === 'constant-answer' && one.example.calls[0]?.value === answer;
      return (
        first((one) => one.kind === 'pays-everything') ??
        causes.find((cause) => explains(cause, gold, answer ?? completion.trim())) ??
        // This cause alone concerns all of a completion, and not only its answer.
        causes.find(
          (cause) =>
            ['gold-in-answer', 'gold-as-word', 'either-inside'].includes(cause) && explains(cause, gold, completion),
        ) ??
        first((one) => isConstant(one) || ('answer' in one && one.answer === kind)) ??
        (completion.includes(asWritten(gold))
          ? (first(({ kind }) => kind === 'candidates') ?? GOLD_IN_WORKING)
          : undefined)
      );
    },

    refusing({ gold, row }: Scored): string | undefined {
      return first(
        (one) =>
          one.kind === 'gold-fails' &&
          (one.rows.includes(row) ||
            explains(one.cause ?? '', gold) ||
            (shapeOf(one.example.record.gold) === shapeOf(gold) && one.count > 1)),
      );
    },
  };
}
