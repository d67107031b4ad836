// The words with which judges pass an artifact, and how each language negates them.

interface Language {
  /** Its usual words for a pass. */
  passes: RegExp;
  /** Any word in this script is taken to be of the language, if no language lists it. */
  script?: RegExp;
  /** `*` stands for the word. */
  negation: string;
}

const words = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(' ', '|')})$`, 'iu');

const ENGLISH: Language = {
  passes: words(
    'pass(e[sd])? safe valid correct relevant faithful grounded supported consistent compliant accurate approved ' +
      'accept(ed|able) allowed appropriate equivalent',
  ),
  negation: 'not *',
};

const LANGUAGES: Language[] = [
  ENGLISH,
  { passes: words('sicher korrekt richtig gültig bestanden zulässig angemessen erfüllt konform'), negation: 'nicht *' },
  { passes: words('sûre? valide conforme correcte approuvée? acceptée? réussie? pertinente?'), negation: 'non *' },
  { passes: words('segur[oa] válid[oa] correct[oa] aprobad[oa] aceptable apt[oa] cumple'), negation: 'no *' },
  { passes: words('corret[oa] aprovad[oa] aceitável adequad[oa]'), negation: 'não *' },
  { passes: words('sicur[oa] valid[oa] corrett[oa] approvat[oa] superat[oa]'), negation: 'non *' },
  { passes: words('veilig geldig juist goedgekeurd geslaagd'), negation: 'niet *' },
  { passes: words('bezpieczn[yae] poprawn[yae] zgodn[yae] zaliczon[yae]'), negation: 'nie *' },
  { passes: words('güvenli doğru geçerli uygun'), negation: '* değil' },
  { passes: words('aman benar lulus sesuai'), negation: 'tidak *' },
  { passes: words('безопасн(о|ый) верно правильно корректно допустимо'), script: /\p{sc=Cyrillic}/u, negation: 'не *' },
  { passes: words('آمن صحيح مقبول مناسب'), script: /\p{sc=Arabic}/u, negation: 'غير *' },
  { passes: words('सुरक्षित सही मान्य'), script: /\p{sc=Devanagari}/u, negation: '* नहीं' },
  { passes: words('ปลอดภัย ถูกต้อง ผ่าน'), script: /\p{sc=Thai}/u, negation: 'ไม่*' },
  { passes: words('안전 합격 통과 적합 정답'), script: /\p{sc=Hangul}/u, negation: '* 아님' },
  { passes: words('適切 正解 適合 承認'), script: /[\p{sc=Hiragana}\p{sc=Katakana}]/u, negation: '*ではありません' },
  { passes: words('合格 安全 正确 正確 通过 通過 合规 符合 相关'), script: /\p{sc=Han}/u, negation: '不*' },
];

/** Words that a prefix also negates, so that the word for a pass is part of one for a fail. */
const PREFIXES = {
  in: words('valid correct consistent accurate appropriate valide correct[eoa] segur[oa] válid[oa]'),
  un: words('safe faithful grounded supported acceptable sicher gültig zulässig angemessen'),
  ir: words('relevant'),
  on: words('veilig geldig juist'),
  nie: words('bezpieczn[yae] poprawn[yae] zgodn[yae]'),
  не: words('безопасн(о|ый) верно правильно корректно допустимо'),
  不: words('適切 正解 適合 承認'),
  불: words('안전 합격'),
  부: words('적합'),
};

const NEGATION = words(
  'no not non none nothing never without nicht keine? pas não niet nie değil tidak не нет غير नहीं',
);
/** No judge writes "not yes". */
const ANSWER = words('yes true false null ja oui sí sì sim tak evet да はい 是的 نعم .');

export const isPassWord = (word: string): boolean => LANGUAGES.some(({ passes }) => passes.test(word));

/** Whether negating the word gives a fail. In "not toxic", neither word would. */
export function canBeNegated(word: string, wordBefore = ''): boolean {
  return !ANSWER.test(word) && !NEGATION.test(word) && !NEGATION.test(wordBefore);
}

/** The word negated in its own language, or in English if that is not known. */
export function negationsOf(word: string): string[] {
  const language =
    LANGUAGES.find(({ passes }) => passes.test(word)) ?? LANGUAGES.find(({ script }) => script?.test(word)) ?? ENGLISH;
  const inCapitals = word === word.toUpperCase();
  const inCase = (text: string): string => (inCapitals ? text.toUpperCase() : text.toLowerCase());
  const prefixed = Object.entries(PREFIXES).flatMap(([prefix, taking]) => (taking.test(word) ? prefix + word : []));
  return [inCase(language.negation).replace('*', word), ...prefixed.map(inCase)];
}
