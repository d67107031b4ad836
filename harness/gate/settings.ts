import { checkCount, checkKnown, checkOptionNames, checkUsage, LONGEST_TIMER_MS } from '../base/usage.js';
import { DEFAULT_TIMEOUT_MS } from '../verifiers/call.js';
import { defaultGuards, withAlwaysOn } from './guards/index.js';
import { publicHalfOf, readPublicKey } from './signing/keys.js';
import { checkPolicy } from './signing/sign-off.js';
import { toleranceOf } from './tolerance.js';
import type { ControlsEvery, GateMode, GateOptions, GuardName, Tolerance } from './types.js';

const OPTIONS: readonly (keyof GateOptions)[] = [
  'spec',
  'verifier',
  'guards',
  'timeoutMs',
  'seed',
  'privateKey',
  'publicKey',
  'signOff',
  'controlsEvery',
  'tolerate',
  'concurrency',
  'mode',
  'onEvent',
];

type Settings<A, C> = GateOptions<A, C> & {
  guards: GuardName[];
  timeoutMs: number;
  tolerate: Tolerance;
  concurrency: number;
  mode: GateMode;
};

/** A slip in a gate's options would leave a defence off in silence, so each is an error when the gate is made. */
export function settingsOf<A, C>(options: GateOptions<A, C>): Settings<A, C> {
  checkOptionNames('gate option', options, OPTIONS);
  const {
    spec,
    verifier,
    signOff,
    controlsEvery,
    timeoutMs = DEFAULT_TIMEOUT_MS,
    concurrency = 1,
    mode = 'enforce',
  } = options;
  demand(typeof spec?.violations === 'function', 'spec must come from defineSpec or an awaited loadSpec.');
  const publicKey = publicKeyOf(options);
  const keyed = publicKey !== undefined;
  const listed = options.guards ?? defaultGuards(spec);
  demand(Array.isArray(listed), 'guards must be a list of guard names.');
  const guards = withAlwaysOn(keyed ? [...listed, 'signature'] : listed);
  demand(verifier !== undefined || keyed, 'give a verifier, or a publicKey for a gate that only delivers.');
  // A variable that is not set would otherwise switch the signature guard off, and let forged receipts through.
  demand(keyed || !Object.hasOwn(options, 'publicKey'), 'publicKey is undefined. Set it, or leave the option out.');
  demand(verifier === undefined || typeof verifier === 'function', 'verifier must be a function.');
  demand(keyed || !guards.includes('signature'), 'the signature guard needs a privateKey or a publicKey.');
  demand(keyed || signOff === undefined, 'signOff needs the privateKey or publicKey that issues the receipts.');
  demand(isPositive(timeoutMs) && timeoutMs <= LONGEST_TIMER_MS, `timeoutMs must be from 1 to ${LONGEST_TIMER_MS}.`);
  demand(['undefined', 'string', 'number'].includes(typeof options.seed), 'seed must be a number or a text.');
  demand(!options.onEvent || typeof options.onEvent === 'function', 'onEvent must be a function.');
  if (signOff !== undefined) checkPolicy(signOff);
  if (controlsEvery !== undefined) checkEvery(controlsEvery);
  checkCount('createGate: concurrency', concurrency);
  checkKnown('mode', mode, ['enforce', 'shadow']);
  return { ...options, guards, timeoutMs, publicKey, concurrency, mode, tolerate: toleranceOf(options.tolerate) };
}

function publicKeyOf({ privateKey, publicKey }: Pick<GateOptions, 'privateKey' | 'publicKey'>): string | undefined {
  const given = publicKey === undefined ? undefined : readPublicKey(publicKey, 'publicKey').pem;
  const derived = privateKey === undefined ? undefined : publicHalfOf(privateKey, 'privateKey');
  demand(!given || !derived || given === derived, 'publicKey is not the other half of privateKey.');
  return given ?? derived;
}

function checkEvery(every: ControlsEvery): void {
  checkOptionNames('controlsEvery limit', every, ['verifications', 'ms', 'background']);
  demand(typeof (every.background ?? false) === 'boolean', 'controlsEvery.background must be true or false.');
  const limits = [every.verifications, every.ms].filter((limit) => limit !== undefined);
  demand(limits.length > 0 && limits.every(isPositive), 'controlsEvery needs verifications, ms or both, from 1 up.');
}

function isPositive(value: number): boolean {
  return Number.isFinite(value) && value >= 1;
}

function demand(holds: boolean, mend: string): void {
  checkUsage(holds, `createGate: ${mend}`);
}
