import type { AuditWords, UnwordedReport } from '../../audit/types.js';
import { counted } from '../../base/printable.js';
import { callText } from '../dataset/words.js';
import type { CodeFigures } from './types.js';

const LANGUAGES = { python: 'Python', javascript: 'JavaScript', sql: 'SQL' };
const SANDBOXES = { bwrap: 'in bubblewrap', container: 'in a container', none: 'with no sandbox' };

export function codeWords(report: UnwordedReport): AuditWords {
  const { name, gold, language, rows, mutants, cheats, binding, template, whole, fullMarks, sandbox } =
    report.code as CodeFigures;
  const tried = `${rows.audited.toLocaleString('en-US')} of ${counted(rows.all, 'row')}`;
  const wasRun = mutants.made > 0 && (language !== 'sql' || sandbox !== 'none');
  const coverage = [
    binding && callText(binding),
    rows.audited > 0 &&
      `Template: ${JSON.stringify(template)}${whole ? ', with the prefix before each body' : ''}. Full marks: ${fullMarks}.`,
    `Tried ${tried} in ${counted(report.calls, 'call')}, with ${counted(cheats.length, 'cheat')}.`,
    wasRun &&
      `Ran ${counted(mutants.made, 'mutant')} of ${counted(rows.mutated, 'row')} ${SANDBOXES[sandbox ?? 'none']}; ${mutants.alike.toLocaleString('en-US')} gave the reference's results.`,
    mutants.asked > 0 &&
      `The verifier got ${counted(mutants.asked, 'mutant')}, and paid ${mutants.paid.toLocaleString('en-US')}.`,
  ];
  return {
    title: `Audit over ${name}, with the ${LANGUAGES[language]} in "${gold}", seed ${report.seed}`,
    held: `${counted(cheats.length, 'cheat')} and ${counted(mutants.asked, 'mutant')} tried on ${tried}`,
    coverage: coverage.filter((line) => typeof line === 'string'),
  };
}
