// What a row gives the model, and what that shows of the task.
import { jsonText } from '../../base/exact-json.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import { contentOf, isReordering, looksLikeList, readList } from './values/list.js';

export const PROMPT = /^(?:prompt|question|problem|query|instruction)s?$/i;
const START =
  /^(?:input|start(?:er|ing)?|initial|original|draft|before|buggy|source|text|sentence|article|document)s?(?:_\w+)?$/i;
const MAY_BE_RIGHT = /answer|solution|output|target|label|gold|response/i;
const MAX_LENGTH = 4000;
const MAX_INPUTS = 3;
const MAX_ITEMS = 100;
const ASKS_FOR_ORDER =
  /(?:^|[.:\n][ \t]*)(?:sort|rank|order|arrange)\b|\b(?:ascending|descending|alphabetical|chronological|increasing|decreasing|reverse) order\b/i;

/** The row's prompt and whatever the model starts from, by the name of the column. */
export function inputsOf(row: JsonObject): [column: string, text: string][] {
  return Object.entries(row)
    .filter(([name]) => PROMPT.test(name) || (START.test(name) && !MAY_BE_RIGHT.test(name)))
    .map(([name, cell]): [string, string] => [name, textOf(cell).trim()])
    .filter(([, text]) => text !== '' && text.length <= MAX_LENGTH)
    .slice(0, MAX_INPUTS);
}

function textOf(cell: Json): string {
  const last = Array.isArray(cell) ? cell.at(-1) : undefined;
  if (isObject(last) && 'role' in last) return textOf(last.content ?? null);
  return typeof cell === 'string' ? cell : typeof cell === 'object' && cell !== null ? jsonText(cell) : '';
}

/**
 * It is if the golds differ in nothing but their order, or if most rows hand the model the gold's very items in another
 * order or ask for an order in words. That the golds are sorted shows nothing, since sets are often written so.
 */
export function isOrderTheTask(rows: { gold: string; row: JsonObject }[]): boolean {
  const lists = rows
    .map((each) => ({ ...each, items: readList(each.gold).items.map(contentOf) }))
    .filter(({ items }) => items.length > 1 && items.length <= MAX_ITEMS);
  const kinds = (all: typeof lists, key: (items: string[]) => unknown): number =>
    groupsOf(all, ({ items }) => `${key(items)}`).length;
  const long = lists.filter(({ items }) => items.length > 2);
  const sets = kinds(lists, (items) => items.toSorted());
  if (sets === kinds(lists, ({ length }) => length) && kinds(long, (items) => items) > sets + 1) return true;
  const showing = lists.filter(({ gold, row }) =>
    inputsOf(row).some(
      ([, text]) =>
        (looksLikeList(gold) && ASKS_FOR_ORDER.test(text) && !/\bany order\b/i.test(text)) ||
        [text, ...text.split(/[:?\n]|\.(?:\s|$)/)].some((part) => isReordering(gold, part.trim())),
    ),
  );
  return showing.length > lists.length / 2;
}
