// Any folder and test command. The command runs on a copy of the folder, and exit code 0 is a reward of 1.

import { existsSync, lstatSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import { digestJson } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { isFile, isFolder } from '../../base/is-file.js';
import { shellWord } from '../../base/shell.js';
import { withoutFolders } from '../../base/without-folders.js';
import { openSandbox } from '../../sandbox/sandbox.js';
import { openShell, ShellEnded } from '../../sandbox/shell.js';
import { isWithin, nodeView, PATH } from '../../sandbox/view.js';
import { brokenOff, OUTPUT_BYTES, writeFiles } from './bench.js';
import { digestFolder, NOT_OF_THE_TASK, readSmallFiles } from './find-tasks.js';
import { onPath, pathWith, pythonOf } from './place.js';
import { CannotRun, type Rig, type Task, type Where } from './rig.js';

const DEFAULT_TIMEOUT_MS = 600_000;
const MAX_DELIVERED_MB = 32;
/** These are shown where they are, read-only, since they are large and a copy of one may not work. */
const INSTALLED = ['node_modules', '.venv', 'venv'];
const COULD_NOT_START = [126, 127];

export interface FolderRequest {
  solution: string;
  command: string;
  deliverables: string[];
  /** The folder of evidence, which may lie inside. */
  out?: string;
}

export function folderTask({ solution, command, deliverables, out }: FolderRequest): Task {
  if (!isFolder(solution)) throw new MustfailError('input', `--solution takes a folder, and ${solution} is none.`);
  const folder = realpathSync(solution);
  const isEvidence = (path: string): boolean =>
    out !== undefined && isWithin(join(solution, path), out) && !isWithin(solution, out);
  const paths = deliverables.flatMap((pattern) => {
    const matches = (
      isFile(join(folder, pattern))
        ? [relative(folder, join(folder, pattern))]
        : globSync(pattern, { cwd: folder, followSymbolicLinks: false })
    ).filter(
      (path) =>
        isWithin(join(folder, path), folder) &&
        realpathSync(join(folder, path)) === join(folder, path) &&
        !NOT_OF_THE_TASK.test(path) &&
        !isEvidence(path),
    );
    if (matches.length > 0) return matches.sort();
    throw new MustfailError(
      'input',
      `No file in ${solution} matches --deliverable ${pattern}. A pattern starts from that folder, which must hold the finished answer.`,
    );
  });
  if (paths.reduce((sum, path) => sum + lstatSync(join(folder, path)).size, 0) > MAX_DELIVERED_MB * 1024 * 1024) {
    throw new MustfailError('input', `The deliverables are over the limit of ${MAX_DELIVERED_MB} MiB. Name fewer.`);
  }
  const made = new Map(paths.map((path) => [path, readFileSync(join(folder, path))]));
  return {
    name: basename(folder),
    folder,
    digest: digestJson([digestFolder(folder, isEvidence), command, paths]),
    steps: () => [{ name: null, open: (where) => openRig(folder, command, made, isEvidence, where) }],
  };
}

async function openRig(
  folder: string,
  command: string,
  made: Map<string, Buffer>,
  isEvidence: (path: string) => boolean,
  where: Where,
): Promise<Rig> {
  const { kind, whyNone } = await openSandbox({ kind: where.sandbox });
  if (whyNone) throw new CannotRun(`${whyNone} To run the command on mutants with no sandbox, give --sandbox none.`);
  const inFolder = join(folder, '.venv/bin/python');
  const python = await pythonOf({ python: where.python ?? (existsSync(inFolder) ? inFolder : undefined) }).catch(
    (error) => {
      if (where.python !== undefined) throw error;
    },
  );
  const node = nodeView();
  const installed = INSTALLED.filter((name) => isFolder(join(folder, name)));
  const named = command
    .split(/[\s'"=]+/)
    .filter((word) => isAbsolute(word) && isFile(word) && !/^\/(dev|proc)\//.test(word));
  // A package that is installed for editing points into the folder, where the mutant must be found and not the original.
  const outside = [...(python?.read ?? []), ...node.read, ...named].filter(
    (path) => !isWithin(path, folder) && !isWithin(folder, path),
  );
  const read = [...outside, ...installed.map((name) => join(folder, name))];
  const skips = (path: string): boolean =>
    installed.includes(path) || isEvidence(path) || /(^|\/)(\.git|__pycache__|mustfail-out)$/.test(path);

  const test: Rig['test'] = async (changes, { timeoutMs = Number.POSITIVE_INFINITY }) => {
    const own = kind === 'none' ? realpathSync(mkdtempSync(join(tmpdir(), 'mustfail-'))) : '/tmp/.mustfail';
    const copy = kind === 'none' ? join(own, basename(folder)) : folder;
    const others = [
      join(copy, 'node_modules/.bin'),
      dirname(node.program),
      kind === 'none' ? process.env.PATH : PATH,
    ].join(delimiter);
    const shell = await openShell({ kind, read, scratch: [folder], network: where.network }, { signal: where.signal });
    try {
      const script = [
        `mkdir -p ${shellWord(own)} ${shellWord(copy)} && cd ${shellWord(copy)} && cp -R ${shellWord(shell.offerFolder(folder, skips))}/. . || exit`,
        kind === 'none' ? installed.map((name) => `ln -s ${shellWord(join(folder, name))} .`) : [],
        python ? [onPath(python, own), pathWith(python, own, others)] : `export PATH=${shellWord(others)}`,
        writeFiles(shell, changes === 'nothing' ? [...made.keys()].map((path) => [path, null]) : changes),
        `sh -c ${shellWord(command)} >${shellWord(`${own}/output`)} 2>&1; printf '\\0%s\\0' $?; tail -c ${OUTPUT_BYTES} ${shellWord(`${own}/output`)}`,
      ];
      const printed = await shell.run(
        script.flat().join('\n'),
        Math.min(timeoutMs, where.timeoutMs ?? DEFAULT_TIMEOUT_MS),
      );
      const [before = '', code, ...after] = withoutFolders(printed, [copy, ...read]).split('\0');
      if (code === undefined) return brokenOff(before);
      const output = after.join('');
      if (changes !== 'nothing' && changes.size === 0 && COULD_NOT_START.includes(Number(code))) {
        throw new CannotRun(`The command does not start in the sandbox: ${output.trim().split('\n').at(-1)}`);
      }
      return { rewards: { reward: code === '0' ? 1 : 0 }, output };
    } catch (error) {
      if (error instanceof ShellEnded) return { rewards: null, error: error.message, stopped: true };
      throw error;
    } finally {
      await shell.close();
      if (kind === 'none') rmSync(own, { recursive: true, force: true });
    }
  };

  return {
    sandbox: kind,
    mode: 'command',
    faithful: kind === 'none',
    doubts: [],
    instruction: '',
    given: readSmallFiles(folder, (path) => made.has(path) || isEvidence(path)),
    made,
    secrets: { others: [] },
    standing: () => 'asked',
    test,
    close: async () => {},
  };
}
