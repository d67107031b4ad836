import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MustfailError, messageOf } from '../../base/error.js';
import { builtFile, commandName, pipPython } from '../../base/package.js';
import { shellWord } from '../../base/shell.js';
import { checkUsage } from '../../base/usage.js';
import { print, printJson } from '../output.js';
import { PIPELINE_PROJECT, projectFrom } from './pipeline.js';
import { PROJECT, STEPS, VERIFIER_FILE } from './project.js';
import { pythonProject } from './python.js';

export interface Project {
  files: Record<string, string>;
  steps: readonly string[];
  /** Commands of other programs, which follow the steps. */
  further?: readonly string[];
  /** What the steps do, and what to try after them. */
  purpose: string;
  next: string;
}

const VERIFIER_PROJECT: Project = {
  files: PROJECT,
  steps: STEPS,
  purpose: 'Audit the verifier, run its cell, and derive the figures again',
  next: `Then delete one "if" from ${VERIFIER_FILE} and audit it again.`,
};

interface InitFlags {
  json?: boolean;
  pipeline?: boolean;
  python?: boolean;
  from?: string;
  baseUrl?: string;
}

export async function init({ json, pipeline, python, from, baseUrl }: InitFlags): Promise<void> {
  checkUsage(from === undefined || (pipeline && from.trim()), "--from needs --pipeline, and your program's command.");
  checkUsage(baseUrl === undefined || from, '--base-url needs --from.');
  const ready = pipeline ? PIPELINE_PROJECT : python ? pythonProject() : VERIFIER_PROJECT;
  const project: Project = from ? await projectFrom(from, baseUrl) : ready;
  const files = Object.entries(project.files);
  // All or nothing: half of this project beside a file of the user's would not work.
  const obstacles = [...new Set(files.flatMap(([file, text]) => obstacleTo(file, text) ?? []))];
  if (obstacles.length > 0) {
    const mend = 'init never overwrites, so it wrote nothing. Run it in another folder.';
    throw new MustfailError('usage', `Already here: ${obstacles.join(', ')}. ${mend}`);
  }
  const written = files.map(([file]) => file).filter((file) => !existsSync(file));
  for (const [file, text] of files) if (written.includes(file)) write(file, text);

  const installed = isInstalledAt(process.cwd());
  const program = installed || pipPython ? commandName : thisProgram();
  const commands = [...project.steps.map((step) => `${program} ${step}`), ...(project.further ?? [])];
  if (json) printJson({ written, commands });
  else print(summary(project, written, commands, installed));
}

function summary(project: Project, written: string[], commands: string[], installed: boolean): string {
  const indented = (lines: string[]): string => lines.map((line) => `  ${line}`).join('\n');
  return [
    written.length > 0 ? `Wrote:\n\n${indented(written)}` : 'The project is here already.',
    `${project.purpose}:\n\n${indented(commands)}`,
    project.next,
    ...(installed || project !== VERIFIER_PROJECT
      ? []
      : ['For the workflow, install mustfail here from its tarball, and commit the tarball too.']),
  ].join('\n\n');
}

/** A file that holds just what would be written is no obstacle, so that init can be run twice. */
function obstacleTo(file: string, text: string): string | undefined {
  for (let folder = dirname(file); folder !== '.'; folder = dirname(folder)) {
    if (existsSync(folder) && !statSync(folder).isDirectory()) return folder;
  }
  const found = lstatSync(file, { throwIfNoEntry: false });
  return !found || (found.isFile() && readFileSync(file, 'utf8') === text) ? undefined : file;
}

function write(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { flag: 'wx' });
  } catch (cause) {
    throw new MustfailError('environment', `Could not write ${file}: ${messageOf(cause)}.`, { cause });
  }
}

function isInstalledAt(folder: string): boolean {
  if (existsSync(join(folder, 'node_modules/.bin/mustfail'))) return true;
  return dirname(folder) !== folder && isInstalledAt(dirname(folder));
}

/** Where mustfail is not installed, `npx mustfail` would ask a registry for whatever has that name. */
function thisProgram(): string {
  return `node ${shellWord(builtFile('harness/cli/main.js'))}`;
}
