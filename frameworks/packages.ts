import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from '../harness/base/package.js';

/** The version of the package that `file` would import. Most packages hide their package.json from `resolve`. */
export function installedVersion(name: string, file: string): string | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  const manifest = join(folder, 'node_modules', name, 'package.json');
  if (!existsSync(manifest)) return installedVersion(name, folder);
  return String(JSON.parse(readFileSync(manifest, 'utf8')).version);
}

/** Names the versions that mustfail is tested with, because the newest of many frameworks need a newer Node. */
export function installCommand(names: readonly string[]): string {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8'));
  const tested: Record<string, string> = { ...dependencies, ...devDependencies };
  return `npm install ${names.map((name) => (tested[name] ? `${name}@${tested[name]}` : name)).join(' ')}`;
}
