// Before version 22.15, Node runs the loaders of ES modules in a thread of their own.
import { hookedSource, type Loaded } from './sources.js';

export async function load(url: string, context: object, next: (url: string) => Promise<Loaded>): Promise<Loaded> {
  return hookedSource(url, await Reflect.apply(next, undefined, [url, context]));
}
