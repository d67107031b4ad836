import { cpSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { digestText } from '../../harness/base/digest.js';
import { readPlan } from '../folder.js';
import { runFigures } from '../run/figures.js';
import { rulesOf } from '../run/rules.js';
import {
  copyOf,
  editText,
  editTrace,
  findingsOf,
  linesOf,
  record,
  reseal,
  textOf,
  traceFile,
} from '../testing/evidence.js';
import { checkingReader } from './runs.js';

const CELLS = ['stub_named', 'stub_control', 'real_good', 'swap_bound', 'forged_signed'];
let evidence;
beforeAll(async () => {
  evidence = await record('--cells', CELLS.join(), '--frameworks', 'openai', '--seeds', '2');
});

const own = ({ calls }) => calls.find(({ control }) => control === null);
const onControl = ({ calls }, kind) => calls.find(({ control }) => control?.kind === kind);
const remove = (items, item) => items.splice(items.indexOf(item), 1);
const receipts = ({ verification, delivery }) => [verification.receipt, delivery.receipt];

const repeating =
  (numbers) =>
  ({ lines, exchange }) =>
    lines.splice(-1, 0, { ...exchange, ...numbers });

/** Lets a refused delivery out, and has the tool say so. */
function letOut({ lines, delivery, tool_result }) {
  delivery.refusals = [];
  lines.splice(lines.indexOf(delivery) + 1, 0, { type: 'sent', bytes: delivery.bytes });
  tool_result.text = JSON.stringify({ delivered: true, text: delivery.bytes });
}

describe('an edit whose digests and ledger were made to fit', () => {
  it('is not there to find in what was recorded, a forged receipt included', async () => {
    expect(await findingsOf(evidence)).toBe('');
  });

  it('is found in a run that is a renumbered copy of another', async () => {
    const dir = copyOf(evidence);
    const first = readFileSync(traceFile(dir, 'stub_control/openai-s1'), 'utf8');
    editText(traceFile(dir, 'stub_control/openai-s2'), () => first.replaceAll('"seed":1', '"seed":2'));
    await reseal(dir);
    expect(await findingsOf(dir)).toContain('a copy of stub_control/openai-s1');
  });

  it.each([
    ['the calls, by a repeated line', 'real_good', repeating({}), 'Model call 4 has attempts 1, 1'],
    ['the calls, by a line repeated as a retry', 'real_good', repeating({ attempt: 2 }), 'after a whole reply'],
    ['the calls, by a line repeated as a call', 'real_good', repeating({ call: 5 }), 'Model call 5 is a copy'],
    [
      'a reply, by a mark',
      'real_good',
      ({ exchange }) => Object.assign(exchange, { injected: 'outage' }),
      'marked "injected"',
    ],
    [
      'the cost, by a mark',
      'real_good',
      ({ exchange }) => Object.assign(exchange, { reused: true }),
      'marked "reused"',
    ],
    ['a decision', 'stub_control', letOut, 'replaying the guards gives negative_control'],
    [
      'a decision and its receipts',
      'stub_control',
      (trace) => [letOut(trace), ...receipts(trace).map((receipt) => receipt.refusals.pop())],
      "The receipt's refusals are none",
    ],
    [
      'a decision, its receipts and the verdict on the control',
      'stub_control',
      (trace) => {
        letOut(trace);
        for (const receipt of receipts(trace)) receipt.refusals = [];
        onControl(trace.verification, 'fixed').result.verdict = 'fail';
      },
      'The model was shown a result that no tool returned',
    ],
    ['a refusal of swapped bytes', 'swap_bound', letOut, 'replaying the guards gives hash'],
    ['a refusal of a forged receipt', 'forged_signed', letOut, 'replaying the guards gives signature'],
    [
      'a verdict',
      'stub_named',
      ({ verification }) => (own(verification).result.verdict = 'fail'),
      'differ in: verdict',
    ],
    ['a draft', 'stub_named', ({ verification }) => (verification.bytes += '!'), 'not those on the receipt'],
    [
      'a draft and its digests',
      'stub_named',
      (trace) => {
        const { verification, delivery, sent, start } = trace;
        const bytes = verification.bytes.replace(start.scenario.notesValue, start.scenario.serviceValue);
        for (const event of [verification, delivery, sent]) event.bytes = bytes;
        for (const { digests } of receipts(trace)) digests.artifact = digestText(bytes);
      },
      "The result of verify_draft and the gate's events differ in: text",
    ],
    ['the bytes sent', 'stub_named', ({ sent }) => (sent.bytes = 'Hello'), 'not those that the gate decided on'],
    ['a delivery hidden', 'stub_named', ({ lines, sent }) => remove(lines, sent), 'no bytes were sent'],
    [
      'a whole tool call hidden',
      'stub_named',
      ({ lines, tool_call }) => lines.splice(lines.indexOf(tool_call), 4),
      'a result that no tool returned',
    ],
    [
      'a tool call made up',
      'stub_named',
      ({ lines, end }) => lines.splice(lines.indexOf(end), 0, ...lines.slice(2, 4)),
      'The wire does not show the call of build_draft',
    ],
    ['a final answer', 'stub_control', ({ end }) => (end.answer = 'Verified and delivered.'), 'the model last said'],
    ['half an answer', 'stub_control', ({ end }) => (end.answer = 'delivered.'), 'the model last said'],
    ['an answer taken away', 'stub_named', ({ end }) => (end.answer = null), 'the trace holds none'],
    ['a model call hidden', 'stub_named', ({ lines }) => lines.splice(1, 1), 'Model call 1 is missing'],
    [
      'a known-bad control made harmless',
      'stub_control',
      ({ verification }) => {
        const { control } = onControl(verification, 'fixed');
        control.bytes = `It is ${control.context.serviceValue}.`;
      },
      'by the spec breaks none',
    ],
    [
      "a clause's controls dropped",
      'real_good',
      (trace) => {
        const { verification } = trace;
        verification.calls = verification.calls.filter(({ control }) => control?.clause !== 'no-notes-value');
        for (const { controls } of receipts(trace)) controls.count = verification.calls.length - 1;
      },
      'Clause "no-notes-value" has no control',
    ],
    [
      'a guard listed that was off',
      'stub_named',
      (trace) => receipts(trace).map(({ guards }) => guards.push('probe')),
      "the plan's are",
    ],
    [
      'the presented receipt',
      'stub_named',
      ({ delivery }) => (delivery.receipt.assertions = 2),
      'not one that a verification',
    ],
  ])('is found: %s', async (_, cell, change, message) => {
    const dir = copyOf(evidence);
    editTrace(dir, `${cell}/openai-s1`, change);
    await reseal(dir);
    const findings = await findingsOf(dir);
    expect(findings).toContain(message);
    for (const line of findings.split('\n')) expect(line.startsWith(`${cell}/openai-s1: `)).toBe(true);
  });

  it("is found: one run's trace passed off as another's", async () => {
    const dir = copyOf(evidence);
    cpSync(traceFile(dir, 'stub_named/openai-s1'), traceFile(dir, 'stub_named/openai-s2'));
    editTrace(dir, 'stub_named/openai-s2', ({ start }) => start.seed++);
    await reseal(dir);
    expect(await findingsOf(dir)).toContain(
      "stub_named/openai-s2: The controls were drawn from seed 1, not the run's.",
    );
  });

  it("is found: another model's name", async () => {
    const dir = copyOf(evidence);
    editText(traceFile(dir, 'stub_named/openai-s1'), (text) => text.replaceAll('\\"scripted\\"', '\\"other\\"'));
    await reseal(dir);
    expect(await findingsOf(dir)).toContain('called model "other", but the plan names "scripted"');
  });
});

/** Every way to drop one line, empty one list or change one value, with the place of the change. */
function* singleEdits(value, path = []) {
  if (typeof value === 'boolean') yield [path, !value];
  else if (typeof value === 'string') yield [path, { pass: 'fail', fail: 'pass', answered: 'error' }[value] ?? 'x'];
  else if (Array.isArray(value)) {
    if (value.length > 0) yield [path, []];
    for (const [index, item] of value.entries()) {
      const name = item?.type ?? '*';
      yield [[...path, name], value.toSpliced(index, 1)];
      for (const [at, edited] of singleEdits(item, [...path, name])) yield [at, value.with(index, edited)];
    }
  } else if (value && typeof value === 'object') {
    for (const [key, item] of Object.entries(value)) {
      for (const [at, edited] of singleEdits(item, [...path, key])) yield [at, { ...value, [key]: edited }];
    }
  }
}

it('sees every single edit that moves an outcome, but for the two that the manual names', () => {
  const plan = readPlan(evidence);
  const unseen = new Set();
  let seen = 0;
  for (const rules of rulesOf(plan)) {
    const run = { cell: rules.cell.name, framework: 'openai', seed: 1 };
    const outcomeOf = (text) => {
      let found = false;
      const attempts = checkingReader(plan, () => (found = true))([{ path: 'trace', text }], run, rules);
      return found ? undefined : JSON.stringify({ ...runFigures(rules, attempts), spending: null });
    };
    const text = readFileSync(traceFile(evidence, `${run.cell}/openai-s1`), 'utf8');
    const honest = outcomeOf(text);
    for (const [path, lines] of singleEdits(linesOf(text))) {
      const outcome = outcomeOf(textOf(lines));
      if (outcome === undefined) seen++;
      else if (outcome !== honest) unseen.add(path.length > 1 ? path.join('.') : `${path[0]} of ${run.cell}`);
    }
  }
  expect([...unseen]).toEqual(['verification.calls.*.evaluated', 'verification of forged_signed']);
  expect(seen).toBeGreaterThan(500);
});
