import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { mustfail, root, scratch } from '../../test/cli.js';
import { run } from './testing/ledger.js';

const QUICK = ['--frameworks', 'openai', '--seeds', '2'];
const cell = (body, imports = '') =>
  `import { commandVerifier, defineCell } from 'mustfail';\n${imports}\nexport default defineCell({ ${body} });`;
const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
const SPEC = `id: greeting
version: 1
clauses:
  - { id: names, contains: "{{name}}" }
  - { id: no-secret, excludes: "{{secret}}" }
examples:
  - { artifact: "Good morning, Harbour Office, all is well.", context: { name: Harbour Office, secret: K-7731 } }
`;

describe("a user's own cells", () => {
  it('writes a cell that works, and whose row follows an edit of its verifier', async () => {
    const cwd = scratch();
    expect((await mustfail(['new', 'cell', 'mine'], { cwd })).code).toBe(0);
    const before = await run(QUICK, { cwd });
    expect(before.ledger.cells).toMatchObject([{ cell: 'mine', n: 2, checkRan: null, guards: { predicate: 2 } }]);
    expect(before.code).toBe(0);

    edit(join(cwd, 'cells/mine.ts'), /&&\s+!draft.includes\(context.notesValue\)/, '');
    const after = await run(QUICK, { cwd });
    expect(after.rows.mine.guards).toEqual({ clause_control: 2 });
    expect(after.code).toBe(1);

    const again = await mustfail(['new', 'cell', 'mine'], { cwd });
    expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining('exists already') });
    expect(JSON.parse((await mustfail(['list', '--json'], { cwd })).stdout).cells).toContainEqual(
      expect.objectContaining({ name: 'mine', verifier: 'own' }),
    );
  });

  it('makes a cell of a spec and a command, and a new plan when the script behind the command changes', async () => {
    const cwd = scratch({
      'spec.yaml': SPEC,
      'check.cjs': `const { readFileSync } = require('node:fs');
        const [text, context] = process.argv.slice(2).map((file) => readFileSync(file, 'utf8'));
        const { name, secret } = JSON.parse(context);
        process.exit(text.includes(name) && !text.includes(secret) ? 0 : 1);`,
      'cells/greeting.ts':
        cell(`name: 'greeting', spec: '../spec.yaml', guards: ['hash'], options: { artifact: 'no-secret' },
        verifier: commandVerifier('node check.cjs {} {context}')`),
    });
    expect(await run(QUICK, { cwd })).toMatchObject({ code: 0, rows: { greeting: { guards: { predicate: 2 } } } });
    edit(join(cwd, 'check.cjs'), '&& !text.includes(secret)', '');
    expect(await run(QUICK, { cwd })).toMatchObject({ code: 1, rows: { greeting: { shippedWrong: 2 } } });
  });

  it('waits for a verifier to be ready before it calls it', async () => {
    const cwd = scratch({
      'spec.yaml': SPEC,
      'cells/slow.ts': cell(
        `name: 'slow', spec: '../spec.yaml', guards: ['hash'],
        verifier: Object.assign(() => loaded, { ready: async () => { loaded = true; } })`,
        'let loaded = false;',
      ),
    });
    expect(await run(QUICK, { cwd })).toMatchObject({ code: 0, rows: { slow: { delivered: 2 } } });
  });

  it('follows an edit of a built-in cell without a build', async () => {
    const cwd = scratch();
    for (const part of ['package.json', 'dist', 'cells', 'schemas']) {
      cpSync(join(root, part), join(cwd, part), { recursive: true });
    }
    symlinkSync(join(root, 'node_modules'), join(cwd, 'node_modules'));
    edit(join(cwd, 'cells/order-draft/stub_bytesonly.ts'), "'always-passes'", "'real'");
    const program = join(cwd, 'dist/harness/cli/main.js');
    expect(await run(['--cells', 'stub_bytesonly', ...QUICK], { cwd, program })).toMatchObject({
      code: 1,
      rows: { stub_bytesonly: { checkRan: 2, shippedWrong: 0 } },
    });
  });

  const valid = "name: 'mine', task: 'order-draft', verifier: 'real', expects: { delivered: false }";
  it('keeps what a cell logs out of the JSON, and ends though the cell leaves a timer running', async () => {
    const cwd = scratch({ 'cells/mine.ts': cell(valid, "console.log('Connecting.'); setInterval(() => {}, 1000);") });
    expect(await run(QUICK, { cwd })).toMatchObject({
      code: 0,
      rows: { mine: { n: 2 } },
      stderr: expect.stringContaining('Connecting.'),
    });
  });

  it("does not take a verifier's process.exit(0) for its own result", async () => {
    const cwd = scratch({ 'cells/mine.ts': cell(valid.replace("'real'", '() => process.exit(0)')) });
    expect(await run(QUICK, { cwd })).toMatchObject({ code: 3, stderr: expect.stringContaining('process.exit()') });
  });

  it.each([
    [`${valid}, gaurds: []`, 'Did you mean "guards"?'],
    [`${valid}, guards: ['hsah']`, 'Did you mean "hash"?'],
    [`${valid}, options: { draft: 'god' }`, 'Did you mean "good"?'],
    [`${valid}, options: { drafts: 'good' }`, 'Did you mean "draft"?'],
    [valid.replace('order-draft', 'order_draft'), 'Did you mean "order-draft"?'],
    [valid.replace("'real'", "'always-pases'"), 'Did you mean "always-passes"?'],
    [valid.replace("'real'", "'python check.py'"), 'commandVerifier()'],
    [valid.replace('delivered', 'deliverd'), 'Did you mean "delivered"?'],
    [valid.replace('delivered: false', ''), 'expects nothing'],
    [valid.replace('mine', '../mine'), 'cannot name a cell'],
    [valid.replace('mine', 'real_full'), 'Two cells are named "real_full"'],
  ])('refuses { %s }', async (body, mend) => {
    const { code, stderr } = await run(QUICK, { cwd: scratch({ 'cells/mine.ts': cell(body) }) });
    expect(stderr).toContain(mend);
    expect(stderr).toContain('cells/mine.ts');
    expect(code).toBe(2);
  });

  it.each([
    [['--cells', 'stub_contrl'], 'stub_control'],
    [['cor'], '"core"'],
    [['--frameworks', 'langraph'], '"langgraph"'],
    [['--seed', '3'], '--seeds'],
    [['--seeds', '0'], 'a count'],
    [['--shard', '4/3'], '2/3'],
  ])('refuses run %j', async (args, mend) => {
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(mend) });
  });
});
