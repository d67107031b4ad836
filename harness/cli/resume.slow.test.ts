import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, scratch, start } from '../../test/cli.js';
import { refuse, startEndpoint } from '../grid/testing/endpoint.js';

const reading = { entity: 'Acme', metric: 'revenue', period: 'Q3 2025', claimed_value: 5, unit: 'usd' };
const files = {
  'claims.txt': ['was', 'came to', 'reached', 'stood at']
    .map((verb) => `Acme revenue ${verb} $5 in Q3 2025.\n`)
    .join(''),
  'reference.csv': 'entity,metric,period,value,unit\nAcme,revenue,Q3 2025,5,usd\n',
  'evidence.txt': 'Revenue was five dollars.\n',
};
const commands = [
  ['check-claims', 'claims.txt', '--reference', 'reference.csv'],
  ['deliberate', 'What was the revenue?', '--evidence', 'evidence.txt'],
];

it.each(commands.flatMap((args) => ['killed', 'refused'].map((how) => ({ args, how }))))(
  '$args.0, $how at its third call, pays only for the calls that it lacks',
  async ({ args, how }) => {
    const cwd = scratch(files);
    const { flags, bodies } = await startEndpoint({
      script: () => ({ text: JSON.stringify(reading) }),
      meddle: ({ count, response }) =>
        count === 3 && (how === 'killed' ? first.child.kill('SIGKILL') : refuse(response, 400, 'No.')),
    });
    const command = [...args, ...flags, '--wire', 'chat'];
    const first = start(command, { cwd });
    await first.done;
    const resumed = await mustfail(command, { cwd });
    const [folder, ...others] = readdirSync(join(cwd, 'mustfail-out'));
    expect([bodies.length, others]).toEqual([5, []]);

    const out = join('mustfail-out', folder);
    const replayed = await mustfail([...args, '--replay', out, '--out', 'replayed'], { cwd });
    expect([replayed.code, replayed.stdout]).toEqual([resumed.code, resumed.stdout]);
    expect((await mustfail(['verify', out], { cwd })).code).toBe(0);

    await mustfail(command, { cwd });
    expect(bodies).toHaveLength(9);
  },
);
