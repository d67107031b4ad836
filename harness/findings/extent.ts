import { listed } from '../base/printable.js';

/**
 * One measure of a fault, in which more is worse:
 * - a boolean says whether something is so, such as that a clause is not checked at all;
 * - a number is a limit, such as how far past a maximum an artifact still passes;
 * - a list names the things that it touches, such as rows or cells;
 * - a mapping counts, by kind, the trials that went wrong.
 *
 * Only limits and counts may depend on the seed.
 */
export type Amount = boolean | number | string[] | Record<string, number>;

/** A finding gives every measure that applies to it, also one that is false or empty, so that its growth can be seen. */
export type Extent = Record<string, Amount>;

/** How far a fault may go. A measure that is `any`, or is not named, has no bound. */
export type Bounds = Record<string, Amount | 'any'>;

export function dependsOnSeed(bounds: Bounds): boolean {
  return Object.values(bounds).some((bound) => typeof bound === 'number' || isCounts(bound));
}

function isCounts(amount: Bounds[string] | undefined): amount is Record<string, number> {
  return typeof amount === 'object' && !Array.isArray(amount);
}

/**
 * A phrase for each way in which a fault goes beyond its bounds. Unless the same trials were made of something that
 * answers alike each time, a count must rise by three standard deviations, which chance seldom does, and limits
 * are not compared.
 */
export function growthOf(bounds: Bounds = {}, extent: Extent = {}, sameTrials = true): string[] {
  return Object.entries(extent).flatMap(([name, amount]): string[] => {
    const bound = own(bounds, name) ?? 'any';
    if (bound === 'any') return [];
    if (typeof amount === 'boolean') return amount && bound !== true ? [`it is now ${name}`] : [];
    if (typeof amount === 'number')
      return sameTrials && amount > (Number(bound) || 0) ? [`${name}: ${amount}, up from ${bound}`] : [];
    if (Array.isArray(amount)) {
      const known = new Set(Array.isArray(bound) ? bound : []);
      const added = amount.filter((item) => !known.has(item));
      return added.length > 0 ? [`${name}: also ${listed(added, 5)}`] : [];
    }
    return Object.entries(amount).flatMap(([kind, count]) => {
      const known = (isCounts(bound) && own(bound, kind)) || 0;
      const byChance = sameTrials ? 0 : 3 * Math.sqrt(known + 1);
      return count > known + byChance ? [`${name} ${kind}: ${count}, up from ${known}`] : [];
    });
  });
}

/** The least bounds that allow both. */
export function widened(bounds: Bounds, extent: Extent): Bounds {
  const wider = Object.entries(extent).map(([name, amount]): [string, Bounds[string]] => {
    const bound = own(bounds, name);
    if (bound === 'any' || bound === true) return [name, bound];
    if (typeof amount === 'number' && typeof bound === 'number') return [name, Math.max(amount, bound)];
    if (Array.isArray(amount) && Array.isArray(bound)) return [name, [...new Set([...bound, ...amount])].sort()];
    if (isCounts(amount) && isCounts(bound)) return [name, widened(bound, amount) as Record<string, number>];
    return [name, amount];
  });
  return { ...bounds, ...Object.fromEntries(wider) };
}

/** A kind may be named by the user, and so be `constructor`. */
function own<T>(record: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}
