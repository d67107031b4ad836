const CITATION = /\[\d+(?: ?[,;–-] ?\d+)*\]/g;
const LABEL = /^(?:[-•+] |\d{1,2}[.)] )?(?:(?:caveats?(?: c?\d+)?|c\d+) ?[:.)](?: |$))?/i;
const CITED_AFTER_STOP = /([.!?。！？])((?: ?\[[\d,;– -]+\]){1,20})\.?/g;
const SENTENCE_END = /(?<=[.!?]["”')]?) (?!\p{Ll})|(?<=[。！？])/u;
/** A full stop that ends no claim: an abbreviation's, or that of a bare "Yes." before its grounds. */
const RUNS_ON = /(?:\b(?:Dr|Mrs?|Ms|Prof|St|Inc|Ltd|Fig|vs|approx)|\b\p{L}\.\p{L}|^Yes|^No)\.$/u;
/** A sign before a number counts as a word: `p < 0.05` is not `p > 0.05`, nor `-5` `5`. */
const WORD = /[\p{L}\p{M}\p{N}]+|[<>≤≥≠]=?(?= ?[-.$]?\d)|(?<![\p{L}\p{N}%])-(?=[.$]?\d)/gu;

/** The lines that say something, without Markdown's emphasis, a list's marker or a caveat's label. */
export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').replace(/^ ?(?:#+|\*) |\*\*/g, ''))
    .map((line) => line.trim().replace(LABEL, ''))
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
}

/** A citation that follows a full stop belongs to the sentence before it. */
export function sentencesOf(text: string): string[] {
  return linesOf(text).flatMap((line) => {
    const sentences: string[] = [];
    let runsOn = false;
    for (const piece of line.replace(CITED_AFTER_STOP, '$2$1').split(SENTENCE_END)) {
      sentences.push(runsOn ? `${sentences.pop()} ${piece}` : piece.trim());
      runsOn = RUNS_ON.test(piece);
    }
    return sentences.filter((sentence) => wordingOf(sentence) !== '');
  });
}

/** The passage numbers in `[1]`, `[1, 3]` and at the ends of `[1-3]`, each once. */
export function citationsIn(text: string): number[] {
  return [...new Set((text.match(CITATION)?.join('').match(/\d+/g) ?? []).map(Number))];
}

/** The words alone, so that case, punctuation and citations make no difference. */
export function wordingOf(text: string): string {
  const plain = text.replace(CITATION, ' ').normalize('NFKC').toLowerCase();
  return (plain.replaceAll('−', '-').match(WORD) ?? []).join(' ');
}
