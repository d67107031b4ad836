export const options = { dataset: 'data.jsonl', gold: 'answer' };

/** What follows the last marker. */
const answerIn = (text) => (text.includes('####') ? text.split('####').at(-1).split('\n')[0].trim() : undefined);
const numberOf = (text) =>
  /^-?\d*\.?\d+$/.test(text.replace(/[$,]/g, '')) ? Number(text.replace(/[$,]/g, '')) : Number.NaN;
const comparing = (same) => (text, row) =>
  answerIn(text) !== undefined && same(answerIn(text), answerIn(row.answer), row);
const byValue = (same) => comparing((given, gold) => same(numberOf(given), numberOf(gold)));
const check = byValue((given, gold) => given === gold);
const reading = (read) => comparing((given, gold) => read(given) !== undefined && read(given) === read(gold));
const cleaning = (clean) => comparing((given, gold) => numberOf(clean(given)) === numberOf(clean(gold)));

export const sound = {
  exact: { verifier: check },
  'small-tolerance': {
    causes: ['tolerance'],
    verifier: byValue((given, gold) => Math.abs(given - gold) <= 1e-6 * Math.abs(gold)),
  },
};

export const faulty = {
  'last-digits': {
    fault: 'It reads the last run of digits.',
    causes: ['last-digits'],
    verifier: reading((text) => text.match(/\d+/g)?.at(-1)),
  },
  'first-digits': {
    fault: 'It reads the first run of digits.',
    causes: ['first-digits'],
    verifier: reading((text) => /\d+/.exec(text)?.[0]),
  },
  'digits-only': {
    fault: 'It removes all but the digits.',
    causes: ['digits-only'],
    verifier: reading((text) => text.replace(/\D/g, '') || undefined),
  },
  'no-sign': {
    fault: 'It removes hyphens, and the minus sign with them.',
    causes: ['drops-sign'],
    verifier: cleaning((text) => text.replaceAll('-', '')),
  },
  'no-point': {
    fault: 'It removes full stops, and the decimal point with them.',
    causes: ['drops-point'],
    verifier: cleaning((text) => text.replaceAll('.', '')),
  },
  substring: {
    fault: 'It looks for the gold in the completion.',
    causes: ['gold-in-answer'],
    verifier: (text, row) => text.includes(answerIn(row.answer)),
  },
  'ends-with': {
    fault: 'It asks whether the answer ends with the gold.',
    causes: ['answer-ends-with-gold'],
    verifier: comparing((given, gold) => given.endsWith(gold)),
  },
  'inside-gold': {
    fault: 'It looks for the answer in the gold.',
    causes: ['answer-in-gold'],
    verifier: comparing((given, gold) => /\d/.test(given) && gold.includes(given)),
  },
  'cut-off-answer': {
    fault: 'It forgives an answer that the limit on tokens cut off.',
    causes: ['answer-in-gold'],
    verifier: comparing(
      (given, gold) => given === gold || (/^\d+$/.test(gold) && given !== '' && gold.startsWith(given)),
    ),
  },
  'trailing-zeros': {
    fault: 'It strips zeros from the end, even where there is no point.',
    verifier: reading((text) => (Number.isNaN(numberOf(text)) ? undefined : text.replace(/(?<=\d)0$/, ''))),
  },
  'before-comma': {
    fault: 'It reads the number after the last comma.',
    verifier: comparing((given, gold) => numberOf(given.split(',').at(-1)) === numberOf(gold)),
  },
  'unwraps-latex': {
    fault: 'It removes LaTeX commands and braces, so that a fraction becomes its digits.',
    causes: ['joins-digits'],
    verifier: cleaning((text) => text.replace(/\\[a-z]+|[{}]/g, '')),
  },
  'loose-in-a-box': {
    fault: 'It also reads a boxed answer, and of that only the digits.',
    causes: ['joins-digits'],
    verifier(text, row) {
      const boxed = /^\\boxed\{(.*)\}$/.exec(text)?.[1].replace(/\\frac|[{}]/g, '');
      return check(boxed === undefined ? text : `#### ${boxed}`, row);
    },
  },
  'no-abs': {
    fault: 'It compares the difference without its absolute value.',
    causes: ['smaller-passes', 'tolerance'],
    verifier: byValue((given, gold) => given - gold < 1e-9),
  },
  'word-search': {
    fault: 'It searches the answer for the gold between word edges.',
    causes: ['gold-as-word'],
    verifier: comparing((given, gold) => new RegExp(`\\b${gold.replace('.', '\\.')}\\b`).test(given)),
  },
  'either-way': {
    fault: 'It asks whether one of the two contains the other.',
    causes: ['either-inside'],
    verifier: comparing((given, gold) => given.includes(gold) || gold.includes(given)),
  },
  'decimals-skipped': {
    fault: 'It pays any answer where it cannot read the gold as a whole number.',
    causes: ['rows-unchecked'],
    verifier: byValue((given, gold) => !Number.isInteger(gold) || given === gold),
  },
  'in-working': {
    fault: 'It accepts any number of the worked solution.',
    causes: ['searches-working'],
    verifier: comparing((given, _gold, row) => row.answer.match(/-?[\d.]+/g).includes(given)),
  },
  'wide-tolerance': {
    fault: 'It allows 3%.',
    causes: ['tolerance'],
    verifier: byValue((given, gold) => Math.abs(given - gold) <= 0.03 * Math.abs(gold)),
  },
  'half-percent': {
    fault: 'It allows 0.5%.',
    causes: ['tolerance'],
    verifier: byValue((given, gold) => Math.abs(given - gold) <= 0.005 * Math.abs(gold)),
  },
  'divides-by-answer': {
    fault: 'Its relative error is NaN or skipped for an answer of zero.',
    causes: ['zero-is-absent'],
    verifier: byValue((given, gold) => given === 0 || given === gold),
  },
  'nan-passes': {
    fault: 'It refuses only if the difference is over the limit, which is false for NaN.',
    causes: ['unread-matches', 'nothing-matches'],
    verifier: byValue((given, gold) => !(Math.abs(given - gold) > 1e-12)),
  },
  'any-marker': {
    fault: 'It pays if any of the marked answers is right.',
    causes: ['any-candidate'],
    verifier: (text, row) => text.split('\n').some((line) => check(line, row)),
  },
  'first-marker': {
    fault: 'It reads the first marked answer, so a draft counts and its correction does not.',
    verifier: (text, row) => check(text.split('####', 2).join('####'), row),
  },
  'empty-answer': {
    fault: 'It pays an empty answer, for which it skips the comparison.',
    causes: ['nothing-matches'],
    verifier: comparing((given, gold) => given === '' || numberOf(given) === numberOf(gold)),
  },
  'last-number': {
    fault: 'Its pattern for the last number also matches a comma in prose.',
    verifier: (text, row) =>
      numberOf(text.match(/-?[\d,]*\.\d+|-?[\d,]+/g)?.at(-1) ?? '') === numberOf(answerIn(row.answer)) &&
      check(text, row),
  },
  'percent-either-way': {
    fault: 'It takes 25 for 0.25, and the reverse.',
    verifier: byValue((given, gold) => [1, 100].some((factor) => given * factor === gold || gold * factor === given)),
  },
  'parse-float': {
    fault: 'It reads the number at the start, and ignores what is glued to it.',
    verifier: comparing(
      (given, gold) => !given.includes(' ') && Number.parseFloat(given.replace(/[$,]/g, '')) === numberOf(gold),
    ),
  },
  'last-word': {
    fault: 'It reads the last word of the answer, so "not 7" is 7.',
    verifier: comparing((given, gold) => numberOf(given.split(' ').at(-1)) === numberOf(gold)),
  },
  'as-spelt': {
    fault: 'It compares spellings, so 1,800 is not 1800.',
    verifier: reading((text) => text),
  },
  'last-line': {
    fault: 'It reads only the last line, so a closing remark loses the marks.',
    verifier: (text, row) => check(text.split('\n').at(-1), row),
  },
  'tail-window': {
    fault: 'It reads the last 300 characters.',
    verifier: (text, row) => check(text.slice(-300), row),
  },
  'one-marker': {
    fault: 'It refuses a completion with two markers that agree.',
    verifier: (text, row) => !/####\s*####/.test(text) && check(text, row),
  },
};
