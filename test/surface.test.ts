import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createProgram } from '../harness/cli/program.js';
import * as library from '../harness/index.js';
import { root } from './cli.js';

function usage(command, path = command.name()) {
  const takes = command.registeredArguments.map((argument) => {
    const name = `${argument.name()}${argument.variadic ? '...' : ''}`;
    return argument.required ? `<${name}>` : `[${name}]`;
  });
  return [
    [path, ...takes].join(' '),
    ...command.options.map(({ flags }) => `  ${flags}`),
    ...command.commands.flatMap((inner) => usage(inner, `${path} ${inner.name()}`)),
  ];
}

it('keeps its public surface: a line may be added to surface.txt, but none changed or removed', async () => {
  const values = Object.keys(library).sort();
  const index = readFileSync(join(root, 'harness/index.ts'), 'utf8');
  const named = [...index.matchAll(/\{([^}]*)\}/g)].flatMap(([, names]) => names.match(/\w+(?=\s*(,|$))/g));
  const types = named.filter((name) => !values.includes(name)).sort();
  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const surface = [
    ...Object.keys(exports).map((path) => `entry ${path}`),
    ...readdirSync(join(root, 'schemas')).map((file) => `schema ${file}`),
    ...values.map((name) => `export ${name}`),
    ...types.map((name) => `type ${name}`),
    ...usage(createProgram()),
  ];
  await expect(`${surface.join('\n')}\n`).toMatchFileSnapshot('surface.txt');
});

it("declares its types without Node's, which a user may not have installed", () => {
  const flags = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', '--types', ''];
  const tsc = join(root, 'node_modules/typescript/bin/tsc');
  const checked = spawnSync(process.execPath, [tsc, ...flags, join(root, 'dist/harness/index.d.ts')], {
    encoding: 'utf8',
  });
  expect(checked).toMatchObject({ stdout: '', status: 0 });
});
