// Whether the sources of a cell have changed, where a plan of format 1 does not list its files.

import { join, resolve } from 'node:path';
import type { PlannedCell } from '../../ledger/types.js';
import { digestJson } from '../base/digest.js';
import { packageRoot } from '../base/package.js';
import { listed } from '../base/printable.js';
import type { SpecData } from '../spec/types.js';
import { definitionFiles, nameOfSource, type SourceReader } from '../user-code/sources.js';

const CODE = /\.([cm]?[jt]sx?|py|sh|rb)$/;

export interface Definition {
  file: string;
  project: string;
  definer: string;
  text: string;
}

export function definitionsIn(own: string): Definition[] {
  return [...new Set([own, packageRoot])].flatMap((project) =>
    definitionFiles(join(project, 'cells')).map(({ path, ...rest }) => ({
      file: join(project, 'cells', path),
      project,
      ...rest,
    })),
  );
}

/** Format 1 has one digest for a definition with all that it names, and no file names, so the file is looked for. */
export async function changedDefinitions(
  { name, task, verifier, sources }: PlannedCell,
  spec: SpecData,
  definitions: readonly Definition[],
  reader: SourceReader,
): Promise<{ problems: string[]; whole: boolean }> {
  const parts = [
    { digest: sources.cell, definer: 'defineCell', name },
    { digest: sources.task, definer: 'defineTask', name: task },
    { digest: sources.verifier, definer: 'defineMutant', name: verifier.split(':')[0] },
  ].filter(({ digest }, at, all) => all.findIndex((part) => part.digest === digest) === at);
  const problems: string[] = [];
  let whole = true;
  for (const part of parts) {
    const named = definitions.filter(
      ({ definer, text }) =>
        definer === part.definer &&
        [...text.matchAll(/\bname["']?\s*:\s*["'`]([\w-]+)/g)].some(([, found]) => found === part.name),
    );
    const same = [...named, ...definitions].find(({ file, project }) => reader.digestOf(file, project) === part.digest);
    if (same) {
      if (same.project === packageRoot) continue;
      problems.push(...(await changedSpecs(same, spec, reader)));
      whole &&= !reader.beyondDigest(same.file, same.project).some((name) => CODE.test(name));
      continue;
    }
    const [found] = named;
    if (!found) {
      whole = false;
      continue;
    }
    const own = nameOfSource(found.file, found.project);
    const others = Object.keys(reader.filesOf([found.file], found.project)).filter((file) => file !== own);
    const suspects = others.length > 0 ? `${own}, or a file that it names (${listed(others, 10)}),` : own;
    problems.push(`${suspects} has changed since the evidence was made.`);
  }
  return { problems, whole };
}

/** That digest also leaves out a spec's schemas and examples, so a spec that has such files is read again. */
async function changedSpecs({ file, project }: Definition, planned: SpecData, reader: SourceReader): Promise<string[]> {
  const problems: string[] = [];
  for (const name of Object.keys(reader.filesOf([file], project)).filter((each) => /\.(json|ya?ml)$/i.test(each))) {
    const path = resolve(project, name);
    const [, ...parts] = Object.keys(reader.filesOf([path], project));
    if (parts.length === 0) continue;
    // A schema or any other file of data is no spec, and fails to load as one.
    const { data } = (await (await import('../spec/load.js')).loadSpec(path).catch(() => undefined)) ?? {};
    if (data?.id !== planned.id || digestJson(data) === digestJson(planned)) continue;
    problems.push(`A file that ${name} names (${listed(parts, 10)}) has changed since the evidence was made.`);
  }
  return problems;
}
