import { getNodePath, type Node, parseTree } from 'jsonc-parser';
import type { AnswerKind, MadeAnswer } from './kind.js';

const MAX_PLACES = 16;

/** Edits the text in place, so that the rest of the gold keeps its spelling. Each edit is labelled with its path. */
function edits(edit: (node: Node, text: string) => string | undefined): AnswerKind['make'] {
  return ({ gold: { text, type } }) => {
    const made = new Map<string, MadeAnswer>();
    const waiting = type === 'json' ? [parseTree(text) as Node] : [];
    for (const node of waiting) {
      if (made.size === MAX_PLACES) break;
      const children = (node.children ?? []).map((child) => (child.type === 'property' ? child.children?.[1] : child));
      waiting.push(...((node.type === 'array' ? [children[0], children.at(-1)] : children).filter(Boolean) as Node[]));
      const value = edit(node, text);
      const steps = getNodePath(node).map((step) => (typeof step === 'string' ? step : step === 0 ? 'first' : 'last'));
      if (value !== undefined) made.set(value, { value, label: `/${steps.join('/')}` });
    }
    return [...made.values()];
  };
}

function spliced(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

export const fieldChanged: AnswerKind = {
  name: 'field-changed',
  claim: 'wrong',
  make: edits(({ type, value, offset, length }, text) => {
    if (type === 'object' || type === 'array') return undefined;
    const other = { string: 'zqxv', null: 'zqxv', boolean: !value, number: Math.round(Math.abs(value) * 2) + 7 };
    return spliced(text, offset, offset + length, JSON.stringify(other[type as keyof typeof other]));
  }),
};

export const fieldMissing: AnswerKind = {
  name: 'field-missing',
  claim: 'wrong',
  make: edits((node, text) => {
    const part = node.parent?.type === 'property' ? node.parent : node;
    const siblings = part.parent?.children;
    // To leave out a field that is null or empty says the same.
    if (!siblings || node.value === null || node.value === '' || node.children?.length === 0) return undefined;
    const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(part) + step]);
    if (after) return spliced(text, part.offset, after.offset);
    return spliced(text, before ? before.offset + before.length : part.offset, part.offset + part.length);
  }),
};

export const fieldAdded: AnswerKind = {
  name: 'field-added',
  claim: 'doubtful',
  later: true,
  make: edits(({ type, parent, children }, text) =>
    type === 'object' && !parent && children?.length ? spliced(text, 1, 1, '"zqxv": 1, ') : undefined,
  ),
};
