/** A keyword that sets a limit: on a number, or on the size of a string, a list or an object. */
export interface Limit {
  /** 1 for an upper limit and -1 for a lower one. */
  outward: 1 | -1;
  size?: { type: 'string' | 'array' | 'object'; noun: 'Length' | 'Items' | 'Properties' };
}

const string = { type: 'string', noun: 'Length' } as const;
const array = { type: 'array', noun: 'Items' } as const;
const object = { type: 'object', noun: 'Properties' } as const;

export const LIMITS: Record<string, Limit> = {
  minimum: { outward: -1 },
  maximum: { outward: 1 },
  exclusiveMinimum: { outward: -1 },
  exclusiveMaximum: { outward: 1 },
  minLength: { outward: -1, size: string },
  maxLength: { outward: 1, size: string },
  minItems: { outward: -1, size: array },
  maxItems: { outward: 1, size: array },
  minProperties: { outward: -1, size: object },
  maxProperties: { outward: 1, size: object },
};

/** The keywords that ask for exactly this size. */
export function sized({ type, noun }: NonNullable<Limit['size']>, size: number): Record<string, string | number> {
  return { type, [`min${noun}`]: size, [`max${noun}`]: size };
}
