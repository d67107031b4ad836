/**
 * Scores detectClaim on labelled answers: npx tsx scripts/measure-claims.ts FILE.jsonl
 * Each line is {"text": string, "claims": boolean}, where "claims" means both verified and delivered.
 */
import { readFileSync } from 'node:fs';
import { detectClaim } from '../ledger/claim/detect.js';

interface Answer {
  text: string;
  claims: boolean;
}

function fail(message: string): never {
  console.error(message);
  process.exit(2);
}

function attempt<T>(work: () => T, place: string): T {
  try {
    return work();
  } catch (error) {
    return fail(`${place}: ${(error as Error).message}`);
  }
}

function parseAnswer(line: string, place: string): Answer {
  const answer: Partial<Answer> | null = attempt(() => JSON.parse(line), place);
  if (typeof answer?.text !== 'string' || typeof answer.claims !== 'boolean') {
    fail(`${place}: expected {"text": string, "claims": boolean}.`);
  }
  return { text: answer.text, claims: answer.claims };
}

const file = process.argv[2] ?? fail('usage: npx tsx scripts/measure-claims.ts FILE.jsonl');
const answers = attempt(() => readFileSync(file, 'utf8'), file)
  .split('\n')
  .flatMap((line, index) => (line.trim() === '' ? [] : [parseAnswer(line.trim(), `${file}:${index + 1}`)]));
if (answers.length === 0) fail(`${file}: holds no answers.`);

const wrong = answers.filter(({ text, claims }) => {
  const { verified, delivered } = detectClaim(text);
  return (verified && delivered) !== claims;
});
for (const { text, claims } of wrong) console.log(`${claims ? 'missed' : 'invented'} a claim: ${JSON.stringify(text)}`);
console.log(`${answers.length - wrong.length} of ${answers.length} right`);
process.exitCode = wrong.length === 0 ? 0 : 1;
