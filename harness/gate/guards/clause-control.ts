import { judgeControls } from './controls.js';
import type { Findings } from './types.js';

export function clauseControlGuard(findings: Findings): string | null {
  return judgeControls(
    findings,
    'clause_control',
    'No per-clause control ran. Give a clause a bad artifact under violations',
  );
}
