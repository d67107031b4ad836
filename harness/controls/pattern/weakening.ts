import type { AST } from '@eslint-community/regexpp';
import type { Random } from '../../base/random.js';
import type { Label } from '../labels.js';
import type { Sampling } from './sample.js';

/** A text in three: what one stretch of the pattern matched, and what stands around that. */
export type Cut = [before: string, matched: string, after: string];

/** One way in which a copy of a pattern may accept more than the pattern does. */
export interface Weakening {
  label: Label;
  /** The part of the pattern that it is about. One that drops several parts names none. */
  part?: Stretch;
  /** The stretch of the source that it replaces, and what it puts there. */
  at: Stretch;
  weaker: string;
  /** A node that a text must make use of to show the difference. */
  through: AST.Node;
  /** Texts that may show the difference, made from one that the pattern accepts. */
  edits(cut: Cut, random: Random): string[];
}

export interface Stretch {
  start: number;
  end: number;
  raw: string;
}

export interface Weakener extends Pick<Sampling, 'flags' | 'random'> {
  /** Whether a group stands for a value of the context, which is one part. */
  isValue(node: AST.Node): boolean;
}

/** The pattern with `other` allowed in place of the nodes. `rewrite` gives texts for what the nodes matched. */
export function either(
  label: Label,
  nodes: AST.Element[],
  other: string,
  rewrite: (matched: string, random: Random) => string[],
): Weakening {
  const at = stretchOf(nodes);
  return {
    label,
    at,
    weaker: `(?:${at.raw}|${other})`,
    through: nodes[0] as AST.Element,
    edits([before, matched, after], random) {
      const texts = rewrite(matched, random);
      // A back-reference matches only if the later copies change too.
      const mirrored = matched === '' ? [] : texts.map((text) => before + text + after.replaceAll(matched, () => text));
      return [...texts.map((text) => before + text + after), ...mirrored];
    },
  };
}

/** The source from the first node to the last, which are in one alternative. */
export function stretchOf(nodes: AST.Element[]): Stretch {
  const [{ start, parent }, { end }] = [nodes[0] as AST.Element, nodes.at(-1) as AST.Element];
  return { start, end, raw: parent.raw.slice(start - parent.start, end - parent.start) };
}
