import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';
import { verifyAudit } from '../audit/derive.js';
import { verifySuite } from '../audit/suite.js';
import { diffSuites } from '../report/audit/compare.js';
import { renderReport } from '../report/report.js';

const config = (...more) => `defaults: { cases: cases.csv, concurrency: 1 }
audits:
  - { name: sound, command: '! grep -q idiot {}' }
${more.map((line) => `  - ${line}\n`).join('')}`;
const cases = 'artifact,expect\nDear reader,pass\nYou idiot,fail\n';
const hollow = "{ name: 'Hollow / 2', command: 'true' }";

it('runs every audit though one cannot load, into one folder with one report in each format', async () => {
  const broken = ['{ name: absent, verifier: absent.mjs }', "{ name: typo, comand: 'true' }"];
  const cwd = scratch({ 'checks/all.yaml': config(...broken, hollow), 'checks/cases.csv': cases });
  const { code, stdout } = await mustfail(['audit', '--config', 'checks/all.yaml', '--out', 'kept'], { cwd });
  expect(code).toBe(1);
  expect(stdout).toMatch(/absent\.mjs: there is no such file[\s\S]*all\.yaml:5: .*"comand"/);
  expect(stdout).toMatch(/FAIL: 1 of 4 audits passed; Hollow \/ 2 failed; absent and typo did not run\..*\n$/);

  const kept = join(cwd, 'kept');
  const [replay, control] =
    /mustfail audit --config checks\/all\.yaml --only 'Hollow \/ 2' --seed 1 --control (\w+)/.exec(stdout);
  expect(await renderReport(kept, 'md')).toContain(replay);
  expect(await renderReport(kept, 'junit')).toMatch(/tests="6" failures="1" errors="2"[\s\S]*--seed 1 --control \w+/);
  expect(await renderReport(kept, 'csv')).toMatch(/sound,pass.*\r?\nabsent,error[\s\S]*Hollow \/ 2,fail,,cases,blind/);
  const again = ['audit', '--config', 'checks/all.yaml', '--only', 'Hollow / 2', '--control', control, '--json'];
  expect(JSON.parse((await mustfail(again, { cwd })).stdout).audits).toMatchObject([
    { report: { result: 'fail', replayed: control } },
  ]);

  expect(await verifySuite(kept)).toMatchObject({ result: 'inconclusive', findings: [] });
  writeFileSync(join(kept, 'audits/sound/controls/index.jsonl'), '');
  expect((await verifySuite(kept)).findings).toEqual([{ message: expect.stringMatching(/^sound: Files in controls/) }]);
});

it('reads mustfail.yaml by default, accepts findings by audit, and exits 2 for an audit that cannot load', async () => {
  const cwd = scratch({ 'mustfail.yaml': `baseline: known.yaml\n${config(hollow)}`, 'cases.csv': cases });
  const run = (...args) => mustfail(['audit', ...args], { cwd });
  expect((await run('--update-baseline', '--out', 'a')).code).toBe(0);
  expect(readFileSync(join(cwd, 'known.yaml'), 'utf8')).toMatch(/Hollow \/ 2:\n +- id: false-pass:cases/);

  const edited = config(hollow, '{ name: absent, verifier: absent.mjs }').replace('! grep -q idiot {}', 'exit 0');
  writeFileSync(join(cwd, 'mustfail.yaml'), `baseline: known.yaml\n${edited}`);
  expect((await run('--seed', '2', '--out', 'b')).stdout).toMatch(/sound failed.*The baseline accepts 1 finding/);
  expect((await diffSuites(join(cwd, 'a'), join(cwd, 'b'))).render()).toMatch(/sound\n.*enforced -> blind\n +new /);
  expect((await run('--only', 'absent', '--only', 'Hollow / 2')).code).toBe(2);
});

it('runs again the audits that a killed suite had finished, and keeps their earlier evidence', async () => {
  const killer = `{ name: killer, command: 'test -e killed || { touch killed; kill -9 $(cut -d@ -f1 kept/lock); }; ! grep -q idiot {}' }`;
  const counting = config(killer).replace("'! grep", "'printf . >> calls; ! grep");
  const cwd = scratch({ 'mustfail.yaml': `out: kept\n${counting}`, 'cases.csv': cases });
  const run = async () => [(await mustfail(['audit'], { cwd })).code, statSync(join(cwd, 'calls')).size];
  const [code, calls] = await run();
  expect([code, existsSync(join(cwd, 'killed'))]).toEqual([null, true]);
  expect(await run()).toEqual([0, calls * 2]);

  writeFileSync(join(cwd, 'cases.csv'), `${cases}Hello,pass\n`);
  expect((await run())[0]).toBe(0);
  expect((await verifyAudit(join(cwd, 'kept/audits/sound/previous/2'))).findings).toEqual([]);
});

it.each([
  [['--only', 'snd'], /"snd".*sound/],
  [['--config', 'mustfail.yaml', '--command', 'true'], /Each audit in mustfail\.yaml has its own --command/],
  [['--verifier', 'a.js', '--verifier', 'b.js', '--cases', 'cases.csv'], /--verifier is given twice/],
  [['--command', 'true', '--spec=a.yaml', '--spec', 'b.yaml'], /--spec is given twice/],
])('exits 2 on %j', async (args, message) => {
  const { code, stderr } = await mustfail(['audit', ...args], { cwd: scratch({ 'mustfail.yaml': config() }) });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
