import { MustfailError } from '../../base/error.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import { isObject, type Json } from '../../base/json.js';
import { unknownName } from '../../base/nearest.js';
import { jsonProblem } from '../limits.js';

export type Path = readonly (string | number)[];

/** Where a definition came from. */
export interface Origin {
  /** The folder that its file names are relative to. */
  folder: string;
  /** What the definition is, as it begins a sentence. By default a spec. */
  whole?: string;
  /** Such as `spec.yaml:12`. */
  placeOf(path: Path): string;
}

/** One value of a definition, which knows its place. Each reader returns the value or refuses it there. */
export class Field {
  constructor(
    readonly value: unknown,
    readonly origin: Origin,
    readonly path: Path = [],
  ) {}

  get given(): boolean {
    return this.value !== undefined;
  }

  get(step: string | number): Field {
    const { value } = this;
    const present = typeof value === 'object' && value !== null && Object.hasOwn(value, step);
    return new Field(present ? Reflect.get(value, step) : undefined, this.origin, [...this.path, step]);
  }

  refuse(message: string, cause?: unknown): never {
    throw new MustfailError('input', `${this.origin.placeOf(this.path)}: ${message}`, { cause });
  }

  /** Runs `work`, and gives any error about the user's input this place. */
  blame<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (error instanceof MustfailError && error.code === 'input') this.refuse(error.message, error);
      throw error;
    }
  }

  expected(what: string): never {
    const last = this.path.at(-1);
    const entry = `Entry ${Number(last) + 1} of "${this.path.at(-2)}"`;
    const name = last === undefined ? (this.origin.whole ?? 'A spec') : typeof last === 'string' ? `"${last}"` : entry;
    return this.refuse(this.given ? `${name} must be ${what}.` : `${name} is missing. Add it: ${what}.`);
  }

  /** The keys that are given. With `known`, any other is refused. */
  keys(what: string, known?: readonly string[]): string[] {
    if (!isObject(this.value)) this.expected(what);
    const keys = Object.keys(this.value).filter((key) => this.get(key).given);
    const unknown = known && keys.find((key) => !known.includes(key));
    if (known && unknown !== undefined) this.get(unknown).refuse(unknownName('key', unknown, known));
    return keys;
  }

  items(what: string): Field[] {
    if (!Array.isArray(this.value) || this.value.length === 0) this.expected(what);
    return Array.from(this.value, (_, index) => this.get(index));
  }

  text(what = 'a text that is not empty, in quotes'): string {
    return typeof this.value === 'string' && this.value !== '' ? this.value : this.expected(what);
  }

  choice<const T extends string>(...choices: T[]): T {
    return choices.find((choice) => choice === this.value) ?? this.expected(`"${choices.join('" or "')}"`);
  }

  /** A copy, so that a later change to the user's object cannot make the digest untrue. */
  json(): Json {
    const problem = jsonProblem(this.value);
    if (problem !== undefined) this.expected(`JSON, but ${problem}`);
    return parseExact(jsonText(this.value));
  }
}
