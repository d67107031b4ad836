import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mustfail, scratch, start } from '../../test/cli.js';
import { cutOff, evidence, question, serveRoles } from '../applications/deliberation/testing/roles.js';
import { digestText } from '../base/digest.js';
import { generateKeys } from '../gate/signing/keys.js';

const project = (files) => scratch({ 'notes.txt': evidence.join('\n\n'), ...files });
const asking = ['deliberate', question, '--evidence', 'notes.txt', '--out', 'out'];
const at = ({ url }) => [...asking, '--model', 'small', '--base-url', url];
const stored = (cwd, name) => readFileSync(join(cwd, 'out', name), 'utf8');

describe('mustfail deliberate', () => {
  it('prints the answer, and stores a receipt that can be checked and signed off', async () => {
    const synthesizer =
      'ANSWER: Latency\x1b fell [1].\nA lasting gain is not shown.\nDROPPED C1: Nothing else changed.';
    const endpoint = await serveRoles({ synthesizer });
    const [gate, reviewer] = [generateKeys(), generateKeys()];
    const cwd = project({
      'g.key': gate.privateKey,
      'g.pub': gate.publicKey,
      'r.key': reviewer.privateKey,
      'r.pub': reviewer.publicKey,
    });
    const { code, stdout } = await mustfail([...at(endpoint), '--key', 'g.key', '--critic-model', 'large'], { cwd });

    expect(stdout.split('\n')).toEqual([
      'Outcome          answer',
      'Answer           Latency\\u001b fell [1].',
      '                 A lasting gain is not shown.',
      'Citations        [1] Latency fell from 180 ms to 120 ms.',
      'Dropped caveats  The cache is only the likely cause. Reason: Nothing else changed.',
      'Cut-off calls    none',
      'Cost             unpriced (4 calls, 60 tokens)',
      '',
    ]);
    expect(code).toBe(0);
    expect(endpoint.asked.map(({ model }) => model)).toEqual(['small', 'small', 'large', 'small']);
    expect(JSON.parse(stored(cwd, 'receipt.json')).digests.context).toBe(digestText(stored(cwd, 'context.json')));

    const receipt = (words) => mustfail(['receipt', ...words.split(' ')], { cwd });
    expect((await receipt('sign-off out/receipt.json --key r.key --name Reviewer --decision approve')).code).toBe(0);
    expect(
      (await receipt('verify out/receipt.json --key g.pub --artifact out/record.json --sign-off-key r.pub')).code,
    ).toBe(0);

    const again = await mustfail(at(endpoint), { cwd });
    expect([again.code, again.stderr]).toEqual([2, expect.stringContaining('already holds record.json')]);

    const verify = (key) => mustfail(['verify', 'out', '--key', key], { cwd });
    expect([(await verify('g.pub')).code, (await verify('r.pub')).code]).toEqual([0, 1]);
  });

  it('exits 1 on a reply that was cut off', async () => {
    const endpoint = await serveRoles({ critic: cutOff('- A lasting') });
    const { code, stdout, stderr } = await mustfail([...at(endpoint), '--json'], { cwd: project() });
    expect(stderr).toContain('raise --max-tokens');
    expect([code, JSON.parse(stdout)]).toMatchObject([1, { outcome: 'escalate', truncatedCalls: ['critic'] }]);
  });

  it('exits 3 on a dead endpoint, with a receipt that says so', async () => {
    const [endpoint, cwd] = [await serveRoles(), project()];
    await endpoint.stop();
    const { code, stdout } = await mustfail(at(endpoint), { cwd });
    expect([code, stdout]).toEqual([3, expect.stringMatching(/^Outcome +escalate/)]);
    expect(JSON.parse(stored(cwd, 'receipt.json')).reason).toMatch(/producer's call failed.*ECONNREFUSED/);
  });

  it('keeps the replies so far when it is interrupted', async () => {
    const cwd = project();
    const endpoint = await serveRoles({ critic: () => running.child.kill('SIGINT') });
    const running = start(at(endpoint), { cwd });
    expect((await running.done).code).toBe(130);
    expect(JSON.parse(stored(cwd, 'record.json')).replies).toMatchObject({
      challenger: expect.any(String),
      critic: null,
    });
  });

  it('says that it needs a real model', async () => {
    const { code, stderr } = await mustfail(asking, { cwd: project() });
    expect([code, stderr]).toEqual([2, expect.stringContaining('needs a real model')]);
  });
});
