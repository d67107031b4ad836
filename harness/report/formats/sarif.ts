import { digestText } from '../../base/digest.js';
import { version } from '../../base/package.js';
import { excerpt, printable } from '../../base/printable.js';
import { blockLines } from '../entries.js';
import type { Entry, View } from '../types.js';
import { blockText, lineText } from './markdown.js';

/** GitHub refuses a run with more results, and a description of more than 1,024 characters. */
const MAX_RESULTS = 25_000;
const MAX_DESCRIPTION = 450;

/** Only what changes the result belongs in a pull request, so warnings and accepted findings are left out. */
const LEVELS: Record<string, string> = { finding: 'error', unmeasured: 'warning' };

/**
 * SARIF 2.1.0. Each finding is a rule of its own: all the findings of a verifier stand on one line, where GitHub would
 * take two results of one rule for the same alert. `fallback` is the file of those whose verifier has none.
 */
export function renderSarif({ id, entries, properties }: View, fallback: string): string {
  const shown = Object.keys(LEVELS)
    .flatMap((severity) => entries.filter(({ finding }) => finding.severity === severity))
    .slice(0, MAX_RESULTS);
  const idOf = ({ finding }: Entry): string => printable(`${id}/${finding.id}`);
  const rules = new Map(shown.map((entry) => [idOf(entry), ruleOf(entry, idOf(entry))]));
  const results = shown.map((entry) => {
    const { file, line } = entry.place ?? { file: fallback, line: 1 };
    const uri = file.split('/').map(encodeURIComponent).join('/');
    return {
      ruleId: idOf(entry),
      level: LEVELS[entry.finding.severity],
      message: { text: messageText(entry) },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line, endLine: line } } }],
      // An alert then stays the same while the verifier is edited, until its finding is gone.
      partialFingerprints: { primaryLocationLineHash: `${digestText(idOf(entry)).slice(0, 16)}:1` },
    };
  });
  const run = {
    tool: { driver: { name: 'mustfail', semanticVersion: version, rules: [...rules.values()] } },
    automationDetails: { id: `mustfail/${printable(id)}/` },
    results,
    properties,
  };
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function ruleOf({ finding, title, blocks }: Entry, id: string): object {
  const description = (text: string) => ({ text: excerpt(printable(text), MAX_DESCRIPTION) });
  return {
    id,
    name: finding.kind,
    shortDescription: description(title),
    fullDescription: description(finding.fault || title),
    help: {
      text: [printable(title), ...blockLines(blocks)].join('\n'),
      markdown: [lineText(title), ...blocks.map(blockText)].join('\n\n'),
    },
    defaultConfiguration: { level: LEVELS[finding.severity] },
  };
}

/** In a message, SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function messageText({ title, finding: { fault } }: Entry): string {
  const text = fault && !title.includes(fault) ? `${title.replace(/\.$/, '')}. ${fault}` : title;
  return printable(text).replace(/[{}]/g, '$&$&').replaceAll('](', '] (');
}
