import { test } from 'vitest';
import { describeContract, failed } from './testing/contract.js';
import { expectExampleToWork } from './testing/manual.js';

describeContract({
  crewai: { notAnObject: failed('valid dictionary'), emptyReply: failed('no content') },
});

test('the worker in the manual works', () => expectExampleToWork('worker-protocol.md', 'plain-python'));
