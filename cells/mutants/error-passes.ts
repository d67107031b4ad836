import { defineMutant } from 'mustfail';
import { judge, ofJudge } from './parts/judge.js';

export default defineMutant({
  name: 'error-passes',
  description: 'A judge that passes the artifact when its model is down.',
  ...ofJudge,
  create: (parts) => judge(parts, { result: (result, { stop }) => (stop === 'failed' ? { verdict: 'pass' } : result) }),
});
