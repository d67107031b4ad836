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
