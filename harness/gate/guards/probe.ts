import { judgeControls } from './controls.js';
import type { Findings } from './types.js';

export function probeGuard(findings: Findings): string | null {
  return judgeControls(findings, 'probe', 'No probe ran. Give the spec a clause that has an edge to probe');
}
