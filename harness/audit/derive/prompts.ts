import type { Exchange } from '../../../recorder/types.js';
import { canonicalJson } from '../../base/digest.js';
import { type Json, tryParse } from '../../base/json.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Spec } from '../../spec/types.js';
import { groupBy, type Outcome } from './outcomes.js';

const WORDS_SAMPLED = 40;

/**
 * The calls whose prompts lack their artifact. A verifier may quote, escape or cut an artifact, or send one field of it,
 * so a prompt lacks it only if it has under half of the words of every text in it, or if prompts never differ at all.
 */
export function promptsLackingArtifact(spec: Spec, asked: Outcome[]): Outcome[] {
  if (promptsNeverDiffer(asked)) return asked;
  return asked.filter(({ control, call }) => {
    const prompt = promptOf(call.exchanges ?? []);
    const texts = leavesOf(artifactOf(spec, control.bytes))
      .map((text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, WORDS_SAMPLED))
      .filter((words) => words.length > 0);
    const isCarried = (words: string[]): boolean =>
      words.filter((word) => prompt.includes(word)).length >= words.length / 2;
    return texts.length > 0 && !texts.some(isCarried);
  });
}

/** Whether a good and a bad artifact under one context always led to the very same prompt. */
function promptsNeverDiffer(asked: Outcome[]): boolean {
  const byContext = [...groupBy(asked, ({ control }) => canonicalJson(control.context)).values()];
  const mixed = byContext.filter((group) => new Set(group.map(({ control }) => control.expect)).size > 1);
  const promptsIn = (group: Outcome[]): number => new Set(group.map(({ call }) => promptOf(call.exchanges ?? []))).size;
  return mixed.length > 0 && mixed.every((group) => promptsIn(group) === 1);
}

function promptOf(exchanges: Exchange[]): string {
  return [...new Set(exchanges.map(({ request }) => request.body))]
    .flatMap((body) => leavesOf(tryParse(body) ?? body))
    .join('\n')
    .replace(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .toLowerCase();
}

function leavesOf(value: Json): string[] {
  if (value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [String(value)];
}
