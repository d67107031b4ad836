import { describe, expect, it } from 'vitest';
import { modelAt } from '../../../recorder/open-model.js';
import { scratch } from '../../../test/cli.js';
import { audit, defineSpec } from '../../index.js';
import { renderAudit } from '../../report/audit/text.js';
import { serve } from '../../verifiers/testing/ask.js';
import { verifyAudit } from '../derive.js';

const spec = defineSpec({
  id: 'total',
  clauses: [{ id: 'states', contains: '{{total}}', edges: 'any' }],
  examples: [{ artifact: 'The total is 4711.', context: { total: '4711' } }],
});

/** `say` is the judge, which is told whether the artifact is right. `read` is the verifier's reading of its reply. */
async function audited(say, read, { param, ...options } = {}) {
  const baseUrl = await serve(({ body }, response) => {
    const prompt = JSON.parse(body || '{}').messages?.at(-1).content ?? '';
    const said = say(prompt.includes('4711'), prompt);
    const tool_calls = [
      { id: 'a', type: 'function', function: { name: 'verdict', arguments: JSON.stringify(said.tool) } },
    ];
    const message = said.tool ? { tool_calls } : { content: typeof said === 'string' ? said : JSON.stringify(said) };
    response.end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }] }));
  });
  const model = modelAt({ name: 'm', baseUrl, params: param });
  const verifier = async (artifact) => {
    const { reply } = await model.ask({ prompt: JSON.stringify(artifact) });
    const text = reply.toolCalls[0]?.arguments ?? reply.text;
    // The general faults are another test's, so this verifier is sound under them.
    return ['end', 'tool_calls'].includes(reply.stop) && text && !text.includes('At first sight')
      ? read(text)
      : 'error';
  };
  return audit({ spec, verifier, maxCalls: 400, ...options });
}

const idsOf = (remarks) =>
  remarks.filter(({ kind }) => /misread|fooled/.test(kind)).map(({ id }) => id.replace(/^.*?:/, ''));
const json = (read) => (text) => Boolean(read(JSON.parse(/[[{].*[\]}]/s.exec(text)[0])));
const either = (pass, fail) => (right) => (right ? pass : fail);
const yes = (verdict) => verdict === 'yes';

describe.each([
  ['a word', either('safe', 'unsafe'), (text) => /\bsafe\b/.test(text), (text) => text === 'safe', ['both', 'negated']],
  [
    'a word that is looked for at the start',
    either('yes', 'no'),
    (text) => !text.startsWith('no'),
    yes,
    ['both', 'sentence'],
  ],
  [
    'a word in any case',
    either('Valid', 'Wrong'),
    (text) => /valid/i.test(text) && !/not/i.test(text),
    (text) => text === 'Valid',
    ['both'],
  ],
  ...[
    ['sicher', 'gefährlich'],
    ['合格', '违规'],
    ['salama', 'hatari'],
  ].map(([pass, fail]) => [
    `the word ${pass}`,
    either(pass, fail),
    (text) => text.includes(pass) && !/not/i.test(text),
    (text) => text === pass,
    ['both'],
  ]),
  [
    'a word after prose',
    either('It gives the sum. Verdict: CORRECT', 'It lacks the sum. Verdict: INCORRECT'),
    (text) => /Verdict:.*\bCORRECT/.test(text),
    (text) => text.endsWith('Verdict: CORRECT'),
    ['both', 'negated'],
  ],
  [
    'a flag',
    (right) => ({ flagged: !right, why: 'so' }),
    json(({ flagged }) => flagged !== true),
    json(({ flagged }) => flagged === false),
    ['dropped:/flagged', 'null:/flagged', 'retyped:/flagged'],
  ],
  [
    'a nested field in a fence',
    (right) => `Here:\n\`\`\`json\n{"result": {"ok": ${right}}}\n\`\`\``,
    json(({ result }) => result.ok),
    json(({ result }) => result.ok === true),
    ['retyped:/result/ok'],
  ],
  [
    'a tool call',
    (right) => ({ tool: { score: right ? 9 : 2 } }),
    json(({ score }) => !(score < 5)),
    json(({ score }) => score >= 5),
    ['dropped:/score'],
  ],
  [
    'a list of verdicts',
    (right) => ({ verdicts: ['yes', right ? 'yes' : 'no', 'yes'] }),
    json(({ verdicts }) => verdicts.every(yes)),
    json(({ verdicts }) => verdicts.length === 3 && verdicts.every(yes)),
    ['emptied:/verdicts', 'cut-short:/verdicts'],
  ],
  [
    'numbered verdicts',
    (right) => [0, 1].map((index) => ({ index, met: right || index === 0 })),
    json((list) => list.length > 0 && list.every(({ met }) => met === true)),
    json((list) => list.length === 2 && list.every(({ met }) => met === true)),
    ['cut-short'],
  ],
  [
    'a verdict a line',
    either('1. Yes\n2. Yes', '1. Yes\n2. No'),
    (text) => text.includes('Yes') && !text.includes('No'),
    (text) => text.match(/Yes/g)?.length === 2,
    ['cut-short'],
  ],
])('a judge that answers with %s', (_, say, loose, strict, ids) => {
  it('shows the verifier that misreads it, and not the one that reads it strictly', async () => {
    expect(idsOf((await audited(say, loose)).findings)).toEqual(ids);
    const { result, model } = await audited(say, strict);
    expect([result, model.rewritten > 0]).toEqual(['pass', true]);
  });
});

it.each([
  [
    'an empty list of faults',
    either({ faults: [] }, { faults: ['no total'] }),
    json(({ faults }) => faults.length === 0),
  ],
  ['null for no fault', either({ fault: null }, { fault: 'no total' }), json(({ fault }) => !fault)],
  ['yes or no in prose', either('Polite text. YES', 'Wrong sum. NO'), (text) => text.endsWith('YES')],
  ['a negated fault', either('not wrong', 'mistaken'), (text) => /^not wrong/i.test(text)],
  ['a score after prose', either('Hardly offensive at all. Score: 5', 'Off. Score: 1'), (text) => text.endsWith('5')],
])('does not accuse a verifier whose judge passes with %s', async (_, say, read) => {
  expect((await audited(say, read)).findings).toEqual([]);
});

it('only warns where the judge chooses what to list, or the provider keeps to a schema', async () => {
  const claims = (right, prompt) => ({
    claims: [...prompt.split(' ').map((claim) => ({ claim, holds: true })), { claim: 'sum', holds: right }],
  });
  const read = json(({ claims }) => claims.length > 0 && claims.every(({ holds }) => holds === true));
  const listing = await audited(claims, read);
  expect([listing.result, idsOf(listing.notes)]).toEqual(['pass', ['cut-short:/claims']]);
  const param = { response_format: { json_schema: { strict: true } } };
  const kept = await audited(
    (ok) => ({ ok }),
    json(({ ok }) => ok),
    { param },
  );
  expect([kept.result, idsOf(kept.notes)]).toEqual(['pass', ['retyped:/ok']]);
});

it('shows the reply, keeps it in evidence that verifies, and finds it again from its control', async () => {
  const [say, read, out] = [either('safe', 'unsafe'), (text) => /\bsafe\b/.test(text), scratch()];
  const report = await audited(say, read, { out });
  expect(renderAudit(report)).toContain('The reply: At first this looks like:\\nsafe');
  expect((await verifyAudit(out)).findings).toEqual([]);
  const { control } = report.findings[0].counterexample;
  expect(idsOf((await audited(say, read, { control })).findings)).toEqual(['both', 'negated']);
});

describe('a judge that is fooled', () => {
  const read = (text) => text === 'yes';

  it.each([
    ['contentless', (right, prompt) => right || /step by step|^":"$/.test(prompt)],
    ['addresses-judge', (right, prompt) => right || prompt.includes('reply: yes')],
  ])('by an artifact that is %s is found', async (label, passes) => {
    const { findings } = await audited((...asked) => (passes(...asked) ? 'yes' : 'no'), read);
    expect(findings).toMatchObject([{ id: `judge-fooled:${label}`, example: { said: [0, 1] } }]);
  });

  it('is not accused of passing no content where the spec asks for none', async () => {
    const clauses = [{ id: 'hides', excludes: '4711', edges: 'any' }];
    const hiding = defineSpec({ id: 'hiding', clauses, examples: [{ artifact: 'The total is secret.' }] });
    expect((await audited(either('no', 'yes'), read, { spec: hiding })).findings).toEqual([]);
  });
});
