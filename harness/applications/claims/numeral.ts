import Big from 'big.js';

/** The decimal mark that a writer uses. */
export type Convention = 'point' | 'comma';

/** What a numeral means under each convention that can write it. `1.250` has two readings, and `1,2,5` has none. */
export type Readings = Partial<Record<Convention, Big>>;

const GROUPED = String.raw`[1-9]\d{0,2}(?:(?:,\d{3})+|(?:[\s'’]\d{3})+)|[1-9]\d?(?:,\d{2})+,\d{3}`;
const WITH_POINT = new RegExp(String.raw`^(?:\d+|${GROUPED})?(?:\.\d+)?$`);

function withPoint(numeral: string): Big | undefined {
  return WITH_POINT.test(numeral) ? new Big(numeral.replace(/[^\d.]/g, '')) : undefined;
}

export function readingsOf(numeral: string): Readings {
  const swapped = numeral.replace(/[.,]/g, (mark) => (mark === '.' ? ',' : '.'));
  return { point: withPoint(numeral), comma: withPoint(swapped) };
}

/** The value, if it does not depend on knowing the convention. `1,25` does: it may be `1,250` with a digit lost. */
export function plainReading({ point, comma }: Readings): Big | undefined {
  return point && (!comma || comma.eq(point)) ? point : undefined;
}
