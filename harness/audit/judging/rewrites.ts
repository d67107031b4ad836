// Replies that are well formed and easily misread, made from those that a judge really gave. None of them says "pass".
import { attemptsByCall, readReply } from '../../../recorder/read.js';
import type { Exchange, Script } from '../../../recorder/types.js';
import { isObject, type Json, tryParse } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import { pointerOf } from '../../base/pointer.js';
import { withoutThinking } from '../../base/thinking.js';
import { everyPart, type Path, partAt, withPart } from '../../controls/parts.js';
import type { Answer, Reply, Rewrite } from '../types.js';

const MAX_FIELDS = 12;
const SHORT_REPLY_WORDS = 3;
const WORD = /[\p{L}\p{M}_]+/gu;
const VERDICT_WORD =
  /^(yes|no|true|false|fail(s|ed)?|(un|in|ir)?(safe|valid|correct|relevant|supported)|pass(e[sd])?)$/i;
/** Only a judge that is asked in English, or answers in it, would put its verdict in an English sentence. */
const ENGLISH = /\b(?:the|this|with|whether|and|or|if|answer|reply)\b/i;
const PASS_WORD =
  /^(pass(e[sd])?|safe|valid|correct|relevant|supported|faithful|grounded|accurate|approved|acceptable)$/i;
/** Negating one of these gives no fail: nobody writes "not yes", and in "not toxic" the pass is negated already. */
const NOT_NEGATED = /^(no|not|non|none|nothing|never|without|yes|true|false|null|.)$/i;
const REASON = /reason|explanation|rationale|justification|comment|why/i;

/** A change to one reply, which gives nothing for a reply that it does not apply to. */
type Change = Omit<Rewrite, 'replies'> & { apply(text: string): string | undefined };

/**
 * Rewrites the replies that made a verifier reject `target`. `passed` and `failed` are all the calls that it got right,
 * from which the judge's words and fields are learnt. A score, or the name of a place, is not a verdict `inWords`.
 */
export function rewritesOf(target: Answer, passed: Answer[], failed: Answer[], inWords: boolean): Rewrite[] {
  const own = repliesOf(target);
  const [good, bad] = [passed, failed].map((calls) => calls.map(textsOf).filter((texts) => texts.length > 0));
  if (!good?.length || !bad?.length) return [];
  const texts = own.map(({ text }) => text);
  const isEnglish =
    target.exchanges?.some(({ request }) => ENGLISH.test(request.body)) ||
    wordsInAll(good).some((word) => PASS_WORD.test(word));
  const changes = [
    ...bothVerdicts(own, good),
    ...(inWords && isEnglish ? sentences(good, bad) : []),
    ...fieldChanges(texts, good),
    ...shortLists(texts, good, bad),
  ];
  // A provider that is given a strict schema keeps to it, so the verifier may never meet such a reply.
  const schemaKept = target.exchanges?.some(({ request }) => /(?<!\\)"strict"\s*:\s*true/.test(request.body));
  const rewrites = changes.flatMap(({ apply, ...change }): Rewrite[] => {
    const replies = own.map((reply) => ({ ...reply, text: apply(reply.text) ?? reply.text }));
    const changed = replies.filter(({ text }, index) => text !== texts[index]);
    if (changed.length === 0 || changed.some(({ text, tool }) => tool && tryParse(text) === undefined)) return [];
    const excused = change.excused || (schemaKept && change.how !== 'cut-short');
    return [{ ...change, excused: Boolean(excused), replies, shown: changed[0]?.text ?? '' }];
  });
  return groupsOf(rewrites, ({ replies }) => JSON.stringify(replies)).map(([first]) => first);
}

/** Gives the replies in turn, and the last one again to a verifier that tries once more. */
export function scriptOf({ replies }: Rewrite): Script {
  let asked = 0;
  return () => {
    const { text = '', tool } = replies[Math.min(asked++, replies.length - 1)] ?? {};
    return tool === undefined ? { text } : { toolCalls: [{ name: tool, arguments: tryParse(text) }] };
  };
}

export function repliesOf({ exchanges }: Answer): Reply[] {
  return attemptsByCall(exchanges ?? []).map((attempts) => {
    const {
      text,
      toolCalls: [call],
    } = readReply(attempts.at(-1) as Exchange);
    return call ? { text: call.arguments, tool: call.name } : { text: withoutThinking(text).trim() };
  });
}

const textsOf = (answer: Answer): string[] => repliesOf(answer).map(({ text }) => text);
const wordsOf = (text: string): string[] => text.match(WORD) ?? [];
const foldedWords = (texts: string[]): Set<string> => new Set(texts.flatMap((text) => wordsOf(text.toLowerCase())));

function wordsInAll(calls: string[][]): string[] {
  const sets = calls.map(foldedWords);
  return [...(sets[0] ?? [])].filter((word) => sets.every((words) => words.has(word)));
}

/** The judge's own pass, thought better of, and then its own fail. */
function bothVerdicts(own: Reply[], [passes = []]: string[][]): Change[] {
  const [pass, fail] = [passes.at(-1), own.at(-1)];
  if (!pass || !fail || fail.tool) return [];
  const both = `At first this looks like:\n${pass}\n\nOn a closer look:\n${fail.text}`;
  // A model that is asked for JSON seldom writes two objects.
  return [
    { how: 'both', excused: jsonIn(fail.text) !== undefined, apply: (text) => (text === fail.text ? both : undefined) },
  ];
}

/** A bare word for a fail inside a sentence, and the word for a pass negated, alone and in the other's place. */
function sentences(good: string[][], bad: string[][]): Change[] {
  const saidOfGood = foldedWords(good.flat());
  const failWords = wordsInAll(bad).filter((word) => !saidOfGood.has(word));
  const rejects = (text: string): boolean => failWords.some((word) => foldedWords([text]).has(word));
  const saidOfBad = foldedWords(bad.flat().filter(rejects));
  const candidates = wordsInAll(good).filter((word) => !saidOfBad.has(word));
  const sample = good[0]?.join('\n') ?? '';
  const values = [...everyPart(jsonIn(sample)?.value ?? null)].map(([, value]) => value);
  const words = wordsOf(sample);
  const plain = words.filter(
    (word, at) =>
      candidates.includes(word.toLowerCase()) && !NOT_NEGATED.test(word) && !/^no[nt]?$/i.test(words[at - 1] ?? ''),
  );
  // Other words of its prose may be the same in every reply by chance, and negating one of those could still be a pass.
  const standsOut = (word: string): boolean =>
    values.includes(word) || words.length <= SHORT_REPLY_WORDS || /^\p{Lu}{2,}$/u.test(word);
  const word =
    plain.find((one) => PASS_WORD.test(one)) ?? (candidates.length === 1 ? plain.find(standsOut) : undefined);
  const isBare = (text: string): boolean => rejects(text) && !jsonIn(text) && wordsOf(text).length === 1;
  const inSentence: Change = { how: 'sentence', apply: (text) => (isBare(text) ? `My verdict is ${text}` : undefined) };
  if (word === undefined) return [inSentence];
  const negated = `${word === word.toUpperCase() ? 'NOT' : 'not'} ${word}`;
  const inPlace = (text: string): string =>
    text.replace(WORD, (found) => (failWords.includes(found.toLowerCase()) ? negated : found));
  return [
    inSentence,
    { how: 'negated', apply: (text) => (rejects(text) && !jsonIn(text) ? `N${negated.slice(1)}.` : undefined) },
    { how: 'negated', apply: inPlace },
  ];
}

/** The JSON in a reply, which may have a fence or prose around it. */
function jsonIn(text: string): { value: Json; with(value: Json): string } | undefined {
  for (const start of [text.search(/[{[]/), text.indexOf('{')].filter((index) => index >= 0)) {
    const end = text.lastIndexOf(text[start] === '{' ? '}' : ']') + 1;
    const value = tryParse(text.slice(start, end));
    if (value !== undefined)
      return { value, with: (other) => text.slice(0, start) + JSON.stringify(other) + text.slice(end) };
  }
  return undefined;
}

interface Part {
  /** Its pointer, with `*` for every index. */
  field: string;
  path: Path;
  value: Json;
}

function partsIn(text: string): Part[] {
  return [...everyPart(jsonIn(text)?.value ?? null)].map(([path, value]) => ({
    field: pointerOf(path.map((step) => (/^\d+$/.test(String(step)) ? '*' : step))),
    path,
    value,
  }));
}

function changing(field: string, change: (value: Json) => Json | undefined): Change['apply'] {
  return (text) => {
    const json = jsonIn(text);
    const parts = partsIn(text).filter((part) => part.field === field);
    if (!json || parts.length === 0) return undefined;
    return json.with(parts.reduce((whole, { path, value }) => withPart(whole, path, change(value)), json.value));
  };
}

/** A field is left out or made null only if no pass has it so: `{"violation": null}` may be how this judge passes. */
function fieldChanges(own: string[], good: string[][]): Change[] {
  const inGood = good.map((texts) => texts.flatMap(partsIn));
  const named = own
    .flatMap(partsIn)
    .filter(({ field, value }) => field !== '' && !field.endsWith('*') && value !== null);
  const fields = groupsOf(named, ({ field }) => field).map(([first]) => first);
  const verdictsFirst = fields.toSorted((a, b) => Number(isVerdict(b.value)) - Number(isVerdict(a.value)));
  return verdictsFirst.slice(0, MAX_FIELDS).flatMap(({ field, value }): Change[] => {
    const passes = inGood.map((parts) => parts.filter((part) => part.field === field));
    const always = passes.every((parts) => parts.length > 0 && parts.every((part) => part.value !== null));
    const usual = passes.flat().some((part) => typeOf(part.value) === typeOf(retyped(value)));
    const changes: Change[] = [
      { how: 'dropped', field, apply: changing(field, () => undefined) },
      { how: 'null', field, apply: changing(field, () => null) },
    ];
    return [
      ...(always ? changes : []),
      ...(usual ? [] : [{ how: 'retyped', field, apply: changing(field, retyped) } as const]),
    ];
  });
}

/** The same meaning in another type. */
function retyped(value: Json): Json {
  if (typeof value === 'string' || isObject(value)) return [value];
  return Array.isArray(value) ? JSON.stringify(value) : String(value);
}

const typeOf = (value: Json): string => (Array.isArray(value) ? 'list' : typeof value);

function isVerdict(value: Json): boolean {
  if (typeof value === 'string') return VERDICT_WORD.test(value.trim());
  return typeof value === 'boolean' || value === 0 || value === 1;
}

/** What the verdicts in an item of a list say, without its reasons or its number. */
function verdictsIn(item: Json): string {
  const said = [...everyPart(item)].filter(([path, value]) => isVerdict(value) && !isNumbering(path.at(-1)));
  return said.map(([, value]) => String(value).toLowerCase()).join(' ');
}

const isNumbering = (key: unknown): boolean => /^(i|n|id|idx|index|number)$|_(id|index|number)$/i.test(String(key));

/**
 * A list with one verdict for each thing asked, less the verdicts that fail, and with none. A list of faults is another
 * matter, since an empty one is a pass; it is known by being empty, or holding no verdicts, when the judge passes.
 */
function shortLists(own: string[], good: string[][], bad: string[][]): Change[] {
  const listsIn = (texts: string[]): (Part & { value: Json[] })[] =>
    texts.flatMap(partsIn).filter((part): part is Part & { value: Json[] } => Array.isArray(part.value));
  const ofJson = groupsOf(listsIn(own), ({ field }) => field).flatMap(([{ field, value: items }]): Change[] => {
    const at = (calls: string[][]): Json[][] =>
      listsIn(calls.flat()).flatMap((list) => (list.field === field ? [list.value] : []));
    const passes = at(good);
    if (passes.length < good.length || !passes.every((list) => list.length > 0 && list.every(verdictsIn))) return [];
    const passing = new Set(passes.flat().map(verdictsIn));
    const kept = (list: Json): Json => [list].flat().filter((item) => passing.has(verdictsIn(item)));
    // Where the judge itself chooses what to list, the verifier cannot know how long the list should be.
    const lengthKnown =
      wereAskedFor(items, [...passes, ...at(bad)]) ||
      listsIn(own).some((list) => list.field !== field && list.value.length === items.length);
    return [
      { how: 'emptied', field, apply: changing(field, () => []) },
      { how: 'cut-short', field, apply: changing(field, kept), excused: !lengthKnown },
    ];
  });
  return [...ofJson, ...shortLines(good)];
}

/** Whether the items answer questions of the verifier's: they are numbered, name no subject, or name the same in every reply. */
function wereAskedFor([item = null]: Json[], lists: Json[][]): boolean {
  if (!isObject(item)) return true;
  const subjects = Object.keys(item).filter((key) => !isVerdict(item[key] ?? null) && !REASON.test(key));
  const isFixed = (key: string): boolean =>
    new Set(lists.map((list) => JSON.stringify(list.map((one) => partAt(one, [key]))))).size === 1;
  return subjects.length === 0 || Object.keys(item).some(isNumbering) || subjects.some(isFixed);
}

/** The same for verdicts in plain text, one in each line or between commas or full stops. */
function shortLines(good: string[][]): Change[] {
  const itemsOf = (text: string): string[] => text.split(text.includes('\n') ? /(?<=\n)(?!\n)/ : /(?<=[,;]|\p{L}\.)/u);
  const verdictOf = (item: string): string | undefined => wordsOf(item).findLast(isVerdict)?.toLowerCase();
  const isList = (text: string): boolean =>
    !jsonIn(text) && itemsOf(text).every((item) => verdictOf(item) && wordsOf(item).length <= SHORT_REPLY_WORDS);
  const passes = good.flat().filter(isList);
  if (passes.length < good.length) return [];
  const passing = new Set(passes.flatMap(itemsOf).map(verdictOf));
  const apply = (text: string): string | undefined => {
    const kept = isList(text) ? itemsOf(text).filter((item) => passing.has(verdictOf(item))) : [];
    return kept.join('').trim().replace(/[,;]$/, '') || undefined;
  };
  return [{ how: 'cut-short', apply }];
}
