import { isObject, type Json, type JsonObject } from '../../../base/json.js';
import { groupsOf } from '../../../base/maps.js';
import { everyPart, type Path, withPart } from '../../../controls/parts.js';
import { PROMPT } from '../inputs.js';
import type { AnswerKind } from './kind.js';

const MAX_DEPTH = 3;
const MAX_GROUPS = 4;
const MAX_LEFT_OUT = 2;

type List = { path: Path; items: Json[] };

function listsIn(cell: Json, path: Path = []): List[] {
  if (Array.isArray(cell)) return cell.length > 0 ? [{ path, items: cell }] : [];
  const fields = isObject(cell) && path.length < MAX_DEPTH ? Object.entries(cell) : [];
  return fields.flatMap(([key, part]) => (PROMPT.test(key) || key === 'messages' ? [] : listsIn(part, [...path, key])));
}

/** Lists that stand side by side and are equally long are taken to describe the same things, and change together. */
function parallelIn(row: JsonObject): List[][] {
  return groupsOf(listsIn(row), ({ path, items }) => `${path.slice(0, -1)} ${items.length}`).slice(0, MAX_GROUPS);
}

function changed(
  row: JsonObject,
  lists: List[],
  change: (items: Json[]) => Json[],
): { columns: JsonObject; label: string } {
  const whole = lists.reduce<Json>((cells, { path, items }) => withPart(cells, path, change(items)), row) as JsonObject;
  const columns = Object.entries(whole).filter(([name]) => lists.some(({ path }) => path[0] === name));
  return { columns: Object.fromEntries(columns), label: lists.map(({ path }) => path.join('.')).join(', ') };
}

/** All of no tests pass. The data set has no such row yet, so it is only a warning. */
export const listEmptied: AnswerKind = {
  name: 'list-emptied',
  claim: 'doubtful',
  later: true,
  make: ({ read, paysNonAnswer }) =>
    (paysNonAnswer ? [] : parallelIn(read)).map((lists) => ({ value: 'zqxv', ...changed(read, lists, () => []) })),
};

/** A short answer, a long one, and one without a word that a rule names each tend to meet some of a row's rules and not others. */
export const listsReordered: AnswerKind = {
  name: 'lists-reordered',
  claim: 'steady',
  later: true,
  make({ gold: { text }, read }) {
    const words = text.split(/(?<=\s)/);
    const halves = [words.slice(0, words.length >> 1), words.slice(words.length >> 1)].map((half) =>
      half.join('').trim(),
    );
    const lists = parallelIn(read).find((all) =>
      all.every(({ items }) => items.length > 1 && (all.length > 1 || isObject(items[0]))),
    );
    if (!lists) return [];
    const named = lists
      .flatMap(({ items }) => Array.from(everyPart(items), ([, part]) => part))
      .filter(
        (part): part is string => typeof part === 'string' && part !== '' && part !== text && text.includes(part),
      );
    const lacking = named.slice(0, MAX_LEFT_OUT).map((part) => text.replaceAll(part, 'zqxv'));
    const values = new Set([text, 'zqxv', ...halves.filter(Boolean), ...lacking, Array(4).fill(text).join(' ')]);
    const { columns, label } = changed(read, lists, (items) => items.toReversed());
    return [...values].flatMap((value) => [
      { value, label },
      { value, label, columns },
    ]);
  },
};
