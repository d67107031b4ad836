import { numberingProblems } from '../../recorder/read.js';
import { readRecording } from '../../recorder/recording.js';
import { injectionProblems } from '../../recorder/scripted/model.js';
import { counted } from '../base/printable.js';
import type { Verified } from './types.js';

/** A recording stores no figure and no digest, so what can be checked is that it is whole. */
export function verifyRecording(dir: string): Verified {
  let torn = false;
  const { exchanges } = readRecording(dir, () => {
    torn = true;
  });
  const calls = new Set(exchanges.map(({ call }) => call));
  const absent = exchanges.reduce((last, { call }) => Math.max(last, call), 0) - calls.size;
  const gaps = [
    ...(absent > 0 ? [`It lacks ${counted(absent, 'call')}, removed or in flight when the recorder was killed.`] : []),
    ...(torn ? ['Its last line is cut short, as it is when the recorder was killed.'] : []),
    ...(calls.size === 0 ? ['It holds no call.'] : []),
  ];
  return {
    result: gaps.length > 0 ? 'inconclusive' : 'pass',
    findings: [...numberingProblems(exchanges), ...injectionProblems(exchanges)].map((message) => ({ message })),
    notes: [
      ...gaps,
      'A recording holds no digests, so an edit to a body, or the loss of its last lines, would not show.',
    ],
    shown:
      gaps.length > 0 ? 'the recording is not whole' : `the recording holds ${counted(calls.size, 'call')}, each once`,
  };
}
