import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { cellsOf } from './cells.js';
import { loadPipeline } from './file.js';
import { makeProject, NODE_AGENT } from './testing/project.js';

const load = async (changes: object) => cellsOf(await loadPipeline(makeProject({ ...NODE_AGENT, ...changes }).file));

test.each([
  [{ comand: 'x' }, /pipeline\.yaml:\d+: Unknown key "comand"\. Did you mean "command"/],
  [{ command: 'node\u00a0agent.mjs' }, /no-break space/],
  [{ sink: undefined }, /"sink" is missing/],
  [{ sink: { at: 'agent.mjs' } }, /"at" must be a Python, JavaScript or TypeScript file and a function/],
  [{ sink: { at: 'agnt.mjs#smtpSend' } }, /pipeline\.yaml:\d+: .*agnt\.mjs/],
  [{ sink: { at: 'agent.mjs#smtp_send' } }, /Did you mean "smtpSend"/],
  [{ sink: { at: 'agent.mjs#smtpSend', artifact: 'txt' } }, /Did you mean "text"/],
  [{ sink: { at: 'agent.mjs#smtpSend', artifact: 1 } }, /no parameter at position 1\. Positions count from 0/],
  [{ sink: { at: 'agent.mjs#smtpSend', call: 'no' } }, /"call" must be true or false/],
  [{ sink: { http: 'POST */mail', smtp: '*' } }, /just one of these keys/],
  [{ sink: { htp: 'POST */mail' } }, /Did you mean "http"/],
  [{ sink: { http: 'POST */mail', artifact: 'text' } }, /must start with one of these: body, json/],
  [{ sink: { smtp: '*', returns: 'ok' } }, /"returns" does not go with "smtp"/],
  [{ sink: { response: 'json.reply' } }, /Only a service has a response/],
  [{ outbound: [{ allow: 'POST the mail' }] }, /"allow" must be a pattern/],
  [{ outbound: [{ allow: '*', returns: {} }] }, /Entry 1 of "outbound" must be/],
  [{ service: { start: 'node a.mjs' } }, /List its requests under "scenarios"/],
  [{ model: { script: [{ arguments: {} }] } }, /Entry 1 of "script" must be/],
  [{ sink: NODE_AGENT.verifier }, /has two hooks/],
  [{ command: undefined, scenarios: [{ name: '../a', command: 'x' }] }, /cannot name a scenario/],
  [{ cells: [{ name: 'mine', clause: 'ordr' }] }, /Did you mean "order"/],
  [{ cells: [{ name: 'untouched', verifier: 'crashes' }] }, /There is a cell "untouched" already/],
])('%j is refused with its place', async (changes, message) => {
  await expect(load(changes)).rejects.toMatchObject({ code: 'input', message: expect.stringMatching(message) });
});

test("the user's cells follow the built-in ones, or take the place of one, and the schema takes them all", async () => {
  const cells = [
    { name: 'verifier_silent', verifier: 'silent' },
    { name: 'blind', verifier: 'partial', clause: 'each' },
  ];
  const project = makeProject({
    ...NODE_AGENT,
    cells,
    outbound: [{ stub: '*', status: 201 }],
    model: { script: ['Hi.'] },
  });
  const loaded = cellsOf(await loadPipeline(project.file));
  expect(loaded.slice(-3).map(({ name, data }) => [name, data.severity, data.clause])).toEqual([
    ['verifier_silent', 'finding', undefined],
    ['blind_order', 'finding', 'order'],
    ['blind_promise', 'finding', 'promise'],
  ]);
  const fits = new Ajv({ strict: false }).compile(JSON.parse(readFileSync('schemas/pipeline.json', 'utf8')));
  const definition = parse(readFileSync(project.file, 'utf8'));
  expect([fits(definition), fits({ ...definition, comand: 'x' })]).toEqual([true, false]);
});

test('each of several sinks gets its own cells, and with no verifier none breaks one', async () => {
  const names = (await load({ verifier: undefined, sink: [{ http: 'POST */v1/sms' }, { smtp: '*' }] })).map(
    ({ name }) => name,
  );
  expect(names.slice(0, 4)).toEqual(['untouched', 'repeated', 'wrong_order_sms', 'wrong_order_smtp']);
  expect(names.filter((name) => name.startsWith('verifier'))).toEqual([]);
});
