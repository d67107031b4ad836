/**
 * The name under which an audit stored a gold's shape. Later releases tell more shapes apart, so that of an earlier one
 * may lack some of today's traits.
 */
export function storedShapeOf(shape: string, stored: readonly string[]): string {
  const traits = new Set(shape.split(/[:,]? /));
  const coarser = stored.filter((each) => each.split(/[:,]? /).every((trait) => traits.has(trait)));
  return stored.includes(shape) ? shape : (coarser.sort((a, b) => b.length - a.length)[0] ?? shape);
}
