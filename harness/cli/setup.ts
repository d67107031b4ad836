import { basename } from 'node:path';
import { setUpCrewai } from '../../frameworks/crewai/environment.js';
import { findFrameworks } from '../../frameworks/find.js';
import { MustfailError } from '../base/error.js';
import { unknownName } from '../base/nearest.js';
import { commandName } from '../base/package.js';
import { note, print } from './output.js';

export async function setup(name: string, flags: { python?: string }): Promise<void> {
  if (name !== 'crewai') throw new MustfailError('usage', await whyNot(name));
  const folder = setUpCrewai(process.cwd(), flags.python);
  print(`CrewAI is ready in ${basename(folder)}. Try: ${commandName} run core --frameworks crewai`);
  if (process.env.MUSTFAIL_PYTHON)
    note('MUSTFAIL_PYTHON is set, and runs will use that interpreter until it is unset.');
}

async function whyNot(name: string): Promise<string> {
  const frameworks = await findFrameworks(process.cwd());
  const framework = frameworks.find((entry) => entry.name === name);
  const names = frameworks.map((entry) => entry.name);
  if (!framework) return unknownName('framework', name, names);
  return `Only crewai needs setting up. ${name} ${framework.versions ? 'is installed.' : `needs: ${framework.install}`}`;
}
