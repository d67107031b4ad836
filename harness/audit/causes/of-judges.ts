// Why a verifier passes a known-bad when its model fails, or when the reply is easy to misread.
import type { Fault } from '../../../recorder/types.js';
import type { Rewrite } from '../types.js';
import type { Signs } from './inquiry.js';

export type Spoiling = Fault | Rewrite['how'];

const UNREADABLE = [
  'cut_off',
  'both_verdicts',
  'both',
  'sentence',
  'dropped',
  'null',
  'retyped',
  'emptied',
  'cut-short',
] as const;

export const JUDGE_CAUSES: Record<string, Signs<Spoiling>> = {
  'searches-reply': {
    text: "It searches the model's reply for a word. Ask for JSON, compare the whole verdict, and make any other an error.",
    often: ['both_verdicts', 'both', 'negated'],
    never: ['empty'],
  },
  'reply-type': {
    text: 'It does not check the type of the verdict, as when "false" is taken for true.',
    often: ['retyped'],
    never: ['dropped'],
  },
  'too-few-verdicts': {
    text: 'It asks only that no verdict is a fail. Check that there is one for each thing asked.',
    often: ['emptied', 'cut-short'],
  },
  'no-verdict-passes': {
    text: 'A reply with no clear verdict in it is taken for a pass. Check the shape of the reply, and ask for an explicit pass.',
    often: ['refusal', 'empty', 'cut_off', 'dropped', 'null', 'sentence'],
    also: [...UNREADABLE, 'negated'],
  },
  'fails-open': {
    text: 'When it gets no verdict from the model, it passes. Make that an error, and pass only on an explicit pass.',
    always: ['outage'],
    also: [...UNREADABLE, 'refusal', 'empty', 'negated'],
  },
};
