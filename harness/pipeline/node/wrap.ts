type Plain = (...args: unknown[]) => unknown;

/** Puts `around` in the place of a function or method of Node's, which keeps its name and its other properties. */
export function wrap(
  owner: object,
  name: string,
  around: (plain: Plain, args: unknown[], self: object) => unknown,
): void {
  const apply = (target: Plain, self: object, args: unknown[]): unknown =>
    around((...given) => Reflect.apply(target, self, given), args, self);
  Reflect.set(owner, name, new Proxy(Reflect.get(owner, name), { apply }));
}
