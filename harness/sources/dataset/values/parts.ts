// Answers that are no lists, and yet have parts that must all be there, each in its place.
import { isChain, readList } from './list.js';
import { valuesIn } from './math.js';
import type { Gold } from './types.js';

const UNION = /(?<=[)\]}]\s{0,3})(?:\\cup\b|∪|U)(?=\s{0,3}(?:\\left)?(?:[([]|\\?\{))/;
const LAST_ROW = /\\\\(?:(?!\\\\|\\end).)+(?:\\\\\s{0,3})?(?=\\end\{\w*(?:matrix|array)\}(?:\s{0,3}\\right.)?\$?$)/s;
const RATIO = /^[1-9]\d*(?: ?: ?[1-9]\d*)+$/;
const JOINT = /,|\b(?:or|and)\b|\\text\{\s*(?:or|and)\s*\}/g;

/**
 * The gold without its end: a path that stops halfway, a union's first set, a matrix without its last row, or the first
 * of several solutions. Nothing if that may be the whole answer.
 */
export function withoutItsEnd({ text, type }: Gold): string | undefined {
  if (type === 'text' && isChain(text)) {
    const { items, write } = readList(text);
    return write(items.slice(0, Math.max(2, items.length >> 1)));
  }
  if (type !== 'math' && type !== 'list') return undefined;
  const [set = '', otherSet] = text.split(UNION);
  if (otherSet !== undefined) return isBalanced(set) ? set.trim() : undefined;
  if (type === 'list') return undefined;
  const lastRow = LAST_ROW.exec(text)?.[0];
  return lastRow && /\w/.test(lastRow) ? text.replace(LAST_ROW, '') : firstSolutionIn(text);
}

export function ratioBackwards(text: string): string | undefined {
  const backwards = RATIO.test(text)
    ? text
        .split(/( ?: ?)/)
        .reverse()
        .join('')
    : text;
  return backwards.replaceAll(' ', '') === text.replaceAll(' ', '') ? undefined : backwards;
}

/** Parts of one form are solutions. A part of another form may be a condition, or the same value spelt otherwise. */
function firstSolutionIn(text: string): string | undefined {
  const joints = [...text.matchAll(JOINT)].filter(({ index }) => isBalanced(text.slice(0, index)));
  // A bare `3 or 4` may name two answers of which either will do.
  if (joints.some(([joint]) => joint.includes('or')) && !/[=<>]|\\[lg]e/.test(text)) return undefined;
  const starts = [0, ...joints.map(({ 0: joint, index }) => index + joint.length)];
  const [first = '', ...others] = starts.map((start, place) => text.slice(start, joints[place]?.index).trim());
  const formOf = (part: string): string => part.replace(/\s/g, '').replace(/-?\d+(?:\.\d+)?/g, '0');
  const differs = (part: string): boolean => `${valuesIn(part)}` !== `${valuesIn(first)}`;
  return others.every((part) => formOf(part) === formOf(first)) && others.some(differs) ? first : undefined;
}

/** An interval may open with one kind of bracket and close with another. */
function isBalanced(text: string): boolean {
  return text.match(/[([{]/g)?.length === text.match(/[)\]}]/g)?.length;
}
