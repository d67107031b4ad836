export const MAX_SPEC_BYTES = 2 * 1024 * 1024;
export const MAX_NESTING = 100;
export const MAX_VALUES = 1_000_000;
export const MAX_YAML_ALIASES = 100;

/** Why a value is not JSON within the limits, if it is not. It ends on a value that contains itself. */
export function jsonProblem(root: unknown): string | undefined {
  let values = 0;
  const problemOf = (value: unknown, depth: number): string | undefined => {
    if (depth > MAX_NESTING) return `it nests deeper than the limit of ${MAX_NESTING} levels`;
    if (++values > MAX_VALUES) return `it holds more than the limit of ${MAX_VALUES} values`;
    if (value === null || typeof value === 'boolean') return undefined;
    if (typeof value === 'string')
      return /\p{Surrogate}/u.test(value) ? 'it holds half of a surrogate pair' : undefined;
    if (typeof value === 'number') return Number.isFinite(value) ? undefined : `it holds ${value}`;
    if (typeof value !== 'object') return `it holds a value of type ${typeof value}`;
    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (type !== 'Object' && type !== 'Array') return `it holds a ${type}`;
    for (const child of Array.isArray(value) ? value : Object.values(value).filter((child) => child !== undefined)) {
      const problem = problemOf(child, depth + 1);
      if (problem !== undefined) return problem;
    }
    return undefined;
  };
  return problemOf(root, 0);
}
