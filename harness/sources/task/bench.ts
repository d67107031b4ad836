// Runs a task's tests again and again in one sandbox, whose files are restored from a copy before each run.

import { posix } from 'node:path';
import { shellWord } from '../../base/shell.js';
import { type Shell, ShellEnded } from '../../sandbox/shell.js';
import { isWithin } from '../../sandbox/view.js';
import type { Crossing } from './agent-files.js';
import type { Script } from './harbor.js';
import { OWN, type Place } from './place.js';
import { readReward } from './reward.js';
import { CannotRun, type Rig } from './rig.js';

export const OUTPUT_BYTES = 2000;
/** To copy more than this for each run would take longer than to start a new sandbox. */
const MAX_SAVED_KB = 64 * 1024;
/** The last word of a script that could not put a mutant in place. Its tests must not run, since they would pass. */
const UNAPPLIED = 'mustfail-unapplied';

export interface BenchPlan {
  tests: Script;
  /** A sandbox that is ready for the tests already. */
  first?: Place;
  open(isSolved: boolean): Promise<Place>;
  /** Set if the tests have an environment of their own. */
  crossing?: { solved: Crossing; untouched: Crossing };
  /** The files and folders in which runs differ. */
  changing: string[];
}

export function openBench({ tests, first, open, crossing, changing }: BenchPlan): Pick<Rig, 'test' | 'close'> {
  let kept = first && { place: first, isUsed: false };

  async function close(): Promise<void> {
    await kept?.place.shell.close();
    kept = undefined;
  }

  const test: Rig['test'] = async (changes, { fresh, timeoutMs = Number.POSITIVE_INFINITY }) => {
    const isNothing = changes === 'nothing';
    // Among the agent's files, doing nothing needs a sandbox in which the solution never ran.
    const isAside = isNothing && !crossing;
    if (fresh && !isAside && kept?.isUsed) await close();
    const current = (!isAside && kept) || { place: await open(!isNothing), isUsed: false };
    if (!isAside) kept = current;
    const { shell, workdir, as } = current.place;

    const artifacts = crossing?.[isNothing ? 'untouched' : 'solved'];
    const own = [...(isNothing ? [] : changes)].filter(([path]) => artifacts?.files.has(path) ?? true);
    // An artifact that the agent did not make leaves the tests' own file of that name as it is.
    const files = [...new Map([...(artifacts?.files ?? []), ...own])].filter(([, bytes]) => bytes || !artifacts);
    const paths = outermost([...(workdir === '/' ? [] : [workdir]), '/tests', '/logs', '/tmp', ...changing]);
    const script = [
      current.isUsed
        ? restore(paths, shell)
        : [upload(shell, tests, '/tests', 'test.sh'), isAside ? '' : save(paths, shell)],
      `${COUNT_PROCESSES}; before=$#`,
      artifacts?.folders.map(shellWord).map((folder) => `rm -rf ${folder}; mkdir -p -m 777 ${folder}`) ?? [],
      writeFiles(shell, files, artifacts?.modes),
      'rm -f /logs/verifier/reward.json /logs/verifier/reward.txt',
      `${as(tests, '/tests/test.sh')} >/logs/verifier/test-stdout.txt 2>&1`,
      REPORT,
    ];
    current.isUsed = true;
    let isClean = false;
    try {
      const printed = await shell.run(script.flat().join('\n'), Math.min(timeoutMs, tests.timeoutMs));
      const [trouble = '', left, name = '', reward = '', output] = printed.split('\0');
      if (output === undefined) return brokenOff(printed);
      // What was left running, or could not be put back, would reach into the next run.
      isClean = trouble === '' && left === '0';
      return { ...readReward(name, reward), output };
    } catch (error) {
      if (error instanceof ShellEnded) return { rewards: null, error: error.message, stopped: true };
      throw error;
    } finally {
      if (isAside) await shell.close();
      else if (!isClean) await close();
    }
  };
  return { test, close };
}

/** Of a script of ours that did not reach its end. */
export function brokenOff(printed: string): Awaited<ReturnType<Rig['test']>> {
  const lines = printed.replaceAll('\0', '\n').trim().split('\n');
  if (lines.at(-1) === UNAPPLIED) throw new CannotRun(`A deliverable could not be put in place: ${lines.at(-2)}`);
  return { rewards: null, error: `ended their sandbox: ${lines.at(-1)}`, stopped: true };
}

const COUNT_PROCESSES = 'set -- /proc/[0-9]*';

/** Prints, with a NUL before each: how many more processes there are, the reward's file and text, and the tests' output. */
const REPORT = `cd /logs/verifier 2>/dev/null; ${COUNT_PROCESSES}; printf '\\0%s\\0' $(($# > before ? $# - before : 0))
for name in reward.json reward.txt ''; do [ -z "$name" ] || [ -e $name ] && break; done
printf '%s\\0' "$name"; [ ! -f "$name" ] || head -c 65536 $name | tr -d '\\0'
printf '\\0'; tail -c ${OUTPUT_BYTES} test-stdout.txt 2>/dev/null`;

function outermost(paths: string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

/** A `find` of what folders hold, without what leads to this machine's files, such as a Python that lies in /tmp. */
function contentsOf(folders: string[], { shown }: Shell): string {
  const leadsTo = (folder: string, path: string): string =>
    posix.join(folder, posix.relative(folder, path).split('/')[0] ?? '');
  const kept = folders.flatMap((folder) =>
    shown.filter((path) => isWithin(path, folder)).map((path) => leadsTo(folder, path)),
  );
  const others = [...new Set(kept)].map((path) => `! -path ${shellWord(path.replace(/[*?[\\]/g, '\\$&'))}`);
  return `find -H ${folders.map(shellWord).join(' ')} -mindepth 1 -maxdepth 1 ${others.join(' ')}`;
}

/** If it prints anything, there is no copy to rely on. */
function save(paths: string[], shell: Shell): string {
  const copies = paths.map((path, at) => {
    const [own, copy] = [shellWord(path), `${OWN}/saved/${at}`];
    const folder = `mkdir ${copy} && ${contentsOf([path], shell)} -exec cp -a -t ${copy} {} +`;
    return `if [ -d ${own} ]; then ${folder}; elif [ -e ${own} ]; then cp -a ${own} ${copy}; fi`;
  });
  return `size=$(${contentsOf(paths, shell)} -exec du -sk {} + 2>/dev/null | { sum=0; while read -r kb _; do sum=$((sum + kb)); done; echo $sum; })
    if [ "$size" -le ${MAX_SAVED_KB} ]; then mkdir ${OWN}/saved; ${copies.join('\n')}; else echo too large; fi`;
}

/** A folder is emptied and not removed, so it keeps its owner, and a process of the solution's can go on working in it. */
function restore(paths: string[], shell: Shell): string[] {
  // Each process that this starts is paid for in every trial, so one `find` serves all the folders.
  const copies = paths.map((path, at) => {
    const [own, copy] = [shellWord(path), `${OWN}/saved/${at}`];
    return `if [ -d ${copy} ]; then
      set --; for each in ${copy}/* ${copy}/.[!.]* ${copy}/..?*; do [ -e "$each" ] || [ -L "$each" ] && set -- "$@" "$each"; done
      [ $# = 0 ] || cp -a -t ${own} "$@"
    elif [ -e ${copy} ]; then rm -rf ${own}; cp -a ${copy} ${own}; else rm -rf ${own}; fi`;
  });
  return [`${contentsOf(paths, shell)} -exec rm -rf {} + 2>/dev/null`, ...copies];
}

/** A file that is there keeps its owner and its mode. */
export function writeFiles(
  shell: Shell,
  files: Iterable<[string, Buffer | null]>,
  modes?: Map<string, string>,
): string[] {
  return [...files].map(([path, bytes]) => {
    const [file, folder] = [shellWord(path), shellWord(posix.dirname(path))];
    const isProgram = Number.parseInt(modes?.get(path) ?? '0', 8) & 0o100;
    const commands = bytes
      ? [
          `{ [ -d ${folder} ] || mkdir -p -m 777 -- ${folder}; }`,
          `cat ${shellWord(shell.offer(bytes))} >${file}`,
          ...(isProgram ? [`chmod +x ${file}`] : []),
        ]
      : [`rm -f -- ${file}`];
    return `${commands.join(' && ')} || { echo ${UNAPPLIED}; exit; }`;
  });
}

export function upload(shell: Shell, { folders }: Script, to: string, script: string): string {
  const copies = folders.map(
    (folder) => `cp -R ${shellWord(shell.offerFolder(folder, (path) => path.endsWith('__pycache__')))}/. ${to}`,
  );
  return [`mkdir -p ${to}`, ...copies, `chmod +x ${to}/${script}`].join('\n');
}
