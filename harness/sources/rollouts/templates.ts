// Finds the forms in which a log's completions give their answer, so that the audit's own answers look like them.
import { groupsOf } from '../../base/maps.js';
import { finalAnswerIn } from '../dataset/golds.js';
import { PLACE, REASONING } from '../dataset/templates.js';

const MOST = 2;
const LEAST_SHARE = 0.2;
/** An answer has no more than this on its line before it, and after it in all. */
const NEAR = 60;
const TAG = /(<\/?[\w|]+>)/;

/** Takes completions with their gold column. Only those that end with their gold show a form. */
export function templatesOf(written: [completion: string, column: string][]): string[] {
  const forms = written.flatMap(
    ([completion, column]) => formOf(completion, finalAnswerIn(column) ?? column.trim()) ?? [],
  );
  return groupsOf(forms, (form) => form)
    .filter(({ length }) => length >= Math.max(2, forms.length * LEAST_SHARE))
    .sort((a, b) => b.length - a.length)
    .slice(0, MOST)
    .map(([form]) => form);
}

/** The completion's tags and the words around its answer, with all its reasoning replaced. */
function formOf(completion: string, gold: string): string | undefined {
  const start = completion.lastIndexOf(gold);
  const [before, after] = [completion.slice(0, start), completion.slice(start + gold.length)];
  if (start < 0 || after.length > NEAR || /[\p{L}\p{N}-]$/u.test(before) || /^[\p{L}\p{N}]/u.test(after))
    return undefined;
  const pieces = before.split(TAG);
  const last = pieces.pop() as string;
  // The answer may stand on a line of its own, under the one that announces it.
  const cut = last.trimEnd().lastIndexOf('\n') + 1;
  const lead = last.slice(cut);
  const form = [...pieces, last.slice(0, cut)].map(withoutReasoning).join('') + lead + PLACE + after;
  return lead.length > NEAR || /\d/.test(lead + after) || form.length > NEAR * 6 ? undefined : form;
}

function withoutReasoning(piece: string): string {
  const core = piece.trim();
  return core === '' || TAG.test(core) ? piece : piece.replace(core, REASONING);
}
