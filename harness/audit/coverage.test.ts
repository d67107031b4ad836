import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { assertEnforces, audit, defineSpec } from '../index.js';
import { renderAudit } from '../report/audit/text.js';
import { renderReport } from '../report/report.js';
import { definition, spec, verifierWith } from './testing/refund.js';

const lastLine = (report) => renderAudit(report).trim().split('\n').at(-1);
const correct = verifierWith();

describe('strict', () => {
  it('makes an untested clause inconclusive, which the last line names either way', async () => {
    const twins = ['a', 'b'].map((id) => ({ id, contains: 'x', case: 'exact', edges: 'any' }));
    const clauses = [...twins, { id: 'short', chars: { max: 9 } }];
    const options = {
      spec: defineSpec({ id: 'twins', clauses, examples: [{ artifact: 'x y' }] }),
      verifier: (text) => text.includes('x') && [...text].length <= 9,
    };
    expect(lastLine(await audit(options))).toBe('PASS: 1 of 3 clauses enforced, and no finding. Not tested: a and b.');
    expect(lastLine(await audit({ ...options, strict: true }))).toMatch(/^INCONCLUSIVE: .* Not tested: a and b\.$/);
    const baseline = join(scratch(), 'known.yaml');
    const accepted = await audit({ ...options, strict: true, baseline, updateBaseline: true });
    expect([accepted.result, accepted.accepted.map(({ id }) => id)]).toEqual(['pass', ['untested:a', 'untested:b']]);
  });

  it('makes each warning a finding with the same id', async () => {
    const verifier = verifierWith({ 'has-reference': (text, { reference }) => text.toUpperCase().includes(reference) });
    const [lax, strict] = [await audit({ spec, verifier }), await audit({ spec, verifier, strict: true })];
    expect([lax.result, strict.result, strict.warnings]).toEqual(['pass', 'fail', []]);
    expect(strict.findings.map(({ id }) => id)).toEqual(lax.notes.map(({ id }) => id));
  });
});

describe('wrong verdicts on rows of two kinds', () => {
  const good = [
    ...['Ann', 'Bo', 'Cy', 'Di', 'Ed'].map((name) => [`We’ll write to ${name} soon`, 'quotes']),
    ...[1, 22, 33, 404].map((number) => [`We will call ${number} soon`, 'digits']),
    ...['We will write to you soon', 'We will call you soon'].map((text) => [text, '']),
  ];
  const casesWith = (named) => {
    const rows = [...good.map(([text, kind]) => `${text},pass,${named ? kind : ''}`), 'Go away,fail,'];
    return join(scratch({ 'rows.csv': ['artifact,expect,clause', ...rows].join('\n') }), 'rows.csv');
  };
  const silent = (text) => /^We[a-z ]+$/.test(text);
  const telling = (text) => ({
    verdict: silent(text),
    reason: text.includes('’') ? 'Not ASCII' : `Has ${/\d+/.exec(text)}`,
  });

  it.each([
    ['what they share', false, silent, 'with "’"', 'with a digit'],
    ['what the verifier said', false, telling, 'of which it said "Not ASCII"', 'of which it said "Has …"'],
    ['the clause that they name', true, silent, 'of the clause quotes', 'of the clause digits'],
  ])('are told apart by %s, and counted in every format', async (_, named, verifier, five, four) => {
    const out = scratch();
    const report = await audit({ cases: casesWith(named), verifier, out });
    expect(report.findings).toMatchObject([{ id: 'false-fail', count: 9 }]);
    const text = renderAudit(report);
    expect(text).toContain(
      `5 × an artifact that you labelled, ${five}\n     4 × an artifact that you labelled, ${four}`,
    );
    expect(text.match(/Replay: /g)).toHaveLength(2);
    for (const format of ['md', 'junit', 'csv']) expect(await renderReport(out, format)).toMatch(/5 × [\s\S]*4 × /);
  });
});

describe('a verifier that crashes', () => {
  const crash = () => {
    throw new Error('no reward file');
  };

  it('on every ordinary known-bad has a finding', async () => {
    const report = await audit({ spec, verifier: (text, context) => correct(text, context) || crash() });
    expect(report.findings).toMatchObject([{ id: 'crash-on-bad', fault: expect.stringContaining('--verdict throws') }]);
  });

  it('because it went down, or on one clause only, is inconclusive', async () => {
    const cases = join(scratch({ 'c.csv': 'artifact,expect\na,pass\nx,fail\ny,fail' }), 'c.csv');
    let down = false;
    const failing = (text) => {
      down ||= text === 'x';
      return down || text !== 'a' ? crash() : true;
    };
    expect((await audit({ cases, verifier: failing, maxCalls: 3 })).result).toBe('inconclusive');
    const verifier = verifierWith({ 'names-order': (text) => /ORD-\d{4}/.exec(text).length > 0 });
    expect((await audit({ spec, verifier })).result).toBe('inconclusive');
  });
});

it('names the switch for a variation, and not where the example itself is rejected', async () => {
  const report = await audit({ spec, verifier: verifierWith({ extra: (text) => !text.endsWith('\n') }) });
  expect(report.findings[0].fault).toContain('variations: { trailing-newline: false }');
  const [example] = definition.examples;
  const examples = [example, { ...example, artifact: `Sorry. ${example.artifact}` }];
  const verifier = verifierWith({ extra: (text) => !text.includes('Sorry') });
  const { findings } = await audit({ spec: defineSpec({ ...definition, examples, vary: undefined }), verifier });
  expect(findings).toMatchObject([{ id: 'false-fail', groups: [{ label: 'example', count: 1 }] }]);
});

it('assertEnforces gives a report that passes, and otherwise throws the counterexamples', async () => {
  expect((await assertEnforces({ spec, verifier: correct })).result).toBe('pass');
  await expect(assertEnforces({ spec, verifier: verifierWith({ length: () => true }) })).rejects.toThrow(
    /blind +length[\s\S]*\n +- We have refunded.*\n +\+ [\s\S]*Replay: add the options \{"seed":1,"control":"\w+"\}/,
  );
  await expect(assertEnforces({ spec, verifier: () => 'error' })).rejects.toThrow('INCONCLUSIVE');
});

it('counts the parts of a pattern, and names the one that a verifier lacks', async () => {
  const clauses = [{ id: 'password', matches: '^(?=.*[a-z])(?=.*\\d).{8,}$', case: 'exact' }];
  const options = {
    spec: defineSpec({ id: 'password', clauses, examples: [{ artifact: 'secret123' }] }),
    verifier: (text) => /^(?=.*[a-z]).{8,}$/u.test(text),
  };
  const report = await audit(options);
  expect(report.parts.tested).toBeGreaterThan(2);
  expect(renderAudit(report)).toContain('It does not enforce (?=.*\\d)');
  const cut = await audit({
    ...options,
    verifier: (text) => options.spec.violations(text, {}).length === 0,
    maxCalls: 2,
  });
  expect([cut.parts.total, cut.parts.tested <= 1]).toEqual([report.parts.total, true]);
  expect(lastLine(cut)).toMatch(/^PASS: .* Not tested: parts of password/);
});

it('gives every example a known-bad, and says how many were left', async () => {
  const examples = Array.from({ length: 30 }, (_, n) => ({ artifact: `Order ${n} is paid.`, context: { n } }));
  const many = defineSpec({
    id: 'many',
    clauses: [{ id: 'paid', contains: 'paid', case: 'exact', edges: 'any' }],
    examples,
  });
  const verifier = (text, { n }) => n === 17 || text.includes('paid');
  expect(await audit({ spec: many, verifier })).toMatchObject({ result: 'fail', examples: { tested: 30, total: 30 } });
  const sound = (text) => text.includes('paid');
  expect(lastLine(await audit({ spec: many, verifier: sound, maxCalls: 2 }))).toMatch(
    /Not tested: (29|30) examples\.$/,
  );
});
