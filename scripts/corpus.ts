// Audits the corpus on several seeds, and says which kinds of control or answer no member needs.
// Usage: npm run corpus -- [--seeds N] [--list] [FOLDER...]
import { parseArgs } from 'node:util';
import { groupBy } from '../harness/base/maps.js';
import { folders } from '../test/corpus/members.js';
import { listOf, type Outcome, outcomesOf, problemsOf } from '../test/corpus/outcomes.js';
import { RULES, rulesCatching, unneeded } from '../test/corpus/rules.js';

const { values, positionals } = parseArgs({
  options: { seeds: { type: 'string', default: '1' }, list: { type: 'boolean' } },
  allowPositionals: true,
});
const seeds = Number(values.seeds);
if (!Number.isInteger(seeds) || seeds < 1) throw new Error('--seeds takes a whole number from 1.');

const results: Outcome['result'][] = [];
const onFirstSeed: Outcome[] = [];
function complain(problem: string): void {
  console.log(problem);
  process.exitCode = 1;
}

for (let seed = 1; seed <= seeds; seed++) {
  for (const folder of positionals.length > 0 ? positionals : folders()) {
    const outcomes = await outcomesOf(folder, seed);
    if (seed === 1) onFirstSeed.push(...outcomes);
    results.push(...outcomes.map(({ result }) => result));
    for (const problem of outcomes.flatMap(problemsOf)) complain(`Seed ${seed}: ${problem}`);
    if (!values.list) continue;
    console.log(`${folder}, seed ${seed}`);
    for (const outcome of outcomes) {
      const rules = rulesCatching(outcome);
      console.log(`${listOf([outcome])}${rules.length > 0 ? `  caught by ${rules.join(', ')}\n` : ''}`.trimEnd());
    }
  }
  console.error(`Seed ${seed} of ${seeds} is done.`);
}
if (positionals.length === 0) {
  const left = unneeded(onFirstSeed);
  for (const rule of left) complain(`No member is caught by the ${rule} alone. Write one, or delete the rule.`);
  console.log(`${RULES.length - left.length} of ${RULES.length} kinds have a member that only they catch.`);
}
const counts = [...groupBy(results, (result) => result)].map(([result, { length }]) => `${length} ${result}`);
console.log(`${results.length} audits: ${counts.join(', ')}.`);
