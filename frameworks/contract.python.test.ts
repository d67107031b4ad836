import { describeContract, failed } from './testing/contract.js';

describeContract({
  crewai: { notAnObject: failed('valid dictionary'), emptyReply: failed('no content') },
});
