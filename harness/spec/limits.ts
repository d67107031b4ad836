import { pointerOf } from '../base/pointer.js';
import { printable } from '../base/printable.js';

export const MAX_SPEC_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 100;
/** Of an artifact or a context at a gate. Much deeper, and copying the value overflows the stack. */
export const MAX_LIVE_NESTING = 1000;
export const MAX_VALUES = 1_000_000;
export const MAX_YAML_ALIASES = 100;

/** Why a value is not JSON within the limits, and where, if it is not. It ends on a value that contains itself. */
export function jsonProblem(root: unknown, { nesting = MAX_NESTING, size = MAX_VALUES } = {}): string | undefined {
  let values = 0;
  const path: string[] = [];
  const problemOf = (value: unknown): string | undefined => {
    if (path.length > nesting) return `it nests deeper than the limit of ${nesting} levels`;
    if (++values > size) return `it holds more than the limit of ${size} values`;
    if (value === null || typeof value === 'boolean' || typeof value === 'bigint') return undefined;
    if (typeof value === 'string') return HALF.test(value) ? HALF_A_CHARACTER : undefined;
    if (typeof value === 'number') return Number.isFinite(value) ? undefined : `it holds ${value}`;
    if (typeof value !== 'object') return `it holds a value of type ${typeof value}`;
    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (type !== 'Object' && type !== 'Array') return `it holds a ${type}`;
    for (const [step, child] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      if (child === undefined && type === 'Object') continue;
      path.push(String(step));
      const problem = HALF.test(String(step)) ? HALF_A_CHARACTER : problemOf(child);
      if (problem !== undefined) return problem;
      path.pop();
    }
    return undefined;
  };
  const problem = problemOf(root);
  if (problem === undefined || path.length === 0) return problem;
  return `${problem} at ${printable(Buffer.from(pointerOf(path.slice(0, 8))).toString())}${path.length > 8 ? '/...' : ''}`;
}

const HALF = /\p{Surrogate}/u;
const HALF_A_CHARACTER = 'it holds half of a surrogate pair (an emoji that was cut in two)';
