import { describe, expect, it } from 'vitest';
import { example, violations } from './example.js';
import { readCaveats } from './replies.js';
import { deliberationSpec } from './spec.js';

const broken = ({ artifact, context }) =>
  deliberationSpec()
    .violations(artifact, context)
    .map(({ clause }) => clause);

describe('the spec of a deliberation', () => {
  it.each(Object.entries(violations))('has bad records that break %s alone', (clause, examples) => {
    expect(examples.map(broken)).toEqual(examples.map(() => [clause]));
  });

  it('believes the recorder, not the record', () => {
    expect(broken(example({}, { critic: { reply: '- Another review.' } }))).toEqual(['roles-called']);
    const { artifact, context } = example({ synthesizer: 'ANSWER: It left late [1].' });
    const dropped = [{ caveat: artifact.caveats[0], reason: 'Invented afterwards.' }];
    expect(broken({ artifact: { ...artifact, dropped }, context })).toEqual(['replies-readable']);
    expect(broken({ artifact: { ...artifact, caveats: [] }, context })).toEqual(['replies-readable', 'caveats-kept']);
  });

  it('tells a draft that quotes a passage from one that leaked', () => {
    const producer = 'The ferry left at 09:20.';
    const quoting = example({ producer });
    expect(broken(quoting)).toEqual([]);
    const request = `${quoting.context.calls[1].request}\n${producer}`;
    expect(broken(example({ producer }, { challenger: { request } }))).toEqual(['roles-apart']);
  });

  it.each([
    ['It left late. [1] It was due at nine. [2]', []],
    ['No. Dr. Ito saw it leave 20.5 minutes late, e.g. at 09:20 [1, 2].', []],
    ['**Final answer:**\n1. It left late [1-2]\n2. It sailed [1]', []],
    ['It left late. [1] It sank.', ['claims-cited']],
    ['It sank. It left late [1].', ['claims-cited']],
    ['它沉了。它晚点了[1]。', ['claims-cited']],
    ['Dropped 1 anchor.\nIt left late [1].', ['claims-cited']],
    ['It left late [0].', ['claims-cited']],
    ['It left late [1-3].', ['claims-cited']],
    ['ANSWER: Yes.', ['claims-cited']],
    ['ANSWER:', ['replies-readable']],
    ['ANSWER: It left late [1].\nABSTAIN: Who knows.', ['replies-readable']],
  ])('reads the claims of %j', (synthesizer, clauses) => {
    expect(broken(example({ critic: 'None.', synthesizer }))).toEqual(clauses);
  });

  it.each([
    ['Caveats:\n- C1: Its arrival is not shown', true],
    ['But its ARRIVAL is not shown [2].', true],
    ['Dropped caveat 1 - only the departure was asked about.', true],
    ['It is false that its arrival is not shown [1].', false],
    ['Its arrival is shown [1].', false],
    ['We do not know when it arrived [1].', false],
    ['DROPPED C1:', false],
    ['DROPPED C2: another one [1].', false],
  ])('counts the caveat in %j as kept: %s', (rest, kept) => {
    expect(broken(example({ synthesizer: `ANSWER: It left late [1].\n${rest}` }))).toEqual(
      kept ? [] : ['caveats-kept'],
    );
  });

  it.each([
    ['p < 0.05 is not met', 'p<0.05 is not met', 'p > 0.05 is not met'],
    ['The low was −5', 'The low was -5', 'The low was 5'],
    ['Only days 1-3 count', 'Only days 1–3 count', 'Only days 1-4 count'],
  ])('reads the signs in the caveat %j', (critic, kept, changed) => {
    const answering = (caveat) => broken(example({ critic, synthesizer: `ANSWER: It left late [1].\n${caveat} [1]` }));
    expect([kept, changed].map(answering)).toEqual([[], ['caveats-kept']]);
  });

  it.each(['<think>\n', ''])('reads past thoughts that open with %j, and takes them for no reply', (opening) => {
    const thoughts = `${opening}Its arrival is not shown.\nABSTAIN: perhaps?\n</think>\n`;
    const critic = `${thoughts}One witness saw it.`;
    const answer = 'ANSWER: It left late [1].';
    expect(broken(example({ critic, synthesizer: `${thoughts}${answer} One witness saw it.` }))).toEqual([]);
    expect(broken(example({ synthesizer: thoughts + answer }))).toEqual(['caveats-kept']);
    expect(broken(example({ critic: thoughts, synthesizer: answer }))).toEqual(['replies-readable']);
  });

  it.each([
    ['It is not true that the sample is small [1].', ['caveats-kept']],
    ['The sample is small. That is false [1].', ['caveats-kept']],
    ['Note that the sample is small [1].', []],
    ['It is not late, though the sample is small [1].', []],
  ])('tells a caveat that is kept from one that is denied: %s', (rest, clauses) => {
    const synthesizer = `ANSWER: It left late [1].\n${rest}`;
    expect(broken(example({ critic: 'The sample is small.', synthesizer }))).toEqual(clauses);
  });

  it('loses no caveat to its format', () => {
    const critique = 'Here are two caveats:\n\n1. **Small** sample\n* No control\nNone of it was repeated.\nNONE';
    expect(readCaveats(critique)).toEqual(['Small sample', 'No control', 'None of it was repeated.']);
  });
});
