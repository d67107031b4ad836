import { checkModelSettings } from '../../../recorder/params.js';
import { checkCount, checkOptionNames, checkUsage } from '../../base/usage.js';
import { type DeliberateOptions, ROLES } from './types.js';

export const MAX_EVIDENCE_CHARACTERS = 500_000;
const DAY_MS = 86_400_000;

const OPTIONS: readonly (keyof DeliberateOptions)[] = [
  'question',
  'evidence',
  'model',
  'models',
  'endpoint',
  'wire',
  'params',
  'replay',
  'prices',
  'maxTokens',
  'timeoutMs',
  'out',
  'privateKey',
  'gate',
  'signal',
];

/** Refuses a slip before any call is paid for. */
export function checkOptions(options: DeliberateOptions): void {
  const { question, evidence, model, models = {}, replay, maxTokens = 1, timeoutMs = 1, gate, privateKey } = options;
  checkOptionNames('option', options, OPTIONS);
  checkModelSettings(options);
  checkUsage(
    !(model && typeof model === 'object' && 'ask' in model) || (options.wire ?? options.params) === undefined,
    'A model that is already open has its own wire format and parameters. Leave out "wire" and "params".',
  );
  checkOptionNames('role', models, ROLES);
  checkUsage(isText(question), 'The question is empty. Say what is to be decided.');
  checkUsage(
    Array.isArray(evidence) && evidence.length > 0 && evidence.every(isText),
    'The evidence must be a list of one or more passages, each of them text.',
  );
  checkUsage(
    evidence.reduce((sum, { length }) => sum + length, 0) <= MAX_EVIDENCE_CHARACTERS,
    `The evidence is past the limit of ${MAX_EVIDENCE_CHARACTERS.toLocaleString('en-US')} characters. Give less of it.`,
  );
  checkCount('maxTokens', maxTokens);
  checkUsage(timeoutMs > 0 && timeoutMs <= DAY_MS, 'The time-out must be above 0 and at most a day.');
  checkUsage(!gate || privateKey === undefined, 'A gate of your own signs with its own key. Give it the privateKey.');
  checkUsage(
    typeof model !== 'object' || options.endpoint === undefined,
    'With "endpoint", give the model by its name alone.',
  );
  const name = typeof model === 'object' && !(model && 'ask' in model) ? model?.name : model;
  checkUsage(
    replay !== undefined || (name !== undefined && ![name, ...Object.values(models)].includes('scripted')),
    'A deliberation needs a real model: the scripted one never answers your question. ' +
      'Give --model, with --base-url or a key, or give --replay.',
  );
}

function isText(value: unknown): boolean {
  return typeof value === 'string' && value.trim() !== '';
}
