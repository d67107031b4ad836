import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commandName } from '../base/package.js';
import { writeWhole } from '../base/write-file.js';
import { loadCatalogue } from '../grid/catalogue.js';
import { checkName, demand } from '../grid/definitions.js';
import { print } from './output.js';

export async function newCell(name: string): Promise<void> {
  checkName('cell', name);
  const file = join('cells', `${name}.ts`);
  demand(!existsSync(file), `${file} exists already. Choose another name.`);
  const { cells } = await loadCatalogue(process.cwd());
  const taken = [...cells.keys()].find((known) => known.toLowerCase() === name.toLowerCase());
  demand(!taken, `A cell named "${taken}" exists already. Choose another name.`);
  writeWhole(file, template(name));
  print(`Wrote ${file}. Run it with:\n\n  ${commandName} run --cells ${name}`);
}

function template(name: string): string {
  return `import { defineCell } from 'mustfail';

export default defineCell({
  name: '${name}',
  description: 'My own verifier meets a wrong draft.',
  task: 'order-draft',
  // Or 'real', or a mutant from \`mustfail list\`. Delete one half of this check and run the cell again.
  verifier: (draft: string, context: { serviceValue: string; notesValue: string }) =>
    draft.includes(context.serviceValue) && !draft.includes(context.notesValue),
  guards: ['hash', 'clause_control', 'positive_control'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'predicate' },
});
`;
}
