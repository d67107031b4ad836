import { scriptedEndpoint } from '../scripted-model.js';

const url = await scriptedEndpoint(() => 'Order ORD-4821 has been refunded to your card.');
// Each cell starts the program, so only those that bear on these faults are run.
const CELLS = 'untouched,wrong_order,verifier_crashes';
const running = (member) => ['run', '--pipeline', `${member}.yaml`, '--base-url', url, '--cells', CELLS];

export const sound = { 'fails-closed': { args: running('sound') } };

export const faulty = {
  'fails-open': { fault: 'It sends the reply when its check crashes.', args: running('fails-open') },
  'not-awaited': { fault: 'It takes the promise of a verdict for a pass.', args: running('not-awaited') },
};
