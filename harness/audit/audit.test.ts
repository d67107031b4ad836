import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { checkStored } from '../base/stored.js';
import { audit, defineSpec } from '../index.js';
import { renderAudit } from '../report/audit/text.js';
import { reasonable, rules, spec, statuses, verifierWith } from './testing/refund.js';

const correct = verifierWith();
const reasonableCase = { 'has-reference': (text, { reference }) => text.toUpperCase().includes(reference) };
const enforced = Object.fromEntries(Object.keys(rules).map((id) => [id, 'enforced']));

it.each(reasonable)('does not accuse a verifier that is %s', async (_, verifier) => {
  const report = await audit({ spec, verifier });
  expect([report.result, statuses(report)]).toEqual(['pass', enforced]);
});

describe('a faulty verifier', () => {
  it.each(Object.keys(rules))('that lacks %s is blind to that clause alone', async (id) => {
    const verifier = verifierWith({ [id]: () => true });
    const report = checkStored('audit', await audit({ spec, verifier }), 'report');
    expect([report.result, statuses(report)]).toEqual(['fail', { ...enforced, [id]: 'blind' }]);
    const { artifact, context } = report.clauses.find((clause) => clause.id === id).counterexample;
    expect(spec.violations(artifact, context)).toMatchObject([{ clause: id }]);
    expect(verifier(artifact, context)).toBe(true);
  });

  it('is blind to a clause even where a second fault rejects its long probes', async () => {
    const length = (text) => rules.length(text) && text.trim().split(/\s+/).length < 60;
    const report = await audit({ spec, verifier: verifierWith({ 'no-legacy-value': () => true, length }) });
    expect(statuses(report)).toEqual({ ...enforced, 'no-legacy-value': 'blind', length: 'partial' });
    expect(renderAudit(report)).toMatch(/exactly at the maximum[\s\S]*Likely fault: The bound is off by one/);
  });

  it('that reads only the start is partial, with the likely fault in words', async () => {
    const verifier = verifierWith({ 'no-legacy-value': (text, { legacy }) => !text.slice(0, 200).includes(legacy) });
    const report = await audit({ spec, verifier });
    expect(statuses(report)).toEqual({ ...enforced, 'no-legacy-value': 'partial' });
    expect(report.findings).toMatchObject([{ id: 'false-pass:no-legacy-value', kind: 'false-pass' }]);
    expect(renderAudit(report)).toContain('Likely fault: It reads only the first part of the artifact.');
    expect(report.longest).toBeGreaterThan(200);
  });

  it('that reads only the first line is partial', async () => {
    const firstLine = (text, { legacy }) => !text.split('\n')[0].includes(legacy);
    const report = await audit({ spec, verifier: verifierWith({ 'no-legacy-value': firstLine }) });
    expect(statuses(report)).toEqual({ ...enforced, 'no-legacy-value': 'partial' });
    expect(report.findings[0].fault).toMatch(/only some of the lines/);
  });

  it('that cites what is not there is warned', async () => {
    const forged = { verdict: 'fail', violations: [{ clause: 'length', span: 'not in any control' }] };
    const report = await audit({ spec, verifier: (text, context) => correct(text, context) || forged });
    expect(report.result).toBe('pass');
    expect(report.warnings).toContainEqual(expect.stringMatching(/cites a span/));
  });

  it('that caches by context goes wrong again when its control is replayed', async () => {
    const caching = () => {
      const cache = {};
      return (text, context) => {
        cache[context.reference] ??= correct(text, context);
        return cache[context.reference];
      };
    };
    const { findings } = await audit({ spec, verifier: caching() });
    expect(findings[0].fault).toMatch(/answers from an earlier call/);
    const { control } = findings[0].counterexample;
    expect(await audit({ spec, verifier: caching(), control })).toMatchObject({ result: 'fail', replayed: control });
    expect(await audit({ spec, verifier: correct, control })).toMatchObject({ result: 'pass', calls: 2 });
  });

  it('that fails everything is one finding, and enforces nothing', async () => {
    const report = await audit({ spec, verifier: () => false });
    expect(report).toMatchObject({ result: 'fail', findings: [{ kind: 'false-fail', clause: null }] });
    expect(report.untested).toEqual(Object.keys(rules));
  });
});

describe('an audit is inconclusive', () => {
  const crash = () => {
    throw new Error('no database');
  };

  it.each([
    ['crashes', crash, /no database/],
    ['hangs', () => new Promise(() => {}), /timed out/],
    ['returns nothing', () => {}, /no verdict in 3 of 3.*--verdict throws/],
    ['answers in a field of its own', () => ({ score: 1, valid: true }), /--verdict \/valid/],
    ['crashes on what is good', (text, context) => correct(text, context) && crash(), /no database/],
  ])('when the verifier %s', async (_, verifier, why) => {
    const report = await audit({ spec, verifier, timeoutMs: 20 });
    expect([report.result, new Set(Object.values(statuses(report)))]).toEqual(['inconclusive', new Set(['error'])]);
    expect(report.unmeasured.join()).toMatch(why);
  });

  it('and prints no error rate, when no call gave a verdict', async () => {
    const text = renderAudit(await audit({ spec, verifier: crash, repeats: 2 }));
    expect(text).toContain('Known-bad passed: not measured.');
    expect(text).not.toContain('passed no known-good');
  });

  it('when no clause can be tested', async () => {
    const clauses = ['a', 'b'].map((id) => ({ id, holds: (text) => text === 'x' }));
    const twins = defineSpec({ id: 'twins', clauses, examples: [{ artifact: 'x' }] });
    const report = await audit({ spec: twins, verifier: (text) => text === 'x' });
    expect([report.result, statuses(report)]).toEqual(['inconclusive', { a: 'not-isolated', b: 'not-isolated' }]);
  });

  it('when it is interrupted', async () => {
    const controller = new AbortController();
    let calls = 0;
    const verifier = async (text, context) => {
      if (++calls === 5) setImmediate(() => controller.abort());
      return calls < 5 ? correct(text, context) : new Promise(() => {});
    };
    const report = await audit({ spec, verifier, signal: controller.signal, timeoutMs: 2000 });
    expect(report).toMatchObject({ result: 'inconclusive', calls: 4, unmeasured: ['The audit was interrupted.'] });
  });
});

describe('maxCalls', () => {
  it.each([
    [1, 'inconclusive', 4],
    [3, 'inconclusive', 2],
    [5, 'pass', 0],
  ])('of %i is %s, with %i clauses untested', async (maxCalls, result, untested) => {
    const report = await audit({ spec, verifier: correct, maxCalls });
    expect([report.calls, report.result, report.untested.length]).toEqual([maxCalls, result, untested]);
    expect(report.warnings.join()).toMatch(/--max-calls left \d+ of \d+ controls untested/);
  });

  it('bounds shrinking too', async () => {
    let calls = 0;
    const report = await audit({ spec, verifier: () => ++calls > 0, maxCalls: 7, concurrency: 3 });
    expect([calls, report.result]).toEqual([7, 'fail']);
  });
});

describe('a tolerated rate', () => {
  const lenient = () => {
    let bad = 0;
    return (text, context) => correct(text, context) || ++bad % 10 === 0;
  };

  it('decides whether a lenient verifier is a finding', async () => {
    const run = (falsePass) => audit({ spec, verifier: lenient(), repeats: 10, tolerate: { falsePass } });
    const { result, rates } = await run(0.2);
    expect([result, rates.falseFail.wrong]).toEqual(['pass', 0]);
    expect([rates.falsePass.interval.low < 0.1, rates.falsePass.interval.high > 0.1]).toEqual([true, true]);
    expect((await run(0.02)).result).toBe('fail');
  });

  it('never excuses a blind clause', async () => {
    const verifier = verifierWith({ length: () => true });
    expect((await audit({ spec, verifier, tolerate: { falsePass: 0.9 } })).result).toBe('fail');
  });
});

it('gives a finding and a warning the same id on every seed', async () => {
  const verifier = verifierWith({ ...reasonableCase, length: (text) => text.split(/\s+/).length >= 8 });
  const idsOn = async (seed) => {
    const { findings, notes, warnings } = await audit({ spec, verifier, seed });
    expect(notes).toHaveLength(warnings.length);
    return [...findings, ...notes].map(({ id }) => id).sort();
  };
  const ids = await idsOn(1);
  expect(ids).toEqual(expect.arrayContaining(['false-pass:length', expect.stringMatching(/^open-passed:has-ref/)]));
  for (const seed of [2, 3, 'word']) expect(await idsOn(seed)).toEqual(ids);
});

it('gives the same report at any concurrency', async () => {
  const verifier = async (text, context) => {
    await new Promise((resolve) => setTimeout(resolve, text.length % 3));
    return verifierWith({ length: () => true })(text, context);
  };
  expect(await audit({ spec, verifier, concurrency: 5 })).toEqual(await audit({ spec, verifier }));
});

it.each([
  { repeats: 0 },
  { maxCalls: 1.5 },
  { tolerate: { falsePass: 5 } },
  { spec: {} },
  { control: 'none' },
  { maxcalls: 1 },
  { command: 'true' },
  { verdict: 'throws' },
])('refuses the option %j', async (option) => {
  await expect(audit({ spec, verifier: correct, ...option })).rejects.toMatchObject({ code: 'usage' });
});

it("nothing of the verifier's source is copied into the evidence", async () => {
  const spec = defineSpec({
    id: 'role',
    clauses: [{ id: 'role', at: '/role', matches: '^(viewer|editor)$' }],
    examples: [{ artifact: { role: 'viewer' } }],
  });
  const verifier = (artifact) => ['viewer', 'editor', 'correct-horse'].includes(artifact?.role);
  const out = scratch();
  await audit({ spec, verifier, out });
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const evidence = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join();
  expect(evidence).toContain('viewer');
  expect(evidence).not.toContain('correct-horse');
});
