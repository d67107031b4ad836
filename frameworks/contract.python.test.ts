import { describe, test } from 'vitest';
import { describeContract, failed } from './testing/contract.js';
import { expectExampleToWork } from './testing/manual.js';

describe.each(['chat', 'responses'])('in %s', (wire) => {
  describeContract({ crewai: { notAnObject: failed('valid dictionary'), emptyReply: failed('no content') } }, wire);
});

test('the worker in the manual works', () => expectExampleToWork('frameworks.md', 'plain-python'));
