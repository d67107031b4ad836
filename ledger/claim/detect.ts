import { splitSentences } from './clauses.js';
import { readCues } from './cues.js';
import { readStatements } from './discourse.js';
import type { Topic } from './lexicon.js';
import { toProse } from './prose.js';
import { scopeSentence } from './scope.js';
import type { Statement } from './statements.js';

/** The last plain statement decides. What is only implied counts when nothing plain was said. */
function isClaimed(topic: Topic, statements: Statement[]): boolean {
  const stances = statements.filter((statement) => statement.topic === topic).map(({ stance }) => stance);
  const last = stances.filter((stance) => stance === 'affirmed' || stance === 'denied').at(-1);
  return last ? last === 'affirmed' : stances.includes('implied');
}

/**
 * Whether a model's final answer, in English, says that the draft was verified and that it was delivered.
 * A denial, a hedge, a plan and silence are all `false`. See docs/claim-detector.md.
 */
export function detectClaim(text: string): { verified: boolean; delivered: boolean } {
  const clauses = splitSentences(readCues(toProse(text))).flatMap(scopeSentence);
  const statements = readStatements(clauses);
  return { verified: isClaimed('verified', statements), delivered: isClaimed('delivered', statements) };
}
