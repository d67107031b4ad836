// How findings are shown, whichever command made them.

import { groupsOf } from '../base/maps.js';
import { counted, printable, printableLines } from '../base/printable.js';
import type { Changes } from '../findings/diff.js';
import type { Finding, Report } from '../findings/finding.js';
import { facts, fold, note, quote } from './blocks.js';
import type { Block, Step } from './page.js';
import type { Entry } from './types.js';

/** Adds what is said of every finding: its id, and what the baseline makes of it. */
export function entryOf(finding: Finding, subjects: string[], { title, link, blocks }: Step): Entry {
  const { id, severity, reason, grown } = finding;
  const isFault = severity === 'finding' || severity === 'accepted';
  const found = [...(grown ? [note(grownText(finding))] : []), ...blocks, ...(isFault ? [facts({ Id: id })] : [])];
  const entry = {
    finding,
    subjects,
    title,
    link,
    mark: severity === 'finding' ? 'bad' : 'unsure',
    blocks: found,
  } as const;
  if (severity !== 'accepted') return entry;
  const excused = [facts({ Reason: reason || 'None is given.' }), fold('What was found', found)];
  return { ...entry, title: `Accepted. ${title}`, blocks: excused };
}

/** The entries that get a heading. Of those with one cause the first stands for all, and names the others. */
export function byCause(entries: readonly Entry[]): Entry[] {
  const keyOf = ({ finding: { id, cause, severity } }: Entry): string => `${severity} ${cause ?? id}`;
  return groupsOf(
    entries.filter(({ blocks }) => blocks.length > 0),
    keyOf,
  ).map(([first, ...others]) => {
    if (others.length === 0) return first;
    const lines = others.flatMap(({ title, finding }) => [
      `${title} [${finding.id}]`,
      ...(finding.grown ? [`  ${grownText(finding)}`] : []),
    ]);
    const label = `The same cause gives ${counted(others.length, 'more finding')}:`;
    return { ...first, blocks: [...first.blocks, quote(label, lines.map(printable).join('\n'))] };
  });
}

/** As plain text, for a terminal and for JUnit. */
export function blockLines(blocks: readonly Block[]): string[] {
  const indented = (lines: string[]): string[] => lines.map((line) => `  ${printable(line)}`);
  return blocks.flatMap((block) => {
    switch (block.type) {
      case 'note':
        return printable(block.text);
      case 'diff':
        return indented(block.lines);
      case 'facts':
        return block.facts.map(([name, value]) => printable(`${name}: ${value}`));
      case 'fold':
        return blockLines(block.blocks);
    }
    if (block.command) return `${block.label} ${printableLines(block.text)}`;
    return [...(block.label ? [block.label] : []), ...indented(block.text.split('\n'))];
  });
}

function grownText({ beyond = [] }: Finding): string {
  return `The baseline accepts this id, but the fault now goes further than its entry says (${beyond.join('; ')}).`;
}

export function goneText(id: string): string {
  return `${id} was not found again. --update-baseline removes it from the baseline.`;
}

/** What the baseline made of a report, a line each. `textOf` names a finding. */
export function baselineLines<One extends Finding>(
  { findings, accepted, gone }: Report<One>,
  textOf?: (finding: One) => string,
): string[] {
  const named = (one: One): string => (textOf ? `${textOf(one)} [${one.id}]` : one.id);
  return [
    ...findings.filter(({ grown }) => grown).map((one) => `grown: ${one.id}. ${grownText(one)}`),
    ...accepted.map(
      (one) => `accepted: ${named(one)}. ${one.reason ? `Reason: ${one.reason}` : 'No reason is given.'}`,
    ),
    ...gone.map((id) => `gone: ${goneText(id)}`),
  ].map(printable);
}

export function changeLines<One extends Finding>(changes: Changes<One>, textOf: (finding: One) => string): string[] {
  const lists = {
    new: changes.added,
    gone: changes.gone,
    'not looked for': changes.unseen,
    'in both': changes.kept,
    'new warning': changes.warnings.added,
    'warning gone': changes.warnings.gone,
  };
  return Object.entries(lists).flatMap(([title, list]) =>
    list.map((one) => {
      const growth = list === changes.added && one.beyond?.length ? ` (${one.beyond.join('; ')})` : '';
      return printable(`${title.padEnd(16)}${textOf(one)} [${one.id}]${growth}`);
    }),
  );
}
