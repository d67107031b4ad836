// What a row gives the model, and what that shows of the task.
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import { contentOf, holdsList, isChain, isReordering, looksLikeList, readList } from './values/list.js';
import { plainWordsOf } from './values/text.js';

export const PROMPT = /^(?:prompt|question|problem|query|instruction)s?$/i;
const START =
  /^(?:input|start(?:er|ing)?|initial|original|draft|before|buggy|source|text|sentence|article|document|puzzle|board|grid)s?(?:_\w+)?$/i;
const MAY_BE_RIGHT = /answer|solution|output|target|label|gold|response/i;
const MAX_LENGTH = 4000;
const MAX_INPUTS = 3;
const MAX_ITEMS = 100;
const MAX_PARTS = 20;
const ASKS_FOR_ORDER =
  /(?:^|[.:\n][ \t]*)(?:sort|rank|arrange|order(?! ?(?:[#\d:]|no\b|number|id\b)))\b(?!.{0,80}\b(?:which|into)\b)|\b(?:ascending|descending|alphabetical|chronological|increasing|decreasing|reverse|correct|right) order\b|\b(?:alphabet|chronolog)ically\b/i;
const ALLOWS_ANY_ORDER =
  /\b(?:any|no particular) order\b|\border (?:does not|doesn['’]t) matter\b|\border is (?:irrelevant|not important)\b/i;

/** The row's prompt and whatever the model starts from, by the name of the column. One may be a field of `extra_info` or the like. */
export function inputsOf(row: JsonObject): [column: string, text: string][] {
  const nested = Object.entries(row).flatMap(([outer, cell]) =>
    isObject(cell) && !MAY_BE_RIGHT.test(outer) && outer !== 'reward_model' ? Object.entries(cell) : [],
  );
  return [...Object.entries(row), ...nested]
    .filter(([name]) => PROMPT.test(name) || (START.test(name) && !MAY_BE_RIGHT.test(name)))
    .map(([name, cell]): [string, string] => [name, textOf(cell).trim()])
    .filter(([, text]) => text !== '' && text.length <= MAX_LENGTH)
    .slice(0, MAX_INPUTS);
}

/** The part of a prompt that the model is to work on: the end, a quotation or a block, if it has most of the gold's words. */
export function materialIn(prompt: string, gold: string): string | undefined {
  const words = new Set(plainWordsOf(gold));
  const likeness = (part: string): number => {
    const own = new Set(plainWordsOf(part));
    return [...own].filter((word) => words.has(word)).length / Math.max(own.size, words.size);
  };
  const ends = Array.from(prompt.matchAll(/:\s|\n/g), ({ index }) => prompt.slice(index + 1)).slice(-MAX_PARTS);
  const quoted = Array.from(
    prompt.matchAll(/```\w*\n([^`]+)```|"([^"]+)"/g),
    ([, block, quote]) => block ?? quote ?? '',
  );
  const [likest] = [...ends, ...quoted.slice(-MAX_PARTS)]
    .map((part) => ({ part: part.trim(), share: likeness(part) }))
    .sort((a, b) => b.share - a.share);
  return likest && likest.share >= 0.5 ? likest.part : undefined;
}

function textOf(cell: Json): string {
  const last = Array.isArray(cell) ? cell.at(-1) : undefined;
  if (isObject(last) && 'role' in last) return textOf(last.content ?? null);
  return typeof cell === 'string' ? cell : typeof cell === 'object' && cell !== null ? jsonText(cell) : '';
}

type Task = { gold: string; row: JsonObject };

/** Whether most rows say in words that their items may come in any order. */
export function isOrderFree(rows: Task[]): boolean {
  const saying = rows.filter(({ row }) => inputsOf(row).some(([, text]) => ALLOWS_ANY_ORDER.test(text)));
  return saying.length > rows.length / 2;
}

/**
 * It is if the golds differ in nothing but their order, or if most rows show it. That the golds are sorted shows
 * nothing, since sets are often written so.
 */
export function isOrderTheTask(rows: Task[]): boolean {
  const lists = rows
    .map((each) => ({ ...each, items: readList(each.gold).items.map(contentOf) }))
    .filter(({ items }) => items.length > 1 && items.length <= MAX_ITEMS);
  const kinds = (all: typeof lists, key: (items: string[]) => unknown): number =>
    groupsOf(all, ({ items }) => `${key(items)}`).length;
  const long = lists.filter(({ items }) => items.length > 2);
  const sets = kinds(lists, (items) => items.toSorted());
  if (sets === kinds(lists, ({ length }) => length) && kinds(long, (items) => items) > sets + 1) return true;
  return lists.filter(showsOrder).length > lists.length / 2;
}

/** Its gold is a chain, or it hands the model the gold's very items in another order, or asks for an order in words. */
function showsOrder({ gold, row, items }: Task & { items: string[] }): boolean {
  const texts = inputsOf(row).map(([, text]) => text);
  // A gold may only pick from what its prompt lists, as for "Order a pizza with ham and olives".
  const isCopied = (text: string): boolean => {
    const words = ` ${plainWordsOf(text).join(' ')} `;
    const places = items.map((item) => words.indexOf(` ${item} `));
    return places.every((place, at) => place > (places[at - 1] ?? -1));
  };
  const asks = (text: string): boolean => ASKS_FOR_ORDER.test(text) && !ALLOWS_ANY_ORDER.test(text) && !isCopied(text);
  if (holdsList(gold)) return texts.some(asks);
  const shuffles = (text: string): boolean =>
    [text, ...text.split(/[:?\n]|\.(?:\s|$)/)].some((part) => isReordering(gold, part.trim()));
  return isChain(gold) || texts.some((text) => (looksLikeList(gold) && asks(text)) || shuffles(text));
}
