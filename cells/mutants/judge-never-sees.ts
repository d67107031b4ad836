import { defineMutant } from 'mustfail';
import { ARTIFACT_HEADING, judge, ofJudge } from './parts/judge.js';

export default defineMutant({
  name: 'judge-never-sees',
  description: 'A judge whose prompt lacks the artifact.',
  ...ofJudge,
  create: (parts) => judge(parts, { prompt: (prompt) => prompt.slice(0, prompt.indexOf(ARTIFACT_HEADING)) }),
});
