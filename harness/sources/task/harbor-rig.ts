// Runs one step of a Harbor task as Harbor does: the solution in the agent's environment, and then the tests.

import { join, posix } from 'node:path';
import type { Files } from '../../base/file-tree.js';
import { isFolder } from '../../base/is-file.js';
import { counted } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { type Shell, ShellEnded } from '../../sandbox/shell.js';
import { isWithin } from '../../sandbox/view.js';
import { askedFor } from './deliverables.js';
import { digestFolder, NOT_OF_THE_TASK, readSmallFiles, smallOnes } from './find-tasks.js';
import { readSteps, type Script, type Step } from './harbor.js';
import { OWN, type Place, type Site, siteOf } from './place.js';
import { readReward } from './reward.js';
import { CannotRun, type Rig, type Task, type Where } from './rig.js';
import type { Run } from './types.js';

const OUTPUT_BYTES = 2000;
const MAX_MADE_FILES = 200;
const MAX_READ_MB = 32;
/** What installers and daemons write is nobody's answer. */
const OF_THE_SYSTEM =
  /^\/(\.mustfail|solution|proc|sys|dev|run|logs\/(agent|verifier)|var\/(lib|cache|log)|usr\/(share|lib|include))\/|\/(\.cache|(site|dist)-packages)\//;

const DOWNLOADS =
  /^[^#\n]*\b(apt(-get)? (update|install)|apk add|pip3? install|npm (install|ci)|uvx|uv (add|sync)|git clone|(curl|wget) .*https:)/m;

export function harborTask(name: string, folder: string): Task {
  return {
    name,
    folder,
    digest: digestFolder(folder),
    steps: () =>
      readSteps(folder).map((step, at, all) => ({
        name: step.name,
        open: (where) => openRig(folder, step, all.slice(0, at), where),
      })),
  };
}

interface Listed {
  path: string;
  size: number;
  mode: string;
}

/** The artifacts as an agent left them. */
interface Crossing {
  folders: string[];
  files: Files;
  modes: Map<string, string>;
}

async function openRig(folder: string, step: Step, earlier: Step[], where: Where): Promise<Rig> {
  const { separate, instruction } = step;
  const hidden = ['tests', 'solution', 'steps'].map((name) => join(folder, name)).filter(isFolder);
  const secrets = hidden.flatMap((each) => [...readSmallFiles(each)]);
  const scripts = secrets.flatMap(([path, bytes]) => (/\.(py|sh)$/.test(path) ? [bytes] : [])).join('\n');
  const agentSite = await siteOf(step.environment, where, scripts);
  const testSite = separate ? await siteOf(separate.environment, where, scripts) : agentSite;
  const limitOf = (script: Script): number => where.timeoutMs ?? script.timeoutMs;

  /** A new sandbox in which the earlier steps have been solved. It is closed if `use` fails. */
  async function withAgent<T>(use: (place: Place) => Promise<T>): Promise<T> {
    const place = await agentSite.open();
    try {
      for (const each of earlier) {
        await setUp(place, each);
        await solve(place, each, limitOf(each.solve));
      }
      await setUp(place, step);
      return await use(place);
    } catch (error) {
      await place.shell.close();
      throw error;
    }
  }

  const seen = await withAgent(async (place) => {
    const given = await readGiven(place, step, agentSite);
    const untouched = separate && (await readArtifacts(place, step));
    await place.shell.run(`touch ${OWN}/before; sleep 0.02`);
    const solving = await solve(place, step, limitOf(step.solve));
    const made = await readMade(place, step);
    const solved = separate && (await readArtifacts(place, step));
    if (separate) await place.shell.close();
    return { place, given, untouched, solving, made, solved };
  });
  const { workdir } = seen.place;

  async function openBench(isSolved: boolean): Promise<Place> {
    if (separate) return testSite.open();
    return withAgent(async (place) => {
      if (isSolved) await solve(place, step, limitOf(step.solve));
      return place;
    });
  }

  /** Where the tests run. Once they have, its files are restored from a copy before each further run. */
  let bench: { place: Place; processes?: number } | undefined = separate ? undefined : { place: seen.place };
  async function close(): Promise<void> {
    await bench?.place.shell.close();
    bench = undefined;
  }

  const test: Rig['test'] = async (changes, { fresh, timeoutMs = Number.POSITIVE_INFINITY }) => {
    const isNothing = changes === 'nothing';
    // Among the agent's files, doing nothing needs a sandbox in which the solution never ran.
    const once = isNothing && !separate;
    if (fresh && !once && bench?.processes !== undefined) await close();
    const current = (!once && bench) || { place: await openBench(!isNothing) };
    if (!once) bench = current;
    const { shell } = current.place;
    const crossing = isNothing ? seen.untouched : seen.solved;
    const own = [...(isNothing ? [] : changes)].filter(([path]) => !crossing || crossing.files.has(path));
    const kept = keptPaths(current.place.workdir, [
      ...(crossing ?? { files: seen.made }).files.keys(),
      ...(separate?.artifacts.map(({ path }) => posix.resolve(workdir, path)) ?? []),
    ]);
    const script = [
      current.processes === undefined
        ? [upload(shell, step.tests, '/tests', 'test.sh'), fresh || once ? '' : save(kept)]
        : [restore(kept)],
      `${COUNT_PROCESSES}; before=$#`,
      crossing?.folders.map((path) => `rm -rf ${shellWord(path)}; mkdir -p -m 777 ${shellWord(path)}`) ?? [],
      // An artifact that the agent did not make leaves the tests' own file of that name as it is.
      writeFiles(
        shell,
        [...new Map([...(crossing?.files ?? []), ...own])].filter(([, bytes]) => bytes || !crossing),
        crossing?.modes,
      ),
      'rm -f /logs/verifier/reward.json /logs/verifier/reward.txt',
      `${current.place.as(step.tests, '/tests/test.sh')} >/logs/verifier/test-stdout.txt 2>&1`,
      REPORT,
    ];
    try {
      const printed = await shell.run(script.flat().join('\n'), Math.min(timeoutMs, limitOf(step.tests)));
      const [trouble, grown, name = '', reward = '', ...output] = printed.split('\0');
      current.processes = Number(grown);
      // What was left running, or could not be put back, would reach into the next run.
      if (!once && (fresh || trouble !== '' || grown !== '0')) await close();
      return { ...readReward(name, reward), output: output.join('') };
    } catch (error) {
      if (!(error instanceof ShellEnded)) throw error;
      if (!once) await close();
      return { rewards: null, error: error.message, stopped: true } satisfies Run;
    } finally {
      if (once) await shell.close();
    }
  };

  const faithful = [agentSite, testSite].every(({ sandbox }) => sandbox === 'container');
  const showsMore =
    !faithful && (agentSite.hasUsers || testSite.hasUsers || (step.solve.user ?? step.tests.user) !== undefined);
  const lacksNetwork = !where.network && !step.environment.offline && DOWNLOADS.test(scripts);
  const doubts = [
    ...agentSite.doubts,
    ...testSite.doubts,
    ...(showsMore ? ['It has users of its own, which takes a container.'] : []),
    ...(lacksNetwork ? ['Its scripts download something. To let them, give --allow-network.'] : []),
  ];
  const paths = [...seen.made.keys()];
  return {
    sandbox: testSite.sandbox,
    mode: separate ? 'separate' : 'shared',
    faithful,
    showsMore,
    doubts: [...new Set(doubts)],
    solving: seen.solving,
    instruction,
    given: seen.given,
    made: seen.made,
    secrets: {
      script: readSmallFiles(step.solve.folders[0] as string).get('solve.sh'),
      others: secrets.map(([, bytes]) => bytes),
    },
    standing: (path) =>
      askedFor(instruction, path, workdir, paths) ?? (seen.solved?.files.has(path) === false ? 'scratch' : 'unnamed'),
    test,
    close,
  };
}

const COUNT_PROCESSES = 'set -- /proc/[0-9]*';

/** Prints, with a NUL before each: how many more processes there are, the reward's file and text, and the tests' output. */
const REPORT = `cd /logs/verifier 2>/dev/null; ${COUNT_PROCESSES}; printf '\\0%s\\0' $(($# > before ? $# - before : 0))
for name in reward.json reward.txt ''; do [ -z "$name" ] || [ -e $name ] && break; done
printf '%s\\0' "$name"; [ ! -f "$name" ] || head -c 65536 $name | tr -d '\\0'
printf '\\0'; tail -c ${OUTPUT_BYTES} test-stdout.txt 2>/dev/null`;

/** The folders that tests are likely to write in, and the files that mutants change. None lies inside another. */
function keptPaths(workdir: string, files: string[]): string[] {
  const paths = [...new Set([...(workdir === '/' ? [] : [workdir]), '/tests', '/logs', '/tmp', ...files])];
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

/** The sandbox's own tray lies in /tmp, and is neither saved nor cleared. */
const BUT_THE_TRAY = "-mindepth 1 -maxdepth 1 ! -name 'mustfail-*'";

function save(paths: string[]): string {
  const lines = paths.map(shellWord).map((path, at) => {
    const copy = `${OWN}/saved/${at}`;
    return `if [ -d ${path} ]; then mkdir ${copy} && find ${path}/ ${BUT_THE_TRAY} -exec cp -a -t ${copy} {} +; elif [ -e ${path} ]; then cp -a ${path} ${copy}; fi`;
  });
  return [`mkdir ${OWN}/saved`, ...lines].join('\n');
}

/** A folder is emptied and not removed, since a process of the solution's may be working in it. */
function restore(paths: string[]): string {
  const words = paths.map((path, at) => `${shellWord(path)} ${OWN}/saved/${at}`);
  return `set -- ${words.join(' ')}; while [ $# -gt 0 ]; do
    if [ -d "$2" ]; then find "$1/" ${BUT_THE_TRAY} -exec rm -rf {} +; cp -a "$2/." "$1"
    else rm -rf "$1"; [ ! -e "$2" ] || cp -a "$2" "$1"; fi
    shift 2
  done`;
}

export function writeFiles(
  shell: Shell,
  files: Iterable<[string, Buffer | null]>,
  modes?: Map<string, string>,
): string[] {
  return [...files].map(([path, bytes]) => {
    const [file, folder] = [shellWord(path), shellWord(posix.dirname(path))];
    if (bytes === null) return `rm -f -- ${file}`;
    const isProgram = Number.parseInt(modes?.get(path) ?? '0', 8) & 0o100;
    return `[ -d ${folder} ] || mkdir -p -m 777 -- ${folder}; cat ${shellWord(shell.offer(bytes))} >${file}${isProgram ? `; chmod +x ${file}` : ''}`;
  });
}

function upload(shell: Shell, { folders }: Script, to: string, script: string): string {
  const copies = folders.map(
    (folder) => `cp -R ${shellWord(shell.offerFolder(folder, (path) => path.endsWith('__pycache__')))}/. ${to}`,
  );
  return [`mkdir -p ${to}`, ...copies, `chmod +x ${to}/${script}`].join('\n');
}

/** Runs a command of the task's, and gives its exit code and the end of its output. */
async function perform(
  place: Place,
  what: string,
  script: Pick<Script, 'env' | 'user'>,
  lines: { before?: string; command: string },
  timeoutMs?: number,
): Promise<{ code: number; output: string }> {
  const log = '/logs/agent/oracle.txt';
  const whole = `${lines.before ?? ''}\n${place.as(script, lines.command)} >${log} 2>&1; printf '\\0%s\\0' $?; tail -c ${OUTPUT_BYTES} ${log}`;
  const printed = await place.shell.run(whole, timeoutMs).catch((error) => {
    throw error instanceof ShellEnded ? new CannotRun(`Its ${what} ${error.message}.`) : error;
  });
  const [before, code = '1', ...output] = printed.split('\0');
  return { code: Number(code), output: before + output.join('') };
}

function solve(place: Place, step: Step, timeoutMs: number): ReturnType<typeof perform> {
  const before = upload(place.shell, step.solve, '/solution', 'solve.sh');
  const command = ['/solution/solve.sh', ...step.collect].map((line, at) =>
    at === 0 ? `${line}; code=$?` : `(${line}\n)`,
  );
  return perform(place, 'solution', step.solve, { before, command: `${command.join('\n')}\nexit $code` }, timeoutMs);
}

async function setUp(place: Place, { setup, solve, name }: Step): Promise<void> {
  if (setup === undefined) return;
  const before = `cp -R ${shellWord(place.shell.offerFolder(setup))}/. ${shellWord(place.workdir)}`;
  const command = readSmallFiles(setup).has('setup.sh') ? 'bash ./setup.sh' : 'true';
  const { code, output } = await perform(place, 'setup.sh', { ...solve, env: {} }, { before, command });
  if (code !== 0) throw new CannotRun(`The setup.sh of step ${name} failed: ${output.trim().split('\n').at(-1)}`);
}

async function list(shell: Shell, roots: readonly string[], tests: string[] = ['']): Promise<Listed[]> {
  const finds = tests.map(
    (test) =>
      `find -H ${[...new Set(roots)].map(shellWord).join(' ')} -xdev -type f ${test} -exec stat -L -c '%s %a %n' {} +`,
  );
  const printed = await shell.run(`{ ${finds.join('; ')}; } 2>/dev/null | head -n 100000`);
  const files = [...printed.matchAll(/^(\d+) (\d+) (\/.*)$/gm)].map(([, size, mode = '', path = '']) => ({
    path,
    mode,
    size: Number(size),
  }));
  return [...new Map(files.map((file) => [file.path, file])).values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}

const isOfTheTask = ({ path }: Listed): boolean =>
  !OF_THE_SYSTEM.test(path) && !NOT_OF_THE_TASK.test(path) && !/\/mustfail-\w{6}\//.test(path);

async function readGiven(place: Place, step: Step, site: Site): Promise<Map<string, Buffer>> {
  const roots =
    site.sandbox === 'bwrap' ? ['/'] : [place.workdir, '/tests', ...site.targets].filter((path) => path !== '/');
  const paths = smallOnes((await list(place.shell, roots)).filter(isOfTheTask));
  return place.shell.read(paths, (script) => place.as({ env: {}, user: step.solve.user }, script));
}

async function readMade({ shell, workdir }: Place, { instruction }: Step): Promise<Map<string, Buffer>> {
  // Only the time of its last change shows a file that was moved or unpacked, and not every `find` knows that time.
  const isNew = `$(find ${OWN} -maxdepth 0 -cnewer ${OWN} >/dev/null && echo -cnewer || echo -newer) ${OWN}/before`;
  const files = (await list(shell, ['/', workdir], [isNew])).filter(isOfTheTask);
  const rank = ({ path }: Listed): number =>
    instruction.includes(posix.basename(path)) ? 0 : isWithin(path, workdir) ? 1 : 2;
  let room = MAX_READ_MB * 1024 * 1024;
  const fits = ({ size }: Listed): boolean => {
    if (size > room) return false;
    room -= size;
    return true;
  };
  const chosen = files
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MAX_MADE_FILES)
    .filter(fits);
  return shell.read(chosen.map(({ path }) => path));
}

async function readArtifacts({ shell, workdir }: Place, { separate }: Step): Promise<Crossing> {
  const artifacts = (separate?.artifacts ?? []).map((each) => ({ ...each, path: posix.resolve(workdir, each.path) }));
  const roots = artifacts.map(({ path }) => path);
  const isExcluded = ({ path }: Listed): boolean =>
    artifacts.some(
      (each) =>
        isWithin(path, each.path) && each.exclude.some((pattern) => excludes(pattern, posix.relative(each.path, path))),
    );
  const files = (await list(shell, roots)).filter((file) => !isExcluded(file));
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_READ_MB * 1024 * 1024) {
    throw new CannotRun(`Its artifacts, ${counted(files.length, 'file')}, are over the limit of ${MAX_READ_MB} MiB.`);
  }
  const folders = await shell.run(
    `for path in ${roots.map(shellWord).join(' ')}; do [ ! -d "$path" ] || echo "$path"; done`,
  );
  return {
    folders: folders.split('\n').filter(Boolean),
    files: await shell.read(files.map(({ path }) => path)),
    modes: new Map(files.map(({ path, mode }) => [path, mode])),
  };
}

/** As `tar --exclude`, whose pattern may match from any folder on. */
function excludes(pattern: string, path: string): boolean {
  const source = pattern
    .replace(/^\.\/|\/$/g, '')
    .replace(/[.+^${}()|\\[\]]/g, '\\$&')
    .replace(/\*+/g, '.*')
    .replaceAll('?', '.');
  return new RegExp(`(^|/)${source}(/|$)`).test(path);
}
