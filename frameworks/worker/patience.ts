type DispatcherClass = new (options: { headersTimeout: number; bodyTimeout: number }) => object;

/** Where every copy of undici, Node's own included, keeps the dispatcher of `fetch`. */
const keys = [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`));

/**
 * `fetch` gives up after five minutes of silence, which a slow local model can exceed; time-outs are the harness's.
 * Importing undici for its `Agent` would add a third to the start-up of a light worker, so this reuses Node's copy.
 */
export function makeFetchPatient(): void {
  // Node sets its dispatcher up when any part of `fetch` is first used.
  new Headers();
  for (const key of keys) {
    const Dispatcher: DispatcherClass | undefined = Reflect.get(globalThis, key)?.constructor;
    if (Dispatcher?.name !== 'Agent') continue;
    Reflect.set(globalThis, key, new Dispatcher({ headersTimeout: 0, bodyTimeout: 0 }));
  }
}
