/** One line of the results. */
export interface Result {
  measure: string;
  /** The medians that the figure comes from. */
  medians: string;
  figure: string;
  target: string;
  status: 'holds' | 'missed' | 'reported' | 'not measured';
}

export interface Bench {
  /** A scratch folder, removed at the end. */
  folder: string;
  /** How often each contender takes its turn. Quick measures take a multiple of it. */
  rounds: number;
  /** The folder in whose `node_modules` the peers are. */
  peers: string | undefined;
  /** The Node that runs promptfoo. */
  peerNode: string;
}

export type Row = (bench: Bench) => Promise<Result[]>;
