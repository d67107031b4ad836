// Gives every loader the rewritten source of a hooked file, and stops a sink that would load without its hook.
import fs from 'node:fs';
import Module from 'node:module';
import { basename, parse } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Hook } from '../protocol.js';
import { refuse, settings } from './harness.js';

export interface Loaded {
  source?: string | Uint8Array | null;
}

/** These write what they read to the user's folder, where hooked code must never land. */
const BUILD_TOOL = /[\\/](\.bin[\\/])?(tsc|babel|swc|rollup|webpack|tsup|ncc|nest|prettier|eslint)(\.[cm]?js)?$/;
const BUILT = /[\\/](dist|build|out)[\\/]|[.-]bundle\.|[\\/]bundle\./;

const { readFileSync, realpathSync, existsSync } = fs;
const names = new Set(Object.keys(settings.rewritten).map((file) => basename(file)));
const sinks = settings.hooks.filter(({ blocked, language }) => blocked && language === 'node');

/** Loaders such as tsx read files themselves, and so does Node for an ES module that is required. */
export function redirectReads(): void {
  if (BUILD_TOOL.test(process.argv[1] ?? '')) return;
  const redirect = (owner: object, name: string, applies: (flags: unknown) => boolean = () => true): void => {
    const read = Reflect.get(owner, name);
    const apply = (_: unknown, self: unknown, [file, ...rest]: unknown[]): unknown =>
      Reflect.apply(read, self, [(applies(rest[0]) && rewrittenOf(file)) || file, ...rest]);
    Reflect.set(owner, name, new Proxy(read, { apply }));
  };
  redirect(fs, 'readFileSync');
  redirect(fs, 'readFile');
  redirect(fs.promises, 'readFile');
  redirect(fs, 'openSync', (flags = 'r') => flags === 'r');
}

/** What a loader of ES modules hands on. */
export function hookedSource(url: string, loaded: Loaded): Loaded {
  if (!url.startsWith('file:') || !loaded.source) return loaded;
  const file = fileURLToPath(url);
  const rewritten = rewrittenOf(file);
  const text = (): string => Buffer.from(loaded.source ?? '').toString();
  if (rewritten && !text().includes('__mustfail')) return { ...loaded, source: readFileSync(rewritten, 'utf8') };
  for (const sink of sinks) checkNoCopy(sink, file, text);
  return loaded;
}

/** All CommonJS passes through `_compile`, whoever read it. */
export function checkCompiled(): void {
  const compile = Reflect.get(Module.prototype, '_compile');
  const apply = (_: unknown, self: unknown, args: [source: string, file: string]): unknown => {
    for (const sink of sinks) checkNoCopy(sink, args[1], () => args[0]);
    return Reflect.apply(compile, self, args);
  };
  Reflect.set(Module.prototype, '_compile', new Proxy(compile, { apply }));
}

function rewrittenOf(path: unknown): string | undefined {
  const file = path instanceof URL && path.protocol === 'file:' ? fileURLToPath(path) : path;
  if (typeof file !== 'string' || !names.has(basename(file)) || !existsSync(file)) return undefined;
  return settings.rewritten[realpathSync(file)];
}

/** The pipeline file may name `src/mail.ts` while the command runs `dist/mail.js` or a bundle. */
function checkNoCopy(sink: Hook, file: string, text: () => string): void {
  if (file !== sink.file && /[\\/]node_modules[\\/]/.test(file)) return;
  const namesake = parse(file).name === parse(sink.file).name;
  if (!namesake && (!BUILT.test(file) || BUILT.test(sink.file) || file.startsWith(settings.own))) return;
  const name = sink.name.split('.').at(-1)?.replaceAll('$', '\\$');
  const defines = new RegExp(
    `function ${name}\\d* ?\\(|\\b${name}\\d* ?[=:] ?(async\\b|function\\b|(\\([^()]*\\)|\\w+) ?=>)|\\b${name} ?\\([^()]*\\) ?\\{`,
  );
  const source = text();
  // Two files of one language may share a name such as index.js, and a method, without one being made from the other.
  if (
    namesake &&
    file !== sink.file &&
    !BUILT.test(file) &&
    parse(file).ext === parse(sink.file).ext &&
    !sharesMostLines(source, sink.file)
  )
    return;
  const hooked = /__mustfail\(\s*["']sink\d*["']/.test(source);
  if (!hooked && (file === sink.file || defines.test(source))) refuse(sink, { problem: 'copy', file });
}

function sharesMostLines(source: string, file: string): boolean {
  const lines = readFileSync(file, 'utf8')
    .split('\n')
    .filter((line) => line.trim().length > 3);
  return lines.filter((line) => source.includes(line.trim())).length > lines.length / 2;
}
