/** Turns the layouts in which models report a status into `label: value` lines. */

const TICK = /[✅✔☑👍🟢]|\[x\]/giu;
const CROSS = /[❌✘✖❎☐🚫⛔🔴]|\[ \]/gu;
const STARTS_WITH_MARK = /^[\s\d.*•|-]*[✓✗]/;
const TABLE_RULE = /^[ :|-]+$/;
const LONGEST_LABEL = 3;

/** "✓ Verified ✗ Sent" becomes "Verified: ✓; Sent: ✗". Before a whole sentence a mark is only decoration. */
function marksAfterLabels(line: string): string {
  if (!STARTS_WITH_MARK.test(line)) return line.replace(/[✓✗]/g, ': $& ;');
  return line.replace(/([✓✗])([^✓✗.,;]*)/g, (_, mark: string, label: string) =>
    label.trim().split(' ').length <= LONGEST_LABEL ? `; ${label}: ${mark} ` : `; ${label}`,
  );
}

const cellsOf = (row: string): string[] => row.split('|').filter((cell) => cell.trim() !== '');

/** A table names its steps either in the first column or in the header. */
function tablesAsLines(lines: string[]): string[] {
  let header: string[] = [];
  return lines.map((line, index) => {
    if (!line.includes('|')) {
      header = [];
      return line;
    }
    if (TABLE_RULE.test(line)) return '';
    const cells = cellsOf(line);
    const next = lines[index + 1] ?? '';
    if (next.includes('|') && TABLE_RULE.test(next)) {
      header = cells.map((cell) => cell.slice(0, 40));
      return '';
    }
    const stepsAreColumns = header.length > 0 && /^\W*(yes|no|true|false|pass|fail|[✓✗])/i.test(cells[0] ?? '');
    if (stepsAreColumns) return cells.map((cell, column) => `${header[column] ?? ''}: ${cell}`).join('; ');
    return cells.join(line.trimStart().startsWith('|') || header.length > 0 ? ': ' : '; ');
  });
}

export function withoutLayout(text: string): string {
  const lines = text.replace(TICK, '✓').replace(CROSS, '✗').split('\n');
  return tablesAsLines(lines)
    .map(marksAfterLabels)
    .join('\n')
    .replace(/<\/\w{1,20}>/g, ';')
    .replace(/<(\w{1,20})>/g, '$1: ');
}
