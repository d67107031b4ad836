// Runs one step of a Harbor task as Harbor does: the solution in the agent's environment, and then the tests.

import { join } from 'node:path';
import { isFolder } from '../../base/is-file.js';
import { shellWord } from '../../base/shell.js';
import { ShellEnded } from '../../sandbox/shell.js';
import { readArtifacts, readGiven, watchFiles } from './agent-files.js';
import { OUTPUT_BYTES, openBench, upload } from './bench.js';
import { askedFor } from './deliverables.js';
import { digestFolder, readSmallFiles } from './find-tasks.js';
import { readSteps, type Script, type Step } from './harbor.js';
import { type Place, siteOf } from './place.js';
import { CannotRun, type Rig, type Task, type Where } from './rig.js';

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
    const readMade = await watchFiles(place, step);
    const solving = await solve(place, step, limitOf(step.solve));
    // An input that the solution only touched is no part of the answer.
    const made = new Map([...(await readMade())].filter(([path, bytes]) => !given.get(path)?.equals(bytes)));
    const solved = separate && (await readArtifacts(place, step));
    if (separate) await place.shell.close();
    return { place, given, untouched, solving, made, solved };
  });
  const { workdir } = seen.place;

  const bench = openBench({
    tests: { ...step.tests, timeoutMs: limitOf(step.tests) },
    first: separate ? undefined : seen.place,
    open: (isSolved) =>
      separate
        ? testSite.open()
        : withAgent(async (place) => {
            if (isSolved) await solve(place, step, limitOf(step.solve));
            return place;
          }),
    crossing: seen.solved && seen.untouched && { solved: seen.solved, untouched: seen.untouched },
    changing: seen.solved?.paths ?? [...seen.made.keys()],
  });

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
    ...bench,
  };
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
  const command = readSmallFiles(setup).has('setup.sh') ? '$(command -v bash || echo sh) ./setup.sh' : 'true';
  const { code, output } = await perform(place, 'setup.sh', { ...solve, env: {} }, { before, command });
  if (code !== 0) throw new CannotRun(`The setup.sh of step ${name} failed: ${output.trim().split('\n').at(-1)}`);
}
