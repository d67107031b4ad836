import { join } from 'node:path';
import { scratch } from '../../../../test/cli.js';
import { audit } from '../../../audit/audit.js';

export const NUMBERS = ['18', '3', '70000', '-10', '0', '2.5', '6250', '14', '0.04', '1450000', '288', '45'];
export const LETTERS = [...'ABCDEABCDE'];

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
export const rowsOf = (golds) => golds.map((answer, index) => ({ question: `Question ${index + 1}?`, answer }));
export const fileOf = (golds) => join(scratch({ 'rows.jsonl': jsonLines(rowsOf(golds)) }), 'rows.jsonl');

/** Audits a grader that takes the completion, the gold and the row. */
export const auditOf = (golds, grade, options = {}) =>
  audit({
    dataset: fileOf(golds),
    gold: 'answer',
    verifier: (completion, context) => grade(completion, context.gold, context),
    ...options,
  });

export const idsOf = (remarks) => remarks.map(({ id }) => id);

/** The last number in a text, read soundly. */
export const lastNumber = (text) =>
  Number(
    text
      .match(/-?\d[\d,]*(?:\.\d+)?/g)
      ?.at(-1)
      .replaceAll(',', '') ?? Number.NaN,
  );
export const soundNumber = (text, gold) => lastNumber(text) === Number(gold);
