// Real graders at pinned versions. `scripts/graders/install.sh FOLDER` installs them, and MUSTFAIL_GRADERS names that folder.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root, scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { fileOf, idsOf, LETTERS, NUMBERS } from './testing/rows.js';

const python = join(process.env.MUSTFAIL_GRADERS ?? 'MUSTFAIL_GRADERS is not set', 'current/bin/python');
const graders = join(root, 'scripts/graders');
Object.assign(process.env, { HF_HUB_OFFLINE: '1', HF_HUB_DISABLE_TELEMETRY: '1', DO_NOT_TRACK: '1' });

async function expectFindings(grader, dataset, ids) {
  const report = await audit({ dataset, gold: 'answer', verifier: `${graders}/published.py#${grader}`, python });
  expect([report.result, idsOf(report.findings)]).toEqual([
    ids.length > 0 ? 'fail' : 'pass',
    expect.arrayContaining(ids),
  ]);
}

it.each([
  ['inspect_match_numeric', NUMBERS, []],
  ['inspect_choice', LETTERS, []],
  ['math_verify', ['18', '-10', '6250'], []],
  ['verl_gsm8k', NUMBERS, []],
  ['inspect_exact', NUMBERS, ['wrong-answer:wrong-respelt']],
  ['lm_eval_mgsm', NUMBERS, ['wrong-answer:sign-flipped', 'wrong-answer:point-moved']],
  ['lm_eval_mmlu_pro', LETTERS, ['non-answer:letter-word']],
])('%s', (grader, golds, ids) => expectFindings(grader, fileOf(golds), ids));

it("reasoning-gym's puzzle24 and game_of_life_halting", async () => {
  const folder = scratch();
  const expected = { puzzle24: 'constant-answer', game_of_life_halting: 'pays-everything' };
  execFileSync(python, [join(graders, 'gym_rows.py'), folder, '12', ...Object.keys(expected)], { stdio: 'ignore' });
  for (const [name, id] of Object.entries(expected))
    await expectFindings('reasoning_gym', join(folder, `${name}.jsonl`), [id]);
});
