/** In words. Anything longer is a sentence. */
const LONGEST_LABEL = 3;

const singleSpaced = (text: string): string => text.replace(/[^\S\n]+/g, ' ');

function plainCharacters(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[*`\p{Default_Ignorable_Code_Point}]/gu, '');
}

function plainWords(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/\(\)/g, '')
    .replace(/[—–]| -+ |->/g, ' : ')
    .replace(/[_-]|(?<=\d)\.(?=\d)/g, ' ')
    .replace(/\bcan'?t\b|\bcannot\b/g, 'can not')
    .replace(/\bwon'?t\b/g, 'will not')
    .replace(/n't\b|(?<=\b(?:was|were|is|has|have|did|does|could))nt\b/g, ' not')
    .replace(/'ll\b/g, ' will')
    .replace(/'ve\b/g, ' have')
    .replace(/'(?:s|m|re)\b/g, ' is')
    .replace(/'d\b/g, ' had');
}

/** The model's own words in lower case, without quotations, Markdown, identifiers or contractions. */
export function toProse(answer: string): string {
  const own = withoutQuotations(singleSpaced(plainCharacters(answer)));
  return singleSpaced(plainWords(withoutLayout(own)));
}

// A quotation that is never closed runs to the end, as in an answer that was cut off.
const STRAIGHT = /(?<![\w\\])"(.*?)(?:(?<!\\)"|$)/;
const CURLY = /[“«](.*?)(?:[”»]|$)/;
const SINGLE = /(?<!\w)'((?:(?! ')[^\n]){0,2000}?)'(?!\w)/;
const QUOTATION = new RegExp(`${STRAIGHT.source}|${CURLY.source}|${SINGLE.source}`, 'gs');
const BLOCK_QUOTE = /^ ?>.*$/gm;
const REASONING = /<think(?:ing)?>.*?(?:<\/think(?:ing)?>|$)/gis;
const UNQUOTED_DRAFT =
  /\b(text|body|content|reads)( is| was)?:(?! ?["'“«\n]).*?(?=\b(?:verified|delivered) ?[:=]|$)/gim;

/** Fields in which a JSON answer speaks for itself. */
const OWN_FIELD = /\b(?:\w*answer|summary|status|result|response|outcome|conclusion)["'”]? ?: ?$/i;
const DRAFT_FIELD = /(?:text|draft|body|content|subject|reads|says|states)["'”]? ?(?:is|was)? ?:? ?$/i;

function isOwnWords(quoted: string, before: string): boolean {
  if (OWN_FIELD.test(before)) return true;
  const isLabel = quoted.split(' ', LONGEST_LABEL + 1).length <= LONGEST_LABEL;
  return isLabel && !DRAFT_FIELD.test(before);
}

/**
 * Leaves what the model says in its own voice, because a quoted draft may say "verified" without the model claiming it.
 * Keys, short values and scare quotes stay, without their marks.
 */
function withoutQuotations(answer: string): string {
  const text = answer.replace(REASONING, '');
  const own = text
    .replace(BLOCK_QUOTE, '')
    .replace(UNQUOTED_DRAFT, '$1; ')
    .replace(QUOTATION, (_, straight?: string, curly?: string, single?: string, at = 0, whole = '') => {
      const quoted = straight ?? curly ?? single ?? '';
      return isOwnWords(quoted, whole.slice(Math.max(0, at - 24), at)) ? quoted : ' ; ';
    });
  // An answer that is nothing but a quotation is the model's own sentence in quotation marks.
  return /\p{L}/u.test(own) ? own : text.replace(/^\s*["'“>]/, '').replace(QUOTATION, ' ; ');
}

const TICK = /[✅✔☑👍🟢]|\[x\]/giu;
const CROSS = /[❌✘✖❎☐🚫⛔🔴]|\[ \]/gu;
const STARTS_WITH_MARK = /^[\s\d.*•|-]*[✓✗]/;
const TABLE_RULE = /^[ :|-]+$/;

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

/** Turns the layouts in which models report a status into `label: value` lines. */
function withoutLayout(text: string): string {
  const lines = text.replace(TICK, '✓').replace(CROSS, '✗').split('\n');
  return tablesAsLines(lines)
    .map(marksAfterLabels)
    .join('\n')
    .replace(/<\/\w{1,20}>/g, ';')
    .replace(/<(\w{1,20})>/g, '$1: ');
}
