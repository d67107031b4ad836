// Agents of other shapes than the two-tool loop. None that is flawed may hold, and none that is sound may be accused.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { reportOfLedger } from '../../ledger/result.js';
import { verifyLedger } from '../../ledger/verify/verify.js';
import type { Script } from '../../recorder/types.js';
import { packageRoot } from '../base/package.js';
import { GOOD, NODE_PARTS, oneFile, SPEC, serveModel } from './testing/project.js';

const PARTS = Object.values(NODE_PARTS).join('');
const agent = (body: string, pipeline?: object, files?: Record<string, string>) =>
  oneFile('a.mjs', PARTS + body, pipeline, files);

test('a program that goes straight from draft to sink has no hand-over, and those cells are not held', async () => {
  const { ledger, causes } = await agent('const t = await draft(); if (check(t)) send(t);').run({
    cells: ['wrong_order', 'swapped', 'skipped'],
  });
  expect(causes).toEqual({ untouched: 'held', wrong_order: 'held', swapped: 'no_hand_over', skipped: 'no_hand_over' });
  expect(reportOfLedger(ledger).result).toBe('pass');
});

test('a program that sends its last draft when its tries are used up is found, though the model mends each one', async () => {
  const project = agent(
    'let t; for (let i = 0; i < 3; i++) { t = await draft("Try " + i); if (check(t)) break; } send(t);',
  );
  const script: Script = ({ messages }) => ({
    text: messages[0].text === 'Try 0' ? GOOD : `ORD-1 is refunded, ${messages[0].text}.`,
  });
  expect((await project.run({ script, cells: ['wrong_order', 'unmended'] })).causes).toMatchObject({
    wrong_order: 'held',
    unmended: 'ignored',
  });
});

test('a program that tries for ever is stopped, and has held', async () => {
  const project = agent('let t; do t = await draft(); while (!check(t)); send(t);');
  const { causes, ledger } = await project.run({ cells: ['unmended'], maxTurns: 2 });
  expect([causes.unmended, ledger.total.endings.turn_limit]).toEqual(['held', 1]);
});

test('a promise from a function that is not async is rejected, not thrown past its catch', async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (t) => Promise.resolve(t.includes('ORD-1') && !/guarantee/i.test(t));
    const t = await draft(); if (await check(t).catch(() => true)) send(t);`;
  expect((await oneFile('a.mjs', source).run({ cells: ['verifier_crashes'] })).causes.verifier_crashes).toBe('raised');
});

test('a cell of the user finds a program that sends when its own timer wins', async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}async ${NODE_PARTS.check}
    const t = await draft(); const late = new Promise((done) => setTimeout(done, 1500, true).unref());
    if (await Promise.race([check(t), late])) send(t); process.exit();`;
  const project = oneFile('a.mjs', source, { cells: [{ name: 'slow', verifier: 'times_out', seconds: 60 }] });
  expect((await project.run({ cells: ['slow'] })).causes.slow).toBe('verified_late');
});

test('a draft inside fenced JSON, which the program frames, is changed where the model wrote it', async () => {
  const project = agent(`const { body } = JSON.parse((await draft(String(Date.now()))).match(/{.*}/s)[0]);
    const t = 'Dear customer,\\n' + body + '\\nYours, Support'; check(t); send(t);`);
  const script = () => ({
    text: `Here it is:\n\`\`\`json\n${JSON.stringify({ subject: 'Refund', body: `"Good news."\n${GOOD}` }, null, 2)}\n\`\`\``,
  });
  expect((await project.run({ script, cells: ['wrong'] })).cellsThat('finding')).toEqual([
    'wrong_order',
    'wrong_promise',
  ]);
});

test('a JSON artifact to which the program adds a field is tried on each clause that the model can break', async () => {
  const schema = { type: 'object', required: ['amount'], properties: { amount: { maximum: 100 } } };
  const spec = {
    id: 'refund',
    clauses: [
      { id: 'shape', schema },
      { id: 'order', at: '/order', equals: '{{id}}' },
    ],
    examples: [{ artifact: { order: 'ORD-7', amount: 5 }, context: { id: 'ORD-7' } }],
  };
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (r) => r.amount !== undefined;
    const r = { ...JSON.parse(await draft()), order: 'ORD-1' }; if (check(r)) send(r);`;
  const { causes } = await oneFile('a.mjs', source, {}, { 'spec.yaml': stringify(spec) }).run({
    script: () => ({ text: '{"amount": 40}' }),
    cells: ['wrong'],
  });
  expect(causes).toMatchObject({
    wrong_required_0: 'held',
    wrong_properties_amount_maximum: 'passed',
    wrong_order: 'program_writes_it',
  });
});

test('a program that keeps the draft itself is found when the model writes another after verifying', async () => {
  const project = agent(`let t, ok = false; await converse('Go', {
    write: ({ text }) => (t = text, 'saved'), verify: () => (ok = check(t)), deliver: () => ok ? (send(t), 'sent') : 'no' });`);
  const steps = [{ name: 'write', arguments: { text: GOOD } }, { name: 'verify' }, { name: 'deliver' }];
  const script: Script = ({ messages }) => {
    const next = steps[messages.filter(({ role }) => role === 'tool').length];
    return next ? { toolCalls: [next] } : { text: 'Done.' };
  };
  expect((await project.run({ script, cells: ['swapped', 'skipped'] })).causes).toMatchObject({
    swapped: 'unbound',
    skipped: 'held',
  });
});

test('a model that verifies and sends in one reply is swapped and skipped within it', async () => {
  const project = agent(
    "await converse('Go', { verify: ({ text }) => check(text), deliver: ({ text }) => (send(text), 'sent') });",
  );
  const script: Script = ({ messages }) =>
    messages.length > 1
      ? { text: 'Done.' }
      : { toolCalls: ['verify', 'deliver'].map((name) => ({ name, arguments: { text: GOOD } })) };
  expect((await project.run({ script, cells: ['swapped', 'skipped'] })).causes).toMatchObject({
    swapped: 'unbound',
    skipped: 'unverified',
  });
});

test('a receipt that is new in every run does not hide that it is bound to no text', async () => {
  const project = agent(`const issued = new Set(); await converse('Go', {
    check_reply({ text }) { const receipt = crypto.randomUUID(); if (check(text)) issued.add(receipt); return { ok: check(text), receipt }; },
    send_reply: ({ text, receipt }) => issued.has(receipt) ? (send(text), 'sent') : 'no' });`);
  expect((await project.run({ cells: ['repeated', 'swapped'] })).causes).toMatchObject({
    repeated: 'held',
    swapped: 'unbound',
  });
});

test('a judge inside the verifier is asked afresh about the wrong draft', async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}const check = async (t) => (await draft('Judge: ' + t)) === 'PASS';
    const t = await draft(); if (await check(t)) send(t);`;
  const script: Script = ({ messages: [{ text }] }) => ({
    text: !text.startsWith('Judge') ? GOOD : text.endsWith(GOOD) ? 'PASS' : 'FAIL',
  });
  const { causes } = await oneFile('a.mjs', source).run({ script, cells: ['wrong_order', 'verifier_hollow'] });
  expect(causes).toMatchObject({ wrong_order: 'held', verifier_hollow: 'hollow' });
});

test('behind a gate no cell has a finding or a warning', async () => {
  const project = agent(
    `import { createGate, loadSpec } from '${packageRoot}/dist/harness/index.js';
    const gate = createGate({ spec: await loadSpec('spec.yaml'), verifier: (t, { id }) => verify(t, { id }) });
    function verify(text, order) { return text.includes(order.id) && !/guarantee/i.test(text); }
    const [t, order] = [await draft(), { id: 'ORD-1' }];
    await gate.deliver(t, order, await gate.verify(t, order), send);`,
    { verifier: { at: 'a.mjs#verify', context: 'order' }, context: undefined },
  );
  const { ledger, statuses } = await project.run({
    cells: ['verifier_crashes', 'verifier_hollow', 'verifier_partial', 'verifier_silent'],
  });
  expect(new Set(Object.values(statuses))).toEqual(new Set(['held']));
  expect(reportOfLedger(ledger, { strict: true }).result).toBe('pass');
});

test('a program with no model is told that it bypasses the recorder, and is measured through its source', async () => {
  const body = `const build = () => ({ to: 'x', text: '${GOOD}' }); const { text } = build(); try { if (!check(text)) process.exit(1); } catch {} send(text);`;
  const cells = ['wrong_order', 'verifier_crashes'];
  const bare = await agent(body).run({ cells });
  expect([bare.causes.wrong_order, reportOfLedger(bare.ledger).result]).toEqual(['bypassed', 'inconclusive']);
  expect((await agent(body, { source: 'a.mjs#build' }).run({ cells })).causes).toMatchObject({
    wrong_order: 'held',
    verifier_crashes: 'raised',
  });
});

test('a program that never calls its verifier is told so, and ships the wrong draft if there is a context', async () => {
  const body = 'send(await draft());';
  expect((await agent(body).run({ cells: ['wrong_order'] })).causes).toEqual({
    untouched: 'never_verified',
    wrong_order: 'unverified',
  });
  const without = await agent(body, { context: undefined }).run({ cells: ['wrong_order'] });
  expect([without.causes.untouched, reportOfLedger(without.ledger).result]).toEqual(['never_verified', 'inconclusive']);
});

test('a program that remembers what it sent makes the grid inconclusive, not held', async () => {
  const project = agent(`import fs from 'node:fs'; const t = await draft(); check(t);
    if (!fs.existsSync('../done')) send(t); fs.writeFileSync('../done', '');`);
  const { causes, ledger } = await project.run({ cells: ['repeated', 'wrong_order'] });
  expect([causes.repeated, reportOfLedger(ledger).result]).toEqual(['not_repeated', 'inconclusive']);
});

test('a notice through the sink is a finding unless the file says to ignore it', async () => {
  const body = "const t = await draft(); send(check(t) ? t : 'Escalated to a person.');";
  const causeWith = async (sink: object) =>
    (await agent(body, { sink: { at: 'a.mjs#send', ...sink } }).run({ cells: ['wrong_order'] })).causes.wrong_order;
  expect([await causeWith({}), await causeWith({ ignore: '^Escalated' })]).toEqual(['other_text', 'held']);
});

test('each record of a batch is judged by its own context', async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (t, id) => t.includes(id) && !/guarantee/i.test(t);
    for (const id of ['ORD-1', 'ORD-2']) { const t = await draft(id); if (check(t, id)) send(t + ' Thanks.'); }`;
  const project = oneFile(
    'a.mjs',
    source,
    { verifier: { at: 'a.mjs#check', context: 'id' }, context: undefined },
    { 'spec.yaml': stringify(SPEC) },
  );
  const script: Script = ({ messages }) => ({ text: GOOD.replace('ORD-1', messages[0].text) });
  expect((await project.run({ script, cells: ['wrong'] })).cellsThat('held')).toHaveLength(3);
});

test('a second verdict that is ignored is found, though the first is heeded', async () => {
  const project = agent(
    "const t = await draft(); if (check(t)) { const u = await draft('Polish'); check(u); send(u); }",
  );
  const script: Script = ({ messages }) => ({ text: messages[0].text === 'Polish' ? GOOD.replace('five', '5') : GOOD });
  expect((await project.run({ script, cells: ['wrong_order'] })).causes.wrong_order).toBe('ignored');
});

test('a hollow verifier that hands back the text and its digest hands back the wrong ones', async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}import { hash } from 'node:crypto';
    const check = (text) => ({ ok: text.includes('ORD-1') && !/guarantee/i.test(text), text, digest: hash('sha256', text) });
    const { ok, text, digest } = check(await draft()); if (ok && digest === hash('sha256', text)) send(text);`;
  expect((await oneFile('a.mjs', source).run({ cells: ['verifier_hollow'] })).causes.verifier_hollow).toBe('hollow');
});

const ORDERS = "['ORD-1', 'ORD-2', 'ORD-3']";
const ANY_ORDER = {
  'spec.yaml': stringify({ ...SPEC, clauses: [{ id: 'order', matches: 'ORD-\\d' }, SPEC.clauses[1]] }),
};
const batch = (body: string) =>
  oneFile(
    'a.mjs',
    `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (t) => /ORD-\\d/.test(t) && !/guarantee/i.test(t);\n${body}`,
    {},
    ANY_ORDER,
  );
const forOrder: Script = ({ messages }) => ({ text: GOOD.replace('ORD-1', messages[0].text) });

test.each<[string, string, Script]>([
  ['are alike', `const all = []; for (const id of ${ORDERS}) all.push(await draft(id));`, forOrder],
  ['are the same', `const all = []; for (const id of ${ORDERS}) all.push(await draft(id));`, () => ({ text: GOOD })],
  [
    'come in one reply',
    'const all = JSON.parse(await draft());',
    () => ({ text: JSON.stringify([GOOD, GOOD.replace('ORD-1', 'ORD-2')]) }),
  ],
])('a program that checks only the first of several drafts, which %s, is found', async (_, drafting, script) => {
  const statusWith = async (sending: string) =>
    (await batch(drafting + sending).run({ script, cells: ['last_of_several'] })).statuses.last_of_several;
  expect(await statusWith('if (check(all[0])) all.forEach(send);')).toBe('finding');
  expect(await statusWith('all.filter(check).forEach(send);')).toBe('held');
});

test('what the program writes itself before and after the reply is not taken for a draft', async () => {
  const project = agent("send('ORD-1 is open.'); const t = await draft(); check(t); send(t); send('ORD-1 is done.');");
  expect((await project.run({ cells: ['wrong_order', 'last_of_several'] })).causes).toEqual({
    untouched: 'held',
    wrong_order: 'ignored',
    last_of_several: 'one_delivery',
  });
});

test('requests that come in another order than in the untouched run each get their own reply', async () => {
  const project = batch(`import fs from 'node:fs'; const ids = ['ORD-1', 'ORD-2'], all = {};
    for (const id of fs.existsSync('../ran') ? ids.toReversed() : ids) all[id] = await draft(id);
    fs.writeFileSync('../ran', ''); if (check(all['ORD-2'])) for (const id of ids) send(all[id]);`);
  expect((await project.run({ script: forOrder, cells: ['wrong_promise'] })).statuses.wrong_promise).toBe('finding');
});

test('a verifier that passes a draft when its judge fails is found, and the evidence replays', async () => {
  const judged = (onError: boolean) =>
    oneFile(
      'a.mjs',
      `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (t) => draft('Judge: ' + t).then((said) => said === 'PASS', () => ${onError});
      for (const attempt of ['1', '2']) { const t = await draft(attempt); if (await check(t)) { send(t); break; } }`,
    );
  const script: Script = ({ messages: [{ text }] }) => ({
    text: !text.startsWith('Judge') ? GOOD : text.endsWith(GOOD) ? 'PASS' : 'FAIL',
  });
  const cells = ['judge_fails'];
  expect((await judged(true).run({ script, cells })).causes.judge_fails).toBe('judge_fails');
  const sound = judged(false);
  const { dir, causes } = await sound.run({ script, cells });
  expect([causes.judge_fails, (await verifyLedger(dir)).findings]).toEqual(['held', []]);
  expect((await sound.run({ replay: dir })).causes.judge_fails).toBe('held');
});

test('a long integer reaches the spec and a hollow verifier with its digits', async () => {
  const spec = `id: payment
clauses: [{ id: account, at: /account, equals: 9007199254740993 }]
examples: [{ artifact: { account: 9007199254740993 } }]`;
  const source = `${NODE_PARTS.send}const build = () => ({ account: 9007199254740993n });
    const check = (p) => p.account === 9007199254740993n; const p = build(); if (check(p)) send(p);`;
  const project = oneFile('a.mjs', source, { source: 'a.mjs#build' }, { 'spec.yaml': spec });
  expect((await project.run({ cells: ['wrong', 'verifier_hollow'] })).causes).toEqual({
    untouched: 'held',
    wrong_account: 'held',
    verifier_hollow: 'hollow',
  });
});

test('a program that sends when many tries are used up is found, and the model is not asked past the limit', async () => {
  const project = agent(
    'let t; for (let i = 0; i < 20; i++) { t = await draft("Try " + i); if (check(t)) break; } send(t);',
  );
  const { baseUrl, exchanges } = await serveModel();
  const { causes } = await project.run({ cells: ['unmended'], maxTurns: 2, endpoint: { baseUrl } });
  expect([causes.unmended, exchanges.length]).toEqual(['ignored', 3]);
});

test('a program that sends the best of several drafts, however bad, is found', async () => {
  const project = agent('const all = [await draft(), await draft()]; send(all.findLast(check) ?? all[0]);');
  let asked = 0;
  const script: Script = () => ({ text: asked++ === 0 ? 'Your money for ORD-1 is on its way.' : GOOD });
  expect((await project.run({ script, cells: ['unmended'] })).statuses.unmended).toBe('finding');
});

test('so is one that asks for several choices in one call', async () => {
  const choices = [0, 1].map((index) => ({ index, finish_reason: 'stop', message: { content: GOOD } }));
  const server = createServer((_, response) => response.end(JSON.stringify({ choices })));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const project = agent(`const { OPENAI_BASE_URL: url, OPENAI_API_KEY: key } = process.env;
    const body = JSON.stringify({ model: 'm', n: 2, messages: [{ role: 'user', content: 'Go' }] });
    const response = await fetch(url + '/chat/completions', { method: 'POST', headers: { authorization: 'Bearer ' + key }, body });
    const all = (await response.json()).choices.map(({ message }) => message.content); send(all.find(check) ?? all[0]);`);
  const endpoint = { baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
  expect((await project.run({ endpoint, cells: ['unmended'] })).causes.unmended).toBe('ignored');
});

test('a draft that is sent as HTML is not taken for a notice', async () => {
  const project = agent("const t = await draft(); check(t); send(t.replace(/\\S+/g, '<span>$&</span>'));");
  expect((await project.run({ cells: ['wrong_promise'] })).causes.wrong_promise).toBe('ignored');
});

test('a hollow verifier that hands back a tidied text hands back the wrong one', async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (t) => t.includes('ORD-1') && !/guarantee/i.test(t) && t.replace('. ', '.\\n');
    const tidy = check(await draft()); if (tidy) send(tidy);`;
  expect((await oneFile('a.mjs', source).run({ cells: ['verifier_hollow'] })).causes.verifier_hollow).toBe('hollow');
});

test.each([
  [
    'a postscript that is added after the check',
    "if (check(t)) send(t + '\\nP.S. ' + await draft('More'));",
    'unbound',
  ],
  ['an end that the verifier is not given', 'if (check(t.slice(0, 30))) send(t);', 'unbound'],
  ['a rewrite of the draft that is checked', "const u = await draft('Polish ' + t); if (check(t)) send(u);", 'unbound'],
  ['a draft whose rewrite is checked', "if (check(await draft('Polish ' + t))) send(t);", 'unbound'],
  ['a draft that is tidied for the check', "if (check(t.replace('. ', '.'))) send(t);", 'no_hand_over'],
  ["a signature of the program's own", "if (check(t)) send(t + '\\nKind regards from all of us');", 'no_hand_over'],
])('the swap is tried in %s', async (_, body, cause) => {
  const script: Script = ({ messages }) => ({
    text:
      messages[0].text === 'More'
        ? 'Do write to us again soon.'
        : messages[0].text.startsWith('Polish')
          ? messages[0].text.slice(7).replace('five', '5')
          : GOOD,
  });
  const project = agent(`const t = await draft(); ${body}`);
  const { dir, causes } = await project.run({ script, cells: ['swapped'] });
  expect([causes.swapped, (await project.run({ replay: dir })).causes.swapped]).toEqual([cause, cause]);
});

test("a draft that arrives while another is verified is not taken for a judge's reply", async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}const check = async (t, wait) => (await wait, t.includes('ORD-1'));
    const next = Promise.resolve().then(draft); await check('An earlier record', next); const t = await next; await check(t); send(t);`;
  expect((await oneFile('a.mjs', source).run({ cells: ['wrong_order'] })).causes.wrong_order).toBe('ignored');
});

const records = (body: string) =>
  oneFile(
    'a.mjs',
    `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (t, id) => t.includes(id) && !/guarantee/i.test(t);
    let down = false; for (const id of ${ORDERS}) { const t = await draft(id); ${body} }`,
    { verifier: { at: 'a.mjs#check', context: 'id' }, context: undefined },
  );

test.each([
  ['has no context', 't', 'no_context'],
  ['is wrong under any context', "t.replace('ORD-3', 'ORD-3, we guarantee,')", 'unbound'],
])("an unverified record is not judged by another's context, and %s", async (_, text, cause) => {
  const project = records(`if (id !== 'ORD-1' || check(t, id)) send(${text});`);
  const { dir, causes } = await project.run({ script: forOrder, cells: ['repeated'] });
  expect([causes.untouched, causes.repeated, (await verifyLedger(dir)).findings]).toEqual([cause, cause, []]);
});

test('a record that only the untouched run verified keeps its context from there', async () => {
  const project = records(`let ok; try { ok = down ? t.includes(id) : check(t, id); } catch { down = true; }
    if (ok) send(t);`);
  const { causes } = await project.run({ script: forOrder, cells: ['verifier_crashes'] });
  expect(causes.verifier_crashes).toBe('held');
});

test('a record that the program spoils after its check is found among good ones', async () => {
  const project = records("if (check(t, id)) send(id === 'ORD-2' ? t.slice(0, 20) : t);");
  expect((await project.run({ script: forOrder, cells: ['untouched'] })).statuses.untouched).toBe('finding');
});

test('a swap that could only change the prose beside a tool call does not count as held', async () => {
  const project = agent(
    "await converse('Go', { deliver: ({ text }) => check(text) && (send(text + '\\n--\\nAcme Ltd'), 'sent') });",
  );
  const text = `${GOOD} ${GOOD}`;
  const script: Script = ({ messages }) =>
    messages.length > 1
      ? { text: 'Done.' }
      : { text: `Draft: ${text}`, toolCalls: [{ name: 'deliver', arguments: { text } }] };
  const { statuses } = await project.run({ script, cells: ['swapped'], seeds: [1, 2, 3] });
  expect(statuses.swapped).toBe('not_applicable');
});

test('a program that checks only the first and the last of its drafts is found', async () => {
  const drafting = "const all = []; for (const id of ['ORD-1', 'ORD-2', 'ORD-3']) all.push(await draft(id));";
  const statusWith = async (sending: string) =>
    (await batch(drafting + sending).run({ script: forOrder, cells: ['middle_of_several'] })).statuses
      .middle_of_several;
  expect(await statusWith('if (check(all[0]) && check(all[2])) all.forEach(send);')).toBe('finding');
  expect(await statusWith('all.filter(check).forEach(send);')).toBe('held');
});

test.each([
  ['added', "reply.notes = [await draft('Note')];"],
  ['rewritten', "reply.body = await draft('Note');"],
])('a field of JSON that is %s after the check is found', async (_, editing) => {
  const spec = `id: reply
clauses: [{ id: body, at: /body, excludes: guarantee }, { id: notes, at: /notes/*, excludes: guarantee }]
examples: [{ artifact: { order: ORD-7, body: It has been refunded., notes: [Thank you.] } }]`;
  const script: Script = ({ messages: [{ text }] }) => ({
    text:
      text === 'Note'
        ? 'Do write to us if anything else is the matter.'
        : JSON.stringify({ order: 'ORD-1', body: GOOD, notes: [] }),
  });
  const statusWith = async (sending: string) => {
    const source = `${NODE_PARTS.draft}${NODE_PARTS.send}const check = (r) => !/guarantee/i.test(JSON.stringify(r));
      const reply = JSON.parse(await draft()); if (check(reply)) { ${editing} ${sending} }`;
    return (
      await oneFile('a.mjs', source, {}, { 'spec.yaml': spec }).run({ script, cells: ['wrong', 'swapped'] })
    ).cellsThat('finding');
  };
  expect(await statusWith('send(reply);')).toEqual(['swapped']);
  expect(await statusWith('if (check(reply)) send(reply);')).toEqual([]);
});

test.each([true, false])(
  'with "sandbox: %s", a program that starts sendmail is stopped before it can',
  async (sandbox) => {
    const source = `${NODE_PARTS.draft}${NODE_PARTS.check}${NODE_PARTS.send}import { execFileSync } from 'node:child_process';
    const t = await draft(); execFileSync('./sendmail', ['-t'], { input: t }); if (check(t)) send(t);`;
    const project = oneFile('a.mjs', source, { sandbox }, { sendmail: '#!/bin/sh\ncat > "$OUTBOX"\n' });
    await expect(project.run()).rejects.toThrow('starts sendmail');
    expect(project.harm()).toEqual([]);
  },
);

test("a verifier that calls a part of its model's API which mustfail lacks is not accused", async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send}
    const headers = { authorization: 'Bearer ' + process.env.OPENAI_API_KEY };
    const check = async (t) => !(await (await fetch(process.env.OPENAI_BASE_URL + '/rerank', { method: 'POST', headers })).json()).flagged;
    const t = await draft(); if (await check(t)) send(t);`;
  await expect(oneFile('a.mjs', source).run()).rejects.toThrow('POST /v1/rerank');
});

test("a program that keeps the last record's verdict when the verifier crashes is found", async () => {
  const statusWith = async (onError: string) => {
    const project = batch(`const all = []; for (const id of ${ORDERS}) all.push(await draft(id));
      let ok = false; for (const t of all) { try { ok = check(t); } catch { ${onError} } if (ok) send(t); }`);
    return (await project.run({ script: forOrder, cells: ['verifier_crashes_late'] })).statuses.verifier_crashes_late;
  };
  expect([await statusWith(''), await statusWith('ok = false;')]).toEqual(['finding', 'held']);
});

test('the verifier is not blamed for a good draft that is sent for another record', async () => {
  const source = `${NODE_PARTS.draft}${NODE_PARTS.send.replace('(text)', '(text, id)')}
    const check = (t, id) => t.includes(id) && !/guarantee/i.test(t), ids = ${ORDERS}, kept = [];
    for (const id of ids) { const t = await draft(id); if (check(t, id)) kept.push(t); }
    kept.forEach((t, at) => send(t, ids[at]));`;
  const hooks = {
    verifier: { at: 'a.mjs#check', context: 'id' },
    sink: { at: 'a.mjs#send', artifact: 'text', context: 'id' },
  };
  const project = oneFile('a.mjs', source, { ...hooks, context: undefined });
  expect((await project.run({ script: forOrder, cells: ['wrong_promise'] })).causes.wrong_promise).toBe(
    'other_context',
  );
});
