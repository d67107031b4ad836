// Edits a gold of JSON in place, at every depth, so that the rest of it keeps its spelling.
import { type Node, parseTree } from 'jsonc-parser';
import { groupsOf } from '../../../base/maps.js';
import type { AnswerKind, MadeAnswer } from '../answers/kind.js';
import { jsonDepthOf } from './json.js';
import type { Gold } from './types.js';

const MAX_PLACES = 24;
const MAX_SEARCHED = 400;

/** A part of the gold. Where a string holds JSON, as the arguments of a tool call often do, `text` is that string's. */
export interface Place {
  node: Node;
  text: string;
  /** The keys that lead to it, with `first`, `middle` or `last` for an item. */
  steps: string[];
  /** The whole gold, with `text` replaced. */
  whole(text: string): string;
}

/** Each edit is labelled with its path. Of too many, each depth keeps its share, from a place that differs by row. */
export function jsonEdits(edit: (place: Place, gold: Gold) => string | undefined): AnswerKind['make'] {
  return ({ gold, pick }) => {
    const made = (gold.type === 'json' ? placesIn(gold.text) : []).flatMap((place) => {
      const edited = edit(place, gold);
      return edited === undefined ? [] : { ...place, edited };
    });
    const depths = groupsOf(made, ({ steps }) => String(steps.length));
    const share = Math.ceil(MAX_PLACES / depths.length);
    const some = (all: typeof made): typeof made => {
      const start = all.indexOf(pick(all));
      return [...all.slice(start), ...all.slice(0, start)].slice(0, share);
    };
    return (made.length > MAX_PLACES ? depths.flatMap(some) : made).map(
      ({ steps, whole, edited }): MadeAnswer => ({ value: whole(edited), label: `/${steps.join('/')}` }),
    );
  };
}

function placesIn(gold: string): Place[] {
  const places: Place[] = [{ node: parseTree(gold) as Node, text: gold, steps: [], whole: (text) => text }];
  for (const place of places) {
    if (places.length > MAX_SEARCHED) break;
    const { node, text, steps, whole } = place;
    for (const [step, child] of childrenOf(node).slice(0, MAX_SEARCHED))
      places.push({ ...place, node: child, steps: [...steps, step] });
    if (node.type !== 'string' || jsonDepthOf(node.value) === 0) continue;
    const inWhole = (inner: string): string =>
      whole(spliced(text, node.offset, node.offset + node.length, JSON.stringify(inner)));
    places.push({ node: parseTree(node.value) as Node, text: node.value, steps, whole: inWhole });
  }
  return places;
}

function childrenOf({ type, children = [] }: Node): [step: string, Node][] {
  if (type === 'object') return children.map(({ children: [key, value] = [] }) => [key?.value, value as Node]);
  const { length } = children;
  const items = {
    first: children[0],
    middle: length > 2 && children[length >> 1],
    last: length > 1 && children.at(-1),
  };
  return Object.entries(items).filter((entry): entry is [string, Node] => Boolean(entry[1]));
}

export function holdsArguments({ steps }: Place, { text, calls }: Gold): boolean {
  const isNamedSo = /^(?:arguments|args|parameters|params|input)$/.test(steps.at(-1) ?? '');
  return isNamedSo
    ? /"(?:name|function|tool|tool_name)"\s*:/.test(text)
    : calls !== undefined && steps.length === (text.startsWith('[') ? 2 : 1);
}

export function spliced(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export function textOf({ offset, length }: Node, text: string): string {
  return text.slice(offset, offset + length);
}

/** `earlier` stands before `later` in the text. */
export function withSwapped(text: string, earlier: Node, later: Node): string {
  const changed = spliced(text, later.offset, later.offset + later.length, textOf(earlier, text));
  return spliced(changed, earlier.offset, earlier.offset + earlier.length, textOf(later, text));
}

/** Another value of the same type, for a node that has no parts. */
export function otherValue({ type, value }: Node): string | undefined {
  const other = { string: 'zqxv', null: 'zqxv', boolean: !value, number: Math.round(Math.abs(value) * 2) + 7 };
  return JSON.stringify(other[type as keyof typeof other]);
}

/** The node's own text, with another value in the first place that has one. */
export function withFirstValueChanged(node: Node, text: string): string | undefined {
  let first: Node | undefined = node;
  while (first?.children) first = childrenOf(first)[0]?.[1];
  const start = (first?.offset ?? 0) - node.offset;
  return first && spliced(textOf(node, text), start, start + first.length, otherValue(first));
}
