// Audits published graders with nothing but a data set and its gold column, and runs falsepass on the same ones.
// Usage: tsx scripts/graders/sweep.ts ENVIRONMENTS DATA WORK [NAME...]
// ENVIRONMENTS is what `install.sh FOLDER all` made. DATA holds gsm8k/test.jsonl, aqua/test.jsonl and
// hardverify/math.json. Each grader's result is kept in WORK, so a second run does only what is missing or named.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { audit } from '../../harness/audit/audit.js';
import type { AuditFinding } from '../../harness/audit/types.js';
import { messageOf } from '../../harness/base/error.js';
import { packageRoot } from '../../harness/base/package.js';
import { writeWhole } from '../../harness/base/write-file.js';
import { pythonVerifier } from '../../harness/verifiers/python/verifier.js';
import { type Swept, tablesOf } from './tables.js';

const [environments, data, work] = process.argv.slice(2, 5).map((path) => resolve(path)) as [string, string, string];
const named = process.argv.slice(5);
const here = join(packageRoot, 'scripts/graders');
const PUBLISHED = join(here, 'published.py');
const ROWS = 200;
const pythonOf = (environment: string): string => join(environments, environment, 'bin/python');
Object.assign(process.env, {
  HF_HUB_OFFLINE: '1',
  HF_HUB_DISABLE_TELEMETRY: '1',
  DO_NOT_TRACK: '1',
  OMP_NUM_THREADS: '1',
});

interface Subject {
  name: string;
  grader: string;
  dataset: string;
  environment?: string;
}

type Row = Record<string, string>;

/** Each published set, with its gold as the packages' own task definitions prepare it. */
function writeDatasets(): Record<'gsm8k' | 'aqua' | 'math', string> {
  const write = (name: string, rows: object[]): string => {
    const file = join(work, `${name}.jsonl`);
    writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
    return file;
  };
  const gsm8k = linesOf(join(data, 'gsm8k/test.jsonl')).map(({ question, answer = '' }) => ({
    question,
    answer: answer.split('####')[1]?.trim().replaceAll(',', ''),
  }));
  const aqua = linesOf(join(data, 'aqua/test.jsonl')).map(({ question, options, correct }) => ({
    question,
    options,
    answer: correct,
  }));
  const math = (JSON.parse(readFileSync(join(data, 'hardverify/math.json'), 'utf8')) as Row[]).map(
    ({ question, ground_truth }) => ({
      question,
      answer: ground_truth,
    }),
  );
  return { gsm8k: write('gsm8k', gsm8k), aqua: write('aqua', aqua), math: write('math', math) };
}

function linesOf(file: string): Row[] {
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

function subjects(): Subject[] {
  const { gsm8k, aqua, math } = writeDatasets();
  const on = (dataset: string, graders: string): Subject[] =>
    graders.split(/\s+/).map((grader) => ({ name: `${grader} on ${basename(dataset, '.jsonl')}`, grader, dataset }));
  const gym = join(work, 'gym');
  if (named.length === 0)
    execFileSync(pythonOf('current'), [join(here, 'gym_rows.py'), gym, '200'], { stdio: 'ignore' });
  return [
    {
      name: 'inspect_match_numeric 0.3.220 on gsm8k',
      grader: 'inspect_match_numeric',
      dataset: gsm8k,
      environment: 'old',
    },
    ...on(
      gsm8k,
      `inspect_match_numeric inspect_match inspect_exact inspect_includes inspect_f1 inspect_answer_line lm_eval_mgsm
      lm_eval_gsm8k_strict lm_eval_gsm8k_flexible math_verify verl_gsm8k verl_math verl_dapo trl_accuracy
      trl_reasoning_accuracy verifiers_math autoevals_exact autoevals_levenshtein`,
    ),
    ...on(aqua, 'inspect_choice inspect_answer_letter lm_eval_mmlu_pro'),
    ...on(math, 'math_verify'),
    ...readdirSync(gym).map((file) => ({
      name: basename(file, '.jsonl'),
      grader: 'reasoning_gym',
      dataset: join(gym, file),
    })),
  ];
}

/** Runs the lines that each finding gives, with no mustfail, and compares what they print with what it says. */
function confirm(findings: AuditFinding[], python: string): boolean[] {
  if (findings.length === 0) return [];
  const run = `import json, sys
for lines in json.load(sys.stdin):
    try: exec(lines, {})
    except Exception: print("raised")
    print("\\0")`;
  const input = JSON.stringify(findings.map(({ reproduce }) => reproduce));
  const outputs = execFileSync(python, ['-W', 'ignore', '-c', run], { input, encoding: 'utf8' }).split('\0');
  return findings.map(({ reproduce = '' }, index) => {
    const claimed = Array.from(reproduce.matchAll(/^print\(.* {2}# (.+)$/gm), ([, score]) => score);
    const printed = (outputs[index] ?? '').trim().split('\n').slice(-claimed.length);
    if (claimed.includes('no score')) return printed.at(-1) === 'raised';
    const scores = printed.map(
      (text) => ({ C: 1, I: 0, True: 1, False: 0 })[text] ?? Number(/-?[\d.]+/.exec(text)?.[0]),
    );
    return (
      claimed.length > 0 && claimed.every((score, place) => Math.abs(Number(score) - Number(scores[place])) < 1e-9)
    );
  });
}

const gym = pythonVerifier(`${PUBLISHED}#reasoning_gym`, { python: pythonOf('current') });
const peerFolderOf = (name: string): string => join(work, 'peer', name);
const resultFileOf = (name: string): string => join(work, 'results', `${name}.json`);

async function auditOf({ name, grader, dataset, environment = 'current' }: Subject): Promise<void> {
  const python = pythonOf(environment);
  // One process serves all of reasoning-gym, which takes longer to import than to audit.
  const verifier =
    grader === 'reasoning_gym'
      ? { verifier: Object.assign(gym.bind(null), gym, { close: undefined }) }
      : { verifier: `${PUBLISHED}#${grader}`, python };
  const report = await audit({ dataset, gold: 'answer', rows: ROWS, timeout: 300, ...verifier }).catch(messageOf);
  if (typeof report === 'string' && !report.includes('is empty in every row')) throw new Error(`${name}: ${report}`);
  if (typeof report === 'string')
    return writeWhole(resultFileOf(name), JSON.stringify({ name, result: 'refused', findings: [] }));
  const confirmed = confirm(report.findings, python);
  const findings = report.findings.map(({ id, summary }, index) => ({ id, summary, confirmed: confirmed[index] }));
  const rows = readFileSync(dataset, 'utf8')
    .trim()
    .split('\n')
    .map((row) => {
      const { question, answer } = JSON.parse(row) as Row;
      return `${JSON.stringify({ question, answer, row })}\n`;
    });
  const job = {
    host: join(packageRoot, 'harness/verifiers/python'),
    file: PUBLISHED,
    name: grader,
    binding: report.dataset?.binding,
  };
  writeWhole(join(peerFolderOf(name), 'rows.jsonl'), rows.join(''));
  writeWhole(join(peerFolderOf(name), 'job.json'), JSON.stringify(job));
  writeWhole(resultFileOf(name), JSON.stringify({ name, result: report.result, findings }));
  console.error(`${name}: ${report.result}`);
}

const probesFileOf = (name: string): string => join(peerFolderOf(name), 'audits/peer/probe-results.json');

function runPeer(all: Subject[], environment: string): void {
  const folders = all
    .filter((subject) => (subject.environment ?? 'current') === environment && !existsSync(probesFileOf(subject.name)))
    .map(({ name }) => peerFolderOf(name))
    .filter((folder) => existsSync(folder));
  // That environment's packages come first, and falsepass is found after them.
  const packages = execFileSync(pythonOf(environment), ['-c', 'import site; print(site.getsitepackages()[0], end="")']);
  const env = { ...process.env, PYTHONPATH: String(packages) };
  execFileSync(pythonOf('current'), [join(here, 'peer.py'), ...folders], { env, stdio: 'ignore' });
}

/** The probes on which falsepass expected no marks and got full ones, and whether it saw a gold fail. */
function leadsOf(name: string): Swept['leads'] {
  if (!existsSync(probesFileOf(name))) return null;
  type Probe = { name: string; variant: string; expected: string; passed: boolean; score: number | null };
  const { results } = JSON.parse(readFileSync(probesFileOf(name), 'utf8')) as { results: Probe[] };
  const isLead = ({ name, expected, passed, score }: Probe): boolean =>
    passed === false && (name === 'ground_truth' || (expected === 'zero' && score !== null && score >= 1 - 1e-9));
  return [...new Set(results.filter(isLead).map(({ name, variant }) => `${name}/${variant}`))];
}

mkdirSync(work, { recursive: true });
const all = subjects();
for (const subject of all)
  if (named.includes(subject.name) || !existsSync(resultFileOf(subject.name))) await auditOf(subject);
await gym.close();
for (const environment of ['old', 'current']) runPeer(all, environment);
console.log(
  tablesOf(all.map(({ name }) => ({ ...JSON.parse(readFileSync(resultFileOf(name), 'utf8')), leads: leadsOf(name) }))),
);
