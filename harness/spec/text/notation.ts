// Numbers as other languages write them. Only a form that cannot be taken for another is read, so `1.250` stays 1.25.

/** Arabic, Persian, Devanagari, Bengali, Thai, Burmese and full-width. */
const ZEROS = [...'٠۰०০๐၀０'].map((zero) => zero.charCodeAt(0));
const OTHER_DIGIT = `[${ZEROS.map((zero) => String.fromCharCode(zero, 0x2d, zero + 9)).join('')}]`;
const IN_OTHER_DIGITS = new RegExp(`${OTHER_DIGIT}+(?:[٫٬，．]${OTHER_DIGIT}+)*`, 'g');
const MARKS: Record<string, string> = { '٫': '.', '٬': ',', '，': ',', '．': '.' };

const CURRENCY = String.raw`(?:\p{Sc}|(?<!\p{L})(?:EUR|CHF|PLN|SEK|NOK|DKK|CZK|BRL|TRY|RUB|[Ee]uros?|kr|zł|Kč|руб)(?!\p{L}))`;
const [START, END] = [String.raw`(?<!\d[.,]?)`, String.raw`(?![.,]?\d)`];
/** Three digits after the comma could be thousands. */
const AMOUNT = String.raw`(?:[1-9]\d{0,2}(?:\.\d{3}){1,6},\d+|(?:\d{1,3}(?: \d{3}){1,6}|\d+),(?:\d\d?|\d{4,}))`;
const SPACE = String.raw`[ \u00a0\u202f]?`;
const DECIMAL_COMMA = new RegExp(
  [
    String.raw`${START}\d{1,3}(?:[\u00a0\u202f]\d{3}){1,6},\d+${END}`,
    // With no currency it takes two decimals and no list around it, since `2.375,2` is as likely a pair.
    String.raw`${START}(?<![[,]-?)[1-9]\d{0,2}(?:\.\d{3}){1,6},\d\d${END}`,
    // In `4,2 $19` the currency is that of the next number.
    String.raw`${START}${AMOUNT}(?=${SPACE}${CURRENCY}(?!\d))`,
    // These currencies mostly go with a decimal point, so a comma is one only before two digits.
    String.raw`(?=\d)(?<=(?<!,)[$£¥₹]${SPACE}-?)${AMOUNT}(?<=,\d\d)${END}`,
    String.raw`(?=\d)(?<=(?![$£¥₹])${CURRENCY}${SPACE}-?)${AMOUNT}${END}`,
  ].join('|'),
  'gu',
);
const OTHER_GROUPS = new RegExp(String.raw`${START}\d{1,3}(?:['’\u00a0\u202f]\d{3}){1,6}(?!\d)`, 'g');

/** The text with its numbers in ASCII digits, with a decimal point and commas between thousands. Its length stays. */
export function inPlainNotation(text: string): string {
  const ascii = text.replace(IN_OTHER_DIGITS, (run) =>
    run.replace(/./g, (char) => MARKS[char] ?? String(char.charCodeAt(0) - (zeroOf(char) ?? 0))),
  );
  const pointed = /\d,\d/.test(ascii)
    ? ascii.replace(DECIMAL_COMMA, (number) => number.replace(/\D/g, (mark) => (mark === ',' ? '.' : ',')))
    : ascii;
  return pointed.replace(OTHER_GROUPS, (number) => number.replace(/\D/g, ','));
}

const POINTED = String.raw`[1-9]\d{0,2}(?:\.\d{3}){1,6}`;
const POINTS_AS_GROUPS = new RegExp(
  [
    String.raw`${START}${POINTED}(?=${SPACE}${CURRENCY}(?!\d))`,
    String.raw`(?=\d)(?<=(?![$£¥₹])${CURRENCY}${SPACE}-?)${POINTED}${END}`,
  ].join('|'),
  'gu',
);

/** The other honest reading of an amount such as `1.250 €`. Its length stays. */
export function withPointsAsGroups(text: string): string {
  return /\d\.\d{3}/.test(text) ? text.replace(POINTS_AS_GROUPS, (number) => number.replaceAll('.', ',')) : text;
}

/** A plain number in the notation of another, which is given as it was written and in plain notation. */
export function inNotationOf(number: string, { text, plain }: { text: string; plain: string }): string {
  if (text === plain) return number;
  const point = text[plain.indexOf('.')] ?? '.';
  const group = text[plain.indexOf(',')] ?? (point === ',' ? '.' : ',');
  const zero = zeroOf(text.charAt(plain.search(/\d/))) ?? 0x30;
  return number.replace(/[\d.,]/g, (char) =>
    char === '.' ? point : char === ',' ? group : String.fromCharCode(zero + Number(char)),
  );
}

function zeroOf(digit: string): number | undefined {
  return ZEROS.find((zero) => digit.charCodeAt(0) >= zero && digit.charCodeAt(0) <= zero + 9);
}
