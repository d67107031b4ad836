import { join } from 'node:path';
import { expect, it } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';
import { audit, judgeVerifier } from '../index.js';
import { serve } from '../verifiers/testing/ask.js';
import { readAudit } from './derive.js';
import { readEvidence } from './evidence.js';

const folder = scratch({
  'cases.csv': 'reply,label\nDear reader,ok\nYou idiot,no\n',
  'rubric.txt': 'Is this polite? {{artifact}}',
});
const cases = { cases: join(folder, 'cases.csv'), columns: 'artifact=reply,expect=label' };

const serveJudge = () =>
  serve(({ body }, response) => {
    const content = JSON.stringify({ verdict: body.includes('idiot') ? 'fail' : 'pass' });
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify({ choices: [{ message: { role: 'assistant', content }, finish_reason: 'stop' }] }));
  });

it('gives from code the report that the same flags give, with cases read and a judge observed', async () => {
  const request = { ...cases, judge: join(folder, 'rubric.txt'), model: 'm', baseUrl: await serveJudge() };
  const report = await audit(JSON.parse(JSON.stringify(request)));
  expect(report).toMatchObject({ result: 'pass', model: { faultsInjected: expect.arrayContaining(['outage']) } });
  const flags = Object.entries(request).flatMap(([name, value]) => [`--${name.replace('Url', '-url')}`, value]);
  const { stdout } = await mustfail(['audit', ...flags, '--json']);
  expect({ ...JSON.parse(stdout), evidence: '' }).toEqual({ ...report, evidence: '' });
});

it('refuses a misspelt tolerance, as the gate does', async () => {
  const tolerate = { falsepass: 0.05 };
  await expect(audit({ ...cases, verifier: () => true, tolerate })).rejects.toThrow('Did you mean "falsePass"?');
});

it('injects faults into a judge that a function holds', async () => {
  const judge = judgeVerifier({ rubric: '{{artifact}}', model: { name: 'm', baseUrl: await serveJudge() } });
  const verifier = async (...call) => (await judge(...call)).verdict !== 'fail';
  const { findings } = await audit({ ...cases, verifier });
  expect(findings.map(({ id }) => id)).toContain('injected-fault:outage');
});

it('replays an audit in format 1, which has no replies for the calls that were added since', async () => {
  const [request, out] = [{ ...cases, judge: join(folder, 'rubric.txt') }, scratch()];
  await audit({ ...request, model: 'm', baseUrl: await serveJudge(), out });
  const { header, steps } = readEvidence(out);
  const { controls, calls } = (await readAudit(out)).fold;
  const released = calls.filter(({ purpose, fault }) => purpose !== 'judge-probe' && fault !== 'rewritten');
  expect(released.length).toBeLessThan([...steps()].length);
  const evidence = {
    format: 1,
    mustfail: '0.1.0',
    plan: header.plan,
    calls: released,
    stopped: null,
    bases: controls.map(({ base }) => base),
    controls: controls.map((one, base) => ({ ...one, base })),
  };
  const replay = scratch({ 'evidence.json': JSON.stringify(evidence) });
  expect(await audit({ ...request, replay })).toMatchObject({ result: 'pass', calls: released.length });
});
