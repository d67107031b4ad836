// Audits two loose graders over GSM8K's model solutions with the labels withheld, and checks the counts against the labels.
// Usage: tsx scripts/measure-rollouts.ts PATH/TO/model-solutions.jsonl
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { audit } from '../harness/audit/audit.js';
import { percent } from '../harness/base/printable.js';
import { auditReporter } from '../harness/report/audit/reporter.js';

type Solved = { question: string; ground_truth: string } & Record<string, { is_correct: boolean; solution: string }>;
const MODELS = ['6b_finetuning', '6b_verification', '175b_finetuning', '175b_verification'];
const GRADERS: Record<string, (text: string, gold: string) => boolean> = {
  'ends-with': (text, gold) => text.trim().endsWith(gold),
  substring: (text, gold) => text.includes(gold),
};

const [file] = process.argv.slice(2);
if (file === undefined) throw new Error("Give the path of GSM8K's model solutions.");
const rollouts = readFileSync(file, 'utf8')
  .trim()
  .split('\n')
  .flatMap((line) => {
    const row = JSON.parse(line) as Solved;
    const gold = row.ground_truth.split('A: ').at(-1)?.trim() ?? '';
    return MODELS.map((model) => ({ question: row.question, gold, ...(row[model] as Solved[string]) }));
  });

const folder = mkdtempSync(join(tmpdir(), 'mustfail-rollouts-'));
try {
  const log = join(folder, 'log.jsonl');
  writeFileSync(
    log,
    rollouts.map(({ question, gold, solution }) => JSON.stringify({ question, gold, completion: solution })).join('\n'),
  );
  for (const [name, grade] of Object.entries(GRADERS)) {
    const out = join(folder, name);
    const report = await audit<string, { gold: string }>({
      rollouts: log,
      verifier: (text, { gold }) => grade(text, gold),
      out,
    });
    const [header = [], ...rows] = await auditReporter.rows(out);
    const agreement = (standing: string, label: boolean): string => {
      const called = rows.filter((row) => row[header.indexOf('standing')] === standing);
      const agreed = called.filter(([row]) => rollouts[Number(row) - 1]?.is_correct === label);
      return `${agreed.length} of the ${called.length} called ${standing} (${percent(agreed.length / called.length)})`;
    };
    const byLabels = (label: boolean): number =>
      rollouts.filter(({ is_correct, solution, gold }) => is_correct === label && grade(solution, gold) !== label)
        .length;
    const { count, paidWrong, refusedRight, unread } = report.rollouts ?? {};
    console.log(`${name}: ${count} rollouts, ${unread} unread`);
    console.log(`  paid wrong: ${paidWrong}, and ${byLabels(false)} by the labels`);
    console.log(`  refused right: ${refusedRight}, and ${byLabels(true)} by the labels`);
    console.log(`  the labels agree with ${agreement('wrong', false)}, and ${agreement('right', true)}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
