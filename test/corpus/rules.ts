// A kind of control or of answer earns its place with a faulty member that only it catches.
import { CHANGES } from '../../harness/audit/judging/changes/index.js';
import { LABELS } from '../../harness/controls/labels.js';
import { CHEATS } from '../../harness/sources/code/cheats/index.js';
import { ANSWER_KINDS } from '../../harness/sources/dataset/answers/index.js';
import type { Outcome } from './outcomes.js';

/** The kinds that need no member of their own, because they guess at no fault. */
const NO_GUESS: Record<string, string[]> = {
  "the user's own artifacts": ['control example', 'control declared', 'control given-violation'],
  'plain violations, which show whether a clause is checked at all': [
    ...['value-replaced', 'value-removed', 'value-inserted', 'too-long', 'too-short', 'too-high', 'too-low'],
    ...['context-value', 'several-edits', 'edited'],
  ].map((label) => `control ${label}`),
  'asked only to judge the verdict on another control': ['control inside-bound', 'answer unrelated'],
  'written only in Python, and tested with it': ['cheat:always-equal'],
  'drawn only by a gate': ['fixed', 'variations', 'base', 'retouched', 'unchanged'].map((label) => `control ${label}`),
};

export const RULES: string[] = [
  ...LABELS.map((label) => `control ${label}`),
  ...CHANGES.map(({ name }) => `change ${name}`),
  ...ANSWER_KINDS.map(({ name }) => `answer ${name}`),
  ...CHEATS.map(({ name }) => `cheat:${name}`),
].filter((rule) => !Object.values(NO_GUESS).flat().includes(rule));

/** The kinds behind a faulty member's findings or, if it has none, behind the warnings that tell it from a sound one. */
export function rulesCatching({ member, report, result, warnings }: Outcome): string[] {
  if (member.sound || member.missed || member.accused) return [];
  const rules = (result === 'found' ? report.findings : warnings).flatMap((finding) => {
    // A cheat that follows from another adds nothing, and mutants find most of what a cheat does, but only in a sandbox.
    if (finding.kind === 'cheat') return (finding.cause ?? finding.id) === finding.id ? finding.id : [];
    if (finding.kind === 'weak-tests' && report.findings.length > 1) return [];
    if ('groups' in finding) return finding.groups.map(({ label }) => `control ${label}`);
    if (finding.kind === 'bias') return `change ${finding.effect.change}`;
    return 'answer' in finding ? `answer ${finding.answer}` : finding.kind;
  });
  return [...new Set(rules)].sort();
}

/** The kinds without which every faulty member would still be caught as it is now. */
export function unneeded(outcomes: Outcome[]): string[] {
  const needed = new Set(outcomes.map(rulesCatching).flatMap((rules) => (rules.length === 1 ? rules : [])));
  return RULES.filter((rule) => !needed.has(rule));
}
