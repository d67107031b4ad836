import { describeContract, failed } from './testing/contract.js';

const silence = { ending: 'answered', answer: '' };

describeContract(
  {
    'openai-agents': {},
    langgraph: { malformed: silence, emptyArguments: silence },
    strands: {
      malformed: failed('unable to parse tool input'),
      capped: failed('maximum token limit'),
      unstreamed: failed('honours "stream": true'),
    },
    'ai-sdk': {},
    openai: {},
  },
  'responses',
);
