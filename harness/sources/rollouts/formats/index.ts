import type { LogFormat } from './format.js';
import { inspect } from './inspect.js';
import { nemoGym } from './nemo-gym.js';
import { trl } from './trl.js';
import { verifiersResults } from './verifiers-results.js';
import { verifiersTraces } from './verifiers-traces.js';
import { verl } from './verl.js';

/** The first that claims a file reads it. What none claims is read as a plain table. */
export const LOG_FORMATS: readonly LogFormat[] = [inspect, verl, trl, verifiersResults, verifiersTraces, nemoGym];
