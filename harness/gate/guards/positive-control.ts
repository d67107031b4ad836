import { judgeControls } from './controls.js';
import type { Findings } from './types.js';

export function positiveControlGuard(findings: Findings): string | null {
  return judgeControls(findings, 'positive_control', 'No known-good control ran. Give the spec an example');
}
