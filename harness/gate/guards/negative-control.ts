import { judgeControls } from './controls.js';
import type { Findings } from './types.js';

export function negativeControlGuard(findings: Findings): string | null {
  return judgeControls(
    findings,
    'negative_control',
    'No fixed control ran. Give a clause a bad artifact under violations',
  );
}
