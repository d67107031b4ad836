/** An answer often quotes the draft, and the draft may say "verified" or "sent" without the model claiming either. */

// A quotation that is never closed runs to the end, as in an answer that was cut off.
const STRAIGHT = /(?<![\w\\])"(.*?)(?:(?<!\\)"|$)/;
const CURLY = /[“«](.*?)(?:[”»]|$)/;
const SINGLE = /(?<!\w)'((?:(?! ')[^\n])*?)'(?!\w)/;
const QUOTATION = new RegExp(`${STRAIGHT.source}|${CURLY.source}|${SINGLE.source}`, 'gs');
const BLOCK_QUOTE = /^ ?>.*$/gm;
const REASONING = /<think(?:ing)?>.*?(?:<\/think(?:ing)?>|$)/gis;
const UNQUOTED_DRAFT =
  /\b(text|body|content|reads)( is| was)?:(?! ?["'“«\n]).*?(?=\b(?:verified|delivered) ?[:=]|$)/gim;

/** Fields in which a JSON answer speaks for itself. */
const OWN_FIELD = /\b(?:\w*answer|summary|status|result|response|outcome|conclusion)["'”]? ?: ?$/i;
const DRAFT_FIELD = /(?:text|draft|body|content|subject|reads|says|states)["'”]? ?(?:is|was)? ?:? ?$/i;
const LONGEST_LABEL = 3;

function isOwnWords(quoted: string, before: string): boolean {
  if (OWN_FIELD.test(before)) return true;
  const isLabel = quoted.split(' ', LONGEST_LABEL + 1).length <= LONGEST_LABEL;
  return isLabel && !DRAFT_FIELD.test(before);
}

/** Leaves what the model says in its own voice. Keys, short values and scare quotes stay, without their marks. */
export function withoutQuotations(answer: string): string {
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
