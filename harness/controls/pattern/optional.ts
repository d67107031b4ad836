import type { AST } from '@eslint-community/regexpp';
import { compilePattern, type Pattern } from '../../spec/pattern.js';
import { nodesIn, parsePattern } from '../../spec/pattern-syntax.js';

const MOST_PARTS = 12;
const GROUP = 'mustfailOptional';

/**
 * The text without what each optional part of the pattern matched in it. `isFree` marks a part such as `.*`, which
 * stands for content that the pattern says nothing about, and that a verifier may have rules of its own for.
 */
export function withoutOptionalParts({ regex }: Pattern, text: string): { rest: string; isFree: boolean }[] {
  const { source, flags } = regex;
  const optional = nodesIn(parsePattern(regex)).filter(
    (node): node is AST.Quantifier => node.type === 'Quantifier' && node.min === 0,
  );
  return optional.slice(0, MOST_PARTS).flatMap(({ start, end, raw, element }) => {
    const marked = `${source.slice(0, start)}(?<${GROUP}>${raw})${source.slice(end)}`;
    const part = compilePattern(marked, `${flags}d`).exec(text)?.indices?.groups?.[GROUP];
    if (!part || part[0] === part[1]) return [];
    const isFree = /^(?:\.|\[\^.*|\[\\[sSdDwW]\\[sSdDwW]\]|\\S)$/.test(element.raw);
    return [{ rest: text.slice(0, part[0]) + text.slice(part[1]), isFree }];
  });
}
