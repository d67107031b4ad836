import { structuredPatch } from 'diff';
import { canonicalJson } from '../../base/digest.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import { counted, printable } from '../../base/printable.js';
import type { Artifact } from '../../spec/types.js';

const MAX_LINES = 16;
const MAX_WIDTH = 160;
const LEAD = 40;

/** The lines that turn `good` into `artifact`, marked `-` and `+`. If the two are the same, the artifact itself. */
export function diffLines(good: Artifact, artifact: Artifact): string[] {
  const written = (value: Artifact): string =>
    typeof good === 'string' && typeof value === 'string' ? value : jsonText(parseExact(canonicalJson(value)), 2);
  const [before, after] = [written(good), written(artifact)];
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 2, maxEditLength: 500 });
  const changes = patch?.hunks.flatMap(({ lines }, index) => (index > 0 ? [' ...', ...lines] : lines)) ?? [];
  const lines = changes.length > 0 ? changes : after.split('\n').map((line) => (before === after ? ' ' : '+') + line);
  return withoutMiddle(lines.map((line, index) => `${line[0]} ${shownPart(line, counterpartOf(lines, index))}`));
}

/** The line that this one replaces or is replaced by. */
function counterpartOf(lines: string[], index: number): string {
  const [before, line, after] = [lines[index - 1], lines[index], lines[index + 1]];
  if (line?.startsWith('-') && after?.startsWith('+')) return after;
  return line?.startsWith('+') && before?.startsWith('-') ? before : '';
}

/** A long line is shown from where it differs, and by its end. */
function shownPart(line: string, counterpart: string): string {
  const [own, other] = [[...line.slice(1)], [...counterpart.slice(1)]];
  if (own.length === 0 && line[0] !== ' ') return '(empty line)';
  if (own.length <= MAX_WIDTH) return printable(own.join(''));
  const differs = own.findIndex((character, index) => character !== other[index]);
  const start = Math.max(0, (differs === -1 ? own.length : differs) - LEAD);
  const rest = own.slice(start);
  const gap = `[${counted(rest.length - MAX_WIDTH, 'more character')}]`;
  const shown =
    rest.length <= MAX_WIDTH + LEAD ? rest : [...rest.slice(0, MAX_WIDTH - LEAD), gap, ...rest.slice(-LEAD)];
  return (start > 0 ? '...' : '') + printable(shown.join(''));
}

function withoutMiddle(lines: string[]): string[] {
  if (lines.length <= MAX_LINES + 1) return lines;
  const half = MAX_LINES / 2;
  return [...lines.slice(0, half), `  [${lines.length - MAX_LINES} more lines]`, ...lines.slice(-half)];
}
