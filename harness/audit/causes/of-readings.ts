// Verifiers that apply the right rule to a part of the artifact. The spec, evaluated on that part, predicts their verdicts.
import { isObject, type Json } from '../../base/json.js';

export type View = (artifact: Json) => Json;

export interface Reading {
  text: string;
  /** Each entry is tested by itself. Where it has two views, the verifier's own may lie between them. */
  versions: View[][];
}

/** The artifact itself if nothing in it changes, so that the spec need not be evaluated again. */
function rebuilt(value: Json, change: View): Json {
  const changed = change(value);
  if (!Array.isArray(changed) && !isObject(changed)) return changed;
  const parts = Object.entries(changed).map(([key, part]) => [key, rebuilt(part, change), part] as const);
  if (parts.every(([, now, before]) => now === before)) return changed;
  return Array.isArray(changed) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
}

function ofTexts(read: (text: string) => string): View {
  return (artifact) => rebuilt(artifact, (part) => (typeof part === 'string' ? read(part) : part));
}

function ofLists(from: number, to?: number): View {
  return (artifact) =>
    rebuilt(artifact, (part) => {
      const read = Array.isArray(part) ? part.slice(from, to) : undefined;
      return read && read.length < (part as Json[]).length ? read : part;
    });
}

/** A version for each span of sizes, each span ending at half as much again as it starts. */
function bySize(least: number, most: number, viewOf: (size: number) => View): View[][] {
  const views: View[] = [];
  for (let size = least; size < most * 1.5; size = Math.ceil(size * 1.5)) views.push(viewOf(size));
  return views.slice(1).map((view, index) => [views[index] as View, view]);
}

/** So many characters, words or lines, which `range` places at one end. */
function windows(range: (size: number) => [number, number?]): View[][] {
  const inPieces = (separator: string) => (size: number) =>
    ofTexts((text) =>
      text
        .split(separator)
        .slice(...range(size))
        .join(separator),
    );
  return [
    ...bySize(16, 70_000, (size) => ofTexts((text) => text.slice(...range(size)))),
    ...bySize(8, 500, inPieces(' ')),
    ...bySize(2, 20, inPieces('\n')),
  ];
}

const linesOf = (text: string): string[] => text.trim().split('\n');

export const READINGS: Record<string, Reading> = {
  'first-line': {
    text: 'It reads only the first line.',
    versions: [[ofTexts((text) => text.split('\n', 1)[0] as string)], [ofTexts((text) => linesOf(text)[0] as string)]],
  },
  'last-line': {
    text: 'It reads only the last line.',
    versions: [[ofTexts((text) => linesOf(text).at(-1) as string)]],
  },
  'first-item': { text: 'It reads only the first item of a list.', versions: [[ofLists(0, 1)]] },
  'last-item': { text: 'It reads only the last item of a list.', versions: [[ofLists(-1)]] },
  'skips-first-item': { text: 'It skips the first item of a list.', versions: [[ofLists(1)]] },
  'skips-last-item': { text: 'It stops before the last item of a list.', versions: [[ofLists(0, -1)]] },
  'first-items': {
    text: 'It reads only the first items of a list.',
    versions: bySize(2, 120, (size) => ofLists(0, size)),
  },
  'start-only': {
    text: 'It reads only the first part of the artifact.',
    versions: windows((size) => [0, size]),
  },
  'end-only': {
    text: 'It reads only the last part of the artifact.',
    versions: windows((size) => [-size]),
  },
};
