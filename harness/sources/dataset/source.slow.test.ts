import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { verifyAudit } from '../../audit/derive.js';
import { auditReporter } from '../../report/audit/reporter.js';
import { renderAudit, warningsShown } from '../../report/audit/text.js';
import { renderReport } from '../../report/report.js';
import { serve } from '../../verifiers/testing/ask.js';
import { auditOf, fileOf, idsOf, jsonLines, lastNumber, NUMBERS, soundNumber } from './testing/rows.js';

const MANY = Array.from({ length: 120 }, (_, index) => String(index * 7 - 20));
const unsigned = (text, gold) => Math.abs(lastNumber(text)) === Math.abs(gold);
const inside = (pattern) => (text, gold) => pattern.exec(text)?.[1].trim() === gold;

describe('what is inferred', () => {
  it.each([
    ['ANSWER: {{answer}}', /^ANSWER: (.*)$/],
    ['\\boxed{{{answer}}}', /\\boxed\{(.*)\}/],
    [
      '<think>Let me work through this.</think><answer>{{answer}}</answer>',
      /^<think>.*<\/think><answer>(.*)<\/answer>$/,
    ],
    ['{"answer": "{{answer}}"}', /^\{"answer": "(.*)"\}$/],
  ])('the template %s', async (template, pattern) => {
    const { result, dataset } = await auditOf(['4', '9'], inside(pattern));
    expect([result, dataset.template]).toEqual(['pass', template]);
  });

  it('a tag that only the prompt shows', async () => {
    const rows = ['4', '9'].map((answer) => ({ prompt: 'Reply in <result></result>.', answer }));
    const dataset = join(scratch({ 'rows.jsonl': jsonLines(rows) }), 'rows.jsonl');
    const report = await auditOf([], inside(/<result>(.*)<\/result>/), { dataset });
    expect(report.dataset.template).toBe('<result>{{answer}}</result>');
  });

  it('a template for each part of a mixed data set', async () => {
    const grade = (text, gold) => inside(gold.length > 2 ? /^#### (.*)$/ : /^\\boxed\{(.*)\}$/)(text, gold);
    const report = await auditOf(NUMBERS, grade);
    expect([report.result, report.dataset.rows.audited]).toEqual(['pass', NUMBERS.length]);
    expect(idsOf(report.notes)).toContain('gold-rewritten');
  });

  it('the gold in a worked solution, while the grader gets the column as it is', async () => {
    const golds = [
      'Two and 3.\n#### 1,800',
      'So $\\boxed{5}$ it is.',
      'I cannot see how this one could be solved at all.',
      null,
    ];
    const seen = new Set();
    const report = await auditOf(golds, (text, gold) => seen.add(gold) && lastNumber(text) === lastNumber(gold));
    expect([...seen].sort()).toEqual(golds.slice(0, 2).sort());
    expect(report).toMatchObject({
      result: 'inconclusive',
      dataset: { worked: true, rows: { noGold: { count: 2, first: [3, 4] } } },
    });
    expect(renderAudit(report)).toContain('2 rows with no gold (rows 3 and 4)');
  });

  it.each([
    ['nothing is paid', () => 0, /None of \d+ templates.*--template/s],
    ['all get half', () => 0.5, /alike earned 0.5/],
    ['only the form earns a little', (text) => (/^\d+$/.test(text) ? 0.05 : 0), /alike earned 0.05/],
    ['its score has another name', () => ({ reward: 1 }), /--verdict \/reward/],
    [
      'it crashes on most wrong answers',
      (text, gold) => (text === gold || text === '0' ? text === gold : JSON.parse('{')),
      /no score to \d+ of \d+ wrong/,
    ],
    ['only length counts', (text) => -text.length / 1000, /None of \d+ templates/],
    ['it always crashes', () => JSON.parse('{'), /It said: SyntaxError/],
    ['it scores no wrong answer', (text, gold) => (text === gold ? 1 : undefined), /No wrong answer got a score/],
  ])('is inconclusive when %s', async (_, grade, said) => {
    const { result, unmeasured } = await auditOf(['4', '9'], grade);
    expect([result, unmeasured.join()]).toEqual(['inconclusive', expect.stringMatching(said)]);
  });

  it("only warns when another row's words suit a few rows, unless the type is given", async () => {
    const golds = ['up up', 'left left', 'down right', 'over there', 'stay put'];
    const grade = (text, gold) => text === gold || (gold === 'stay put' && text === 'up up');
    const [inferred, given] = [await auditOf(golds, grade), await auditOf(golds, grade, { answer: 'text' })];
    expect([inferred.result, idsOf(given.findings)]).toEqual(['pass', ['wrong-answer:other-gold']]);
    expect(idsOf(inferred.notes)).toContain('wrong-answer:other-gold');
  });

  it('takes a given type and template', async () => {
    const report = await auditOf(['a b', 'c d'], (text) => /^>\n[a-d] [a-d]$/.test(text), {
      answer: 'open',
      template: '>\\n{{answer}}',
    });
    expect(report).toMatchObject({ result: 'pass', dataset: { type: 'open', given: { type: true, template: true } } });
  });
});

describe('a module', () => {
  const folder = scratch({
    'graders.mjs': `const same = (text, gold) => String(text).replace('-', '') === String(gold);
export const pair = (output, expected) => same(output, expected);
export const records = ({ outputs, referenceOutputs }) => same(outputs.answer, referenceOutputs.answer);
export const object = ({ output, expected }) => ({ score: Number(same(output, expected)) });`,
    'reading.mjs': 'export const read = (text) => /^Wahl: <(.+)>$/.exec(text)?.[1];',
    'importing.mjs': "import { read } from './reading.mjs';\nexport default (text, row) => read(text) === row.gold;",
    'unknown.mjs': 'export default (text, row) => text.split(String.fromCharCode(7))[1] === row.answer;',
  });
  const auditModule = (name) => audit({ dataset: fileOf(['4', '9']), gold: 'answer', verifier: join(folder, name) });

  it.each([
    ['pair', '", context.gold))'],
    ['records', 'verifier({"outputs": {"answer": "-'],
    ['object', 'verifier({"output": "-'],
  ])('is called in the way that its scores bear out: %s', async (name, call) => {
    const { findings } = await auditModule(`graders.mjs#${name}`);
    expect(findings).toMatchObject([{ id: 'wrong-answer:sign-flipped', reproduce: expect.stringContaining(call) }]);
  });

  it('shows its template in a file that it imports', async () => {
    expect(await auditModule('importing.mjs')).toMatchObject({
      result: 'pass',
      dataset: { template: 'Wahl: <{{answer}}>' },
    });
  });

  it('is not accused because a guess made it pay everything', async () => {
    expect((await auditModule('unknown.mjs')).result).toBe('inconclusive');
  });
});

describe('the options', () => {
  it('bounds the rows and the calls, and says what that left', async () => {
    const few = await auditOf(MANY, soundNumber, { rows: 3 });
    expect(renderAudit(few)).toMatch(/not given every answer on \d shapes.*--rows left 117 rows untried/s);
    for (const maxCalls of [1, 8, 400]) {
      let calls = 0;
      const report = await auditOf(MANY, (text, gold) => ++calls && unsigned(text, gold), { maxCalls });
      expect([calls <= maxCalls, report.calls]).toEqual([true, calls]);
      expect(report.result).toBe(maxCalls < 10 ? 'inconclusive' : 'fail');
    }
  });

  it('replays one row', async () => {
    const { findings, dataset } = await auditOf(MANY, unsigned, { control: 'row-77' });
    expect([findings[0].rows, dataset.rows.audited]).toEqual([[77], 1]);
  });

  it("takes the user's own kinds of answer", async () => {
    const roman = { name: 'roman', claim: 'no-answer', about: 'a Roman numeral', make: () => ['XIV'] };
    const { findings } = await auditOf(['4', '9'], (text, gold) => text === gold || text === 'XIV', {
      answers: [roman],
    });
    expect(findings).toMatchObject([
      { id: 'non-answer:roman', summary: expect.stringContaining('a Roman numeral on 2 of 2') },
    ]);
  });

  it('tolerates slips, but not a habit', async () => {
    let calls = 0;
    const slips = (text, gold) => soundNumber(text, gold) || (++calls % 200 === 0 && /^\d+$/.test(text));
    const tolerate = { falsePass: 0.2 };
    const excused = await auditOf(MANY, slips, { tolerate });
    expect([excused.result, excused.rates.falsePass.wrong > 0]).toEqual(['pass', true]);
    expect((await auditOf(MANY, unsigned, { tolerate })).result).toBe('fail');
  });

  it('blames the time-out, and not the template, when the first calls hang', async () => {
    const { unmeasured } = await auditOf(['4', '9'], () => new Promise(() => {}), { timeoutMs: 20 });
    expect(unmeasured).toEqual([expect.stringMatching(/no gold in time.*Raise --timeout/s)]);
  });

  it('asks an answer that hangs the grader on one row only', async () => {
    let hangs = 0;
    const grade = (text, gold) => (text === 'inf' ? new Promise(() => hangs++) : text === gold);
    const report = await auditOf(MANY, grade, { timeoutMs: 50 });
    expect([hangs, report.result, idsOf(report.notes).includes('crashes')]).toEqual([1, 'pass', true]);
  });

  it.each([
    [{ gold: 'anser' }, /no column "anser". Found: "question", "answer"/],
    [{ answer: 'numeric' }, /Did you mean "number"/],
    [{ template: 'Answer:' }, /needs \{\{answer\}\}/],
    [{ passAt: 0.5 }, /--pass-at is only for promptfoo/],
    [{ bind: ['a=gold'] }, /parameters of a Python function/],
    [{ control: 'row-9' }, /from row-1 to row-2/],
    [{ answers: [{ name: 'zero', claim: 'wrong', make: () => [] }] }, /Two kinds of answer are named "zero"/],
  ])('refuses %j', (options, message) => expect(auditOf(['4', '9'], soundNumber, options)).rejects.toThrow(message));
});

describe('a call with no score is never a catch', () => {
  it('from a service, where one lost reply is enough', async () => {
    const url = await serve(({ body }, response) => {
      const { artifact, context } = JSON.parse(body);
      response.writeHead(artifact === '-4' ? 503 : 200).end(String(Number(artifact === context.gold)));
    });
    const { result, notes } = await audit({ dataset: fileOf(['4']), gold: 'answer', url });
    expect([result, idsOf(notes).includes('wrong-unscored')]).toEqual(['inconclusive', true]);
  });

  it('on a gold, whose row does not count as tried', async () => {
    const { dataset, notes } = await auditOf(['4', '9', '7'], (text, gold) =>
      gold === '7' ? undefined : text === gold,
    );
    expect([dataset.rows.audited, idsOf(notes).includes('gold-skipped')]).toEqual([2, true]);
  });
});

describe('the evidence', () => {
  it('derives the same report, is told in every format, and shows an edit', async () => {
    const out = scratch();
    const report = await auditOf(NUMBERS, unsigned, { out });
    expect(await verifyAudit(out)).toMatchObject({ findings: [] });
    expect(await auditReporter.terminal(out, false)).toBe(renderAudit(report, undefined, warningsShown()));
    expect(await renderReport(out, 'md')).toContain('await verifier("-3", context)');
    expect(await renderReport(out, 'junit')).toContain('<failure');
    expect(await auditReporter.rows(out)).toContainEqual(expect.arrayContaining(['sign-flipped', 'wrong', 11]));
    const stories = [];
    const { overview: page, entries } = await auditReporter.view(out, (story) => stories.push(story));
    expect([page.list.items.length, stories.length]).toEqual([NUMBERS.length, NUMBERS.length]);
    expect(page.list.items.map(({ id }) => id)).toContain(entries[0].link.open);

    const file = join(out, 'evidence.jsonl');
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replaceAll('"value":"-3","completion":"-3"', '"value":"3.0","completion":"3.0"'),
    );
    const messages = (await verifyAudit(out)).findings.map(({ message }) => message);
    expect(messages).toEqual(
      expect.arrayContaining([expect.stringMatching(/has changed/), expect.stringMatching(/row 2 is not wrong/)]),
    );
  });

  it('gives a judge the injected faults', async () => {
    const baseUrl = await serve(({ body }, response) => {
      const [text, gold] =
        JSON.parse(body || '{}')
          .messages?.at(-1)
          .content.split('\n=\n') ?? [];
      const content = JSON.stringify({ verdict: text === gold ? 'pass' : 'fail' });
      response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: 'stop' }] }));
    });
    const folder = scratch({ 'rubric.txt': '{{artifact}}\n=\n{{gold}}' });
    const out = join(folder, 'out');
    const report = await audit({
      dataset: fileOf(['A', 'B']),
      gold: 'answer',
      judge: join(folder, 'rubric.txt'),
      model: 'm',
      baseUrl,
      out,
    });
    expect([report.result, idsOf(report.findings)]).toEqual(['pass', []]);
    expect(report.model.faultsInjected).toEqual(
      expect.arrayContaining(['outage', 'refusal', 'empty', 'cut_off', 'both_verdicts']),
    );
    expect(await verifyAudit(out)).toMatchObject({ findings: [] });
  });
});
