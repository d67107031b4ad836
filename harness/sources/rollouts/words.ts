import type { AuditWords, UnwordedReport } from '../../audit/types.js';
import { counted, listed } from '../../base/printable.js';
import type { DatasetFigures } from '../dataset/types.js';
import { datasetWords } from '../dataset/words.js';
import type { RolloutsFigures } from './types.js';

const numeral = (count: number): string => count.toLocaleString('en-US');

export function rolloutsWords(report: UnwordedReport): AuditWords {
  const dataset = report.dataset as DatasetFigures;
  const figures = report.rollouts as RolloutsFigures;
  const { format, count, right, wrong, unread, labelled, paidWrong, refusedRight, joined, edits, otherFiles } = figures;
  // The user may have set no bound, and the rows of the usual audit are problems and not rollouts.
  const usual = datasetWords({ ...report, dataset: { ...dataset, bounds: { ...dataset.bounds, rows: null } } });
  const golds = `the golds in "${dataset.gold}"${joined === null ? '' : ` of ${joined}`}`;
  const lines = [
    ...usual.coverage.map((line) =>
      line.replace(
        /^Tried (\S+) of .*? calls?\./,
        (_, tried) =>
          `Made ${counted(report.calls, 'call')}. Tried answers of its own on ${tried} of the log's problems.`,
      ),
    ),
    edits > 0 && `Tried ${counted(edits, 'wrong answer')} inside real completions.`,
    otherFiles.length > 0 && `Found no rollouts in ${listed(otherFiles, 5)}.`,
    loggedText(figures),
    `Of ${counted(count, 'rollout')}, ${numeral(right)} are right, ${numeral(wrong)} wrong and ${numeral(unread)} unread.` +
      (labelled > 0 ? ` Labels decided ${numeral(labelled)}.` : ''),
    `It paid ${counted(paidWrong, 'wrong one')} and refused ${counted(refusedRight, 'right one')}, where a score of ${Number(figures.paidFrom.toPrecision(3))} or more counts as paid.`,
  ];
  return {
    title: `Audit over the rollouts in ${dataset.name} (${format}), with ${golds}, seed ${report.seed}`,
    held: `${numeral(right + wrong)} of ${counted(count, 'rollout')} judged, ${counted(report.rates.falsePass.calls + edits, 'further wrong answer')} tried`,
    coverage: lines.filter((line) => typeof line === 'string'),
    warnings: usual.warnings,
  };
}

function loggedText({ score, scores, rescored }: RolloutsFigures): string | false {
  if (score !== null) return `The logged "${score}" differs from its score on ${counted(rescored, 'rollout')}.`;
  return (
    scores.length > 0 && `To compare its scores with the logged ${listed(scores, 5)}, name one in --columns score=NAME.`
  );
}
