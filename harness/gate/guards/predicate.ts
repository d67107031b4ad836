import type { Findings } from './types.js';

export function predicateGuard({ answer }: Pick<Findings, 'answer'>): string | null {
  if (!answer || answer.verdict === 'pass') return null;
  const clauses = [...new Set(answer.violations?.map(({ clause }) => `"${clause}"`))];
  const cited = clauses.length > 0 ? `, citing ${clauses.join(', ')}` : '';
  return `The verifier's verdict on the artifact is ${answer.verdict}${cited}${answer.reason ? `: ${answer.reason}` : '.'}`;
}
