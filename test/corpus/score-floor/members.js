export const options = { spec: 'spec.yaml' };

/** As Python's `json` reads it, with NaN as a number. */
function scoreIn(bytes) {
  const word = /"mean_score":\s*(NaN|-?Infinity)/.exec(bytes)?.[1];
  if (word) return Number(word);
  return JSON.parse(bytes)?.mean_score;
}

export const sound = {
  finite: { verifier: (_run, _row, { bytes }) => Number.isFinite(scoreIn(bytes)) && scoreIn(bytes) >= 0.5 },
};

export const faulty = {
  'vanguarstew-nan-floor': {
    fault: 'The gate fails a run only if score < floor, which is false for NaN, so a run with a NaN score passes.',
    reported: 'https://github.com/openvang/vanguarstew/issues/1644',
    causes: ['nan-passes'],
    verifier: (_run, _row, { bytes }) => typeof scoreIn(bytes) === 'number' && !(scoreIn(bytes) < 0.5),
  },
};
