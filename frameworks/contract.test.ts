import { test } from 'vitest';
import { describeContract, failed } from './testing/contract.js';
import { expectExampleToWork } from './testing/manual.js';

const silence = { ending: 'answered', answer: '' };

describeContract({
  'openai-agents': {},
  langgraph: { malformed: silence, emptyArguments: silence },
  strands: {
    malformed: failed('unable to parse tool input'),
    capped: failed('maximum token limit'),
    unstreamed: failed('honours "stream": true'),
  },
  'ai-sdk': {},
  anthropic: {},
  openai: {},
});

test('the adapter in the manual works', () => expectExampleToWork('frameworks.md', 'my-agent'));
