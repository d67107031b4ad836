import { canonicalJson } from '../base/digest.js';
import type { Random } from '../base/random.js';
import type { Control } from './types.js';

/**
 * Shuffles, and drops repeats. Under each context the first few go good, bad, good, so that a verifier that caches by
 * context or keeps an earlier failure is wrong on every seed. The place of any other control says nothing of its verdict.
 */
export function arrange<C extends Control>(controls: readonly C[], random: Random): C[] {
  const groups = new Map<string, Map<string, C>>();
  const keys = new Map<Control['context'], string>();
  for (const control of controls) {
    const key = keys.get(control.context) ?? canonicalJson(control.context);
    keys.set(control.context, key);
    const group = groups.get(key) ?? new Map<string, C>();
    groups.set(key, group);
    const identity = `${control.expect} ${control.clause}\0${control.bytes}`;
    const first = group.get(identity) ?? control;
    const parts = [...new Set([...(first.parts ?? []), ...(control.parts ?? [])])];
    group.set(identity, parts.length > 0 ? { ...first, parts } : first);
  }
  const runs = [...groups.values()].flatMap((group) => inTurn(random.shuffle([...group.values()])));
  return random.shuffle(runs).flat();
}

function inTurn<C extends Control>(group: C[]): C[][] {
  const bad = group.find((control) => control.expect === 'fail');
  const [after, before] = group.filter((control) => control.expect === 'pass' && control.leeway === undefined);
  const turn = bad && after ? [...(before ? [before] : []), bad, after] : [];
  return [turn, ...group.filter((control) => !turn.includes(control)).map((control) => [control])];
}
