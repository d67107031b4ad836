import { generateKeyPairSync } from 'node:crypto';
import { crypto, dsse } from '@sigstore/core';
import { checkReceipt, createGate, generateKeys, signOffReceipt, signReceipt } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { digestText } from '../../base/digest.js';
import { refusalsOfDelivery } from '../refusals.js';
import { context, drafts, honest, pass, present, spec } from '../testing/refund.js';
import { openStatement, peekStatement, signEnvelope, signStatement } from './envelope.js';
import { makeSignOff } from './sign-off.js';

const [issuer, first, second, stranger] = Array.from({ length: 4 }, generateKeys);
const { publicKey, privateKey } = issuer;
const issue = async (draft) => (await pass({ verifier: honest, privateKey }, draft)).receipt;
const [receipt, other] = [await issue(drafts.good), await issue(drafts.both)];
const decide = (on, keys, decision = 'approve') => signOffReceipt(on, { name: 'Réviseur', decision }, keys.privateKey);
const holds = (signed) => checkReceipt(signed, { publicKey }).ok;

/** Copies of a value, each with one leaf changed, and the path of that leaf. */
function* edits(value, path = '') {
  if (typeof value === 'number') yield [path, value + 1];
  else if (typeof value === 'string') yield [path, value.replace(/^./, (char) => (char === 'a' ? 'b' : 'a'))];
  else {
    for (const [key, child] of Object.entries(value)) {
      for (const [at, edit] of edits(child, `${path}/${key}`)) {
        yield [at, Object.assign(structuredClone(value), { [key]: edit })];
      }
    }
  }
}

describe('a signed receipt', () => {
  test.each([
    ['as bytes', (pem) => Buffer.from(pem)],
    ['on one line', (pem) => pem.replaceAll('\n', '\\n')],
  ])('is made and checked with keys given %s', async (_, given) => {
    const signed = await createGate({ spec, verifier: honest, privateKey: given(privateKey) }).verify(
      drafts.good,
      context,
    );
    const gate = createGate({ spec, publicKey: given(publicKey) });
    expect(await gate.deliver(drafts.good, context, signed, () => {})).toEqual({ delivered: true });
  });

  test('holds whole, through JSON, and as a bare envelope', () => {
    expect(checkReceipt(JSON.parse(JSON.stringify(receipt)), { publicKey })).toEqual({
      ok: true,
      receipt,
      signOffs: [],
    });
    expect(checkReceipt(receipt.envelope, { publicKey }).receipt).toEqual(receipt);
  });

  test("verifies with Sigstore's DSSE, as does a sign-off", () => {
    const verifies = ({ payloadType, payload, signatures }, key) =>
      crypto.verify(
        dsse.preAuthEncoding(payloadType, Buffer.from(payload, 'base64')),
        crypto.createPublicKey(key),
        Buffer.from(signatures[0].sig, 'base64'),
      );
    expect(verifies(receipt.envelope, publicKey)).toBe(true);
    expect(verifies(receipt.envelope, stranger.publicKey)).toBe(false);
    expect(verifies(decide(receipt, first).signOffs[0], first.publicKey)).toBe(true);
    expect(JSON.parse(atob(receipt.envelope.payload))).toMatchObject({
      _type: 'https://in-toto.io/Statement/v1',
      subject: [{ name: 'artifact', digest: { sha256: digestText(drafts.good) } }],
    });
  });

  test('fails when any field changes, but for the key ids, which are hints', () => {
    const survivors = [...edits(decide(other, first))].filter(([, edit]) => holds(edit)).map(([path]) => path);
    expect(survivors).toEqual(['/envelope/signatures/0/keyid', '/signOffs/0/signatures/0/keyid']);
    expect(holds({ ...other, refusals: [] })).toBe(false);
    expect(holds({ ...receipt, reason: 'added' })).toBe(false);
    expect(holds({ ...receipt, envelope: other.envelope })).toBe(false);
  });

  test('fails when any signed byte changes', () => {
    const body = Buffer.from(receipt.envelope.payload, 'base64');
    const flipped = (at) => body.map((byte, index) => (index === at ? byte ^ 1 : byte)).toString('base64');
    const opens = (at) => openStatement({ ...receipt.envelope, payload: flipped(at) }, publicKey).ok;
    expect([...body.keys()].filter(opens)).toEqual([]);
  });

  test('is read in either base64 alphabet, but not with stray characters', () => {
    const { payload, signatures } = receipt.envelope;
    const urlSafe = (text) => Buffer.from(text, 'base64').toString('base64url');
    expect(
      holds({ ...receipt.envelope, payload: urlSafe(payload), signatures: [{ sig: urlSafe(signatures[0].sig) }] }),
    ).toBe(true);
    expect(holds({ ...receipt.envelope, payload: `!${payload}` })).toBe(false);
  });

  test('is no other statement by the same key', () => {
    const { envelope: _, ...predicate } = receipt;
    const envelope = signStatement({ subject: [], predicateType: 'urn:other', predicate }, privateKey);
    expect(checkReceipt(envelope, { publicKey })).toEqual({ ok: false, reason: 'What was signed is not a receipt.' });
  });

  test('names the artifact as its subject when it is signed again', () => {
    const { subject } = peekStatement(signReceipt(receipt, first.privateKey).envelope);
    expect(subject).toEqual([{ name: 'artifact', digest: { sha256: digestText(drafts.good) } }]);
  });

  test("holds beside another key's signature", () => {
    const { signatures } = signReceipt(receipt, stranger.privateKey).envelope;
    expect(holds({ ...receipt.envelope, signatures: [...signatures, ...receipt.envelope.signatures] })).toBe(true);
  });

  test.each([
    ['nothing', null, 'is not a valid receipt'],
    ['an envelope around no statement', { ...receipt.envelope, payload: btoa('{}') }, 'is not a valid receipt'],
    ['an edited receipt', { ...receipt, verdict: 'fail' }, 'differs from the one that was signed'],
    ["a stranger's receipt", signReceipt(receipt, stranger.privateKey), 'The signature does not hold'],
  ])('is not %s, and the check says why', (_, presented, reason) => {
    expect(checkReceipt(presented, { publicKey })).toEqual({ ok: false, reason: expect.stringContaining(reason) });
  });

  test('is told apart from one that was never signed', () => {
    expect(checkReceipt({ ...receipt, envelope: undefined }, { publicKey }).reason).toBe('The receipt is not signed.');
  });

  test('comes from a gate that keeps its other guards', async () => {
    const hollow = await pass({ verifier: () => true, guards: ['clause_control'], privateKey }, drafts.both);
    expect(hollow.receipt.guards).toEqual(expect.arrayContaining(['signature', 'clause_control']));
    expect(hollow).toMatchObject({ guards: ['clause_control'], sent: [] });
  });

  test('is demanded wherever there is a key or a policy, whichever guards are listed', () => {
    const delivery = { spec, guards: [], bytes: drafts.good, context, receipt: { ...receipt, envelope: undefined } };
    for (const trust of [{ publicKey }, { signOff: { keys: [first.publicKey] } }]) {
      expect(refusalsOfDelivery({ ...delivery, ...trust })).toMatchObject([{ guard: 'signature' }]);
    }
  });
});

describe('what a key signed', () => {
  const statement = JSON.parse(atob(receipt.envelope.payload));
  const [subject] = statement.subject;
  const opened = (change, type = receipt.envelope.payloadType) =>
    openStatement(signEnvelope(type, Buffer.from(JSON.stringify({ ...statement, ...change })), privateKey), publicKey);

  test.each([
    [{}, 'is not a valid envelope'],
    [{ ...receipt.envelope, payload: `${receipt.envelope.payload}A` }, 'not base64'],
  ])('cannot be read from a damaged envelope (%#)', (envelope, reason) => {
    expect(openStatement(envelope, publicKey)).toEqual({ ok: false, reason: expect.stringContaining(reason) });
  });

  test('is a statement only under the payload type of one', () => {
    expect([opened({}).ok, opened({}, 'application/json').ok]).toEqual([true, false]);
  });

  test.each([
    { _type: 'https://in-toto.io/Statement/v0.1' },
    { predicateType: 1 },
    { predicate: [] },
    { subject: 'artifact' },
    { subject: [subject, null] },
    { subject: [{ ...subject, name: 1 }] },
    { subject: [{ ...subject, digest: null }] },
    { subject: [{ ...subject, digest: { md5: '0' } }] },
  ])('is no statement if a part has the wrong shape (%#)', (change) => {
    expect(opened(change)).toEqual({ ok: false, reason: 'What was signed is not an in-toto statement.' });
  });
});

describe('a sign-off', () => {
  const statement = peekStatement(decide(receipt, first).signOffs[0]);

  test.each([
    [{ predicateType: 'urn:other' }, 'What was signed is not a sign-off'],
    [{ predicate: { ...statement.predicate, format: 2 } }, 'Upgrade mustfail'],
    [{ predicate: { ...statement.predicate, publicKey: undefined } }, 'It is damaged: it holds no public key'],
  ])('that is signed but unreadable says why (%#)', (change, reason) => {
    const signOffs = [signStatement({ ...statement, ...change }, first.privateKey)];
    expect(checkReceipt({ ...receipt, signOffs }, { publicKey }).reason).toMatch(
      new RegExp(`^Sign-off 1: .*${reason}`),
    );
  });

  test.each([undefined, ' '])('needs a name, not %j', (name) => {
    expect(() => signOffReceipt(receipt, { name, decision: 'approve' }, first.privateKey)).toThrow('needs the name');
  });
});

describe('a gate that holds only the public key', () => {
  const gate = createGate({ spec, publicKey });
  const forged = { ...other, verdict: 'pass', refusals: [] };

  test('delivers on a genuine receipt, and cannot verify', async () => {
    expect((await present(gate, drafts.good, receipt)).sent).toEqual([drafts.good]);
    await expect(createGate({ spec, publicKey }).verify(drafts.good)).rejects.toThrow('can only deliver');
  });

  test.each([
    ['edited', forged],
    ['unsigned', { ...forged, envelope: undefined }],
    ['signed by another key', signReceipt(forged, stranger.privateKey)],
  ])('refuses a receipt that is %s, which a gate with no key takes', async (_, presented) => {
    expect(await present(gate, drafts.both, presented)).toMatchObject({
      guards: ['signature', 'cross_check'],
      sent: [],
    });
    expect(
      (await present(createGate({ spec, verifier: honest, guards: ['hash'] }), drafts.both, presented)).sent,
    ).toHaveLength(1);
  });

  test('takes no private key and no other kind of key', () => {
    const curve = generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey.export({ type: 'spki', format: 'pem' });
    expect(() => createGate({ spec, publicKey: privateKey })).toThrow('is a private key');
    expect(() => createGate({ spec, publicKey: curve })).toThrow('not an Ed25519 public key');
    expect(() => createGate({ spec, privateKey, publicKey: first.publicKey })).toThrow('not the other half');
  });
});

test('a gate takes both halves of one pair, with space around them', async () => {
  const keys = { privateKey: `  ${privateKey}`, publicKey: `  ${publicKey}\n` };
  expect((await pass({ verifier: honest, guards: [], ...keys })).sent).toEqual([drafts.good]);
});

describe('a sign-off policy', () => {
  const keys = [first.publicKey, second.publicKey, publicKey];
  const byIssuer = makeSignOff(receipt.envelope, { name: 'The gate', decision: 'approve' }, privateKey);

  test.each([
    ['none', receipt, 1, 'needs 1 approval'],
    ['one', decide(receipt, first), 1, undefined],
    ['a stranger', decide(receipt, stranger), 1, 'has 0'],
    ['one key twice', decide(decide(receipt, first), first), 2, 'has 1'],
    ['two keys', decide(decide(receipt, first), second), 2, undefined],
    ['an approval and a rejection', decide(decide(receipt, first), second, 'reject'), 1, 'rejected'],
    ["a stranger's rejection", decide(decide(receipt, first), stranger, 'reject'), 1, undefined],
    ['the issuer', { ...receipt, signOffs: [byIssuer] }, 1, 'The key that issued it does not count'],
    ['one moved from another receipt', { ...receipt, signOffs: decide(other, first).signOffs }, 1, 'another receipt'],
  ])('decides on %s', async (_, presented, approvals, reason) => {
    const { outcome } = await present(
      createGate({ spec, publicKey, signOff: { keys, approvals } }),
      drafts.good,
      presented,
    );
    expect(outcome).toMatchObject(
      reason ? { guard: 'signature', reason: expect.stringContaining(reason) } : { delivered: true },
    );
  });

  test('may ask for every one of its keys', () => {
    const signOff = { keys: [first.publicKey, second.publicKey], approvals: 2 };
    expect(checkReceipt(decide(decide(receipt, first), second), { publicKey, signOff }).ok).toBe(true);
  });

  test("speaks of the issuer's key only if that signed off", () => {
    const reasonFor = (signed) => checkReceipt(signed, { publicKey, signOff: { keys, approvals: 2 } }).reason;
    expect(reasonFor(decide(receipt, first))).toMatch(/has 1\.$/);
    expect(reasonFor(decide({ ...receipt, signOffs: [byIssuer] }, first))).toMatch('does not count');
  });

  test('says which of its keys cannot be read', () => {
    expect(() => createGate({ spec, publicKey, signOff: { keys: [first.publicKey, 'x'] } })).toThrow('Sign-off key 2');
  });

  test('overrules no other guard', async () => {
    const gate = createGate({ spec, publicKey, signOff: { keys } });
    expect((await present(gate, drafts.both, decide(other, first))).guards).toEqual(['predicate']);
  });

  test.each([{ keys: [] }, { keys, approvals: 0 }, { keys, approvals: 4 }, { keys, aprovals: 2 }])(
    'is refused if hollow, impossible or misspelt (%#)',
    (signOff) => expect(() => createGate({ spec, publicKey, signOff })).toThrow(/sign-off/),
  );

  test.each([[{ keys: [] }], [{}], [null]])('of %j is refused for want of keys, with no gate too', (signOff) => {
    expect(() => checkReceipt(receipt, { publicKey, signOff })).toThrow('A sign-off policy needs keys');
  });

  test('nobody can sign off an unsigned or edited receipt, nor the issuer its own', () => {
    expect(() => decide({ ...receipt, envelope: undefined }, first)).toThrow('not signed');
    expect(() => decide({ ...other, verdict: 'pass' }, first)).toThrow('differs');
    const hollow = { ...receipt, envelope: { ...receipt.envelope, payload: btoa('{}') } };
    expect(() => decide(hollow, first)).toThrow('differs');
    expect(() => decide(receipt, issuer)).toThrow('issued the receipt');
  });
});

test('a misspelt sign-off policy is an error, never a check left out', () => {
  const signoff = { keys: [first.publicKey] };
  expect(() => checkReceipt(receipt, { publicKey, signoff })).toThrow('Did you mean "signOff"?');
});
