// Gives the grader every rollout, and then some right ones with a wrong value in the place of their answer.
import { setImmediate } from 'node:timers/promises';
import type { Session } from '../../audit/source.js';
import { createRandom, type Seed } from '../../base/random.js';
import { ANSWER_KINDS, answersOf } from '../dataset/answers/index.js';
import { type Asker, callAll } from '../dataset/asker.js';
import { type Inferred, recordOf } from '../dataset/infer.js';
import { earnsAsMuch, pays } from '../dataset/marks.js';
import { PLACE } from '../dataset/templates.js';
import type { Call, RowRecord } from '../dataset/types.js';
import { asWritten } from '../dataset/values/number.js';
import type { Rollout } from './log.js';
import { createReader, type Reader } from './read-answer.js';
import type { LogContents, OwnLine, RolloutsLine, Scored } from './types.js';

/** So many rollouts are scored at a time, and as many are read ahead. */
const AT_A_TIME = 512;
const EDITED = { free: 24, paid: 2 };
const EDITS = ['unrelated', 'other-gold', 'sign-flipped', 'digit-added', 'point-moved'];

export interface Scoring {
  inferred: Inferred;
  asker: Asker;
  /** Each call costs money. */
  paid: boolean;
  /** The calls that may be made. */
  left: number;
  /** The number of the one rollout to score. */
  only: number | undefined;
  contents: LogContents['log'];
  path: string[];
  seed: Seed;
}

interface Asked {
  rollout: Rollout;
  record: RowRecord;
  kind: 'rollout';
  completion: string;
}

export async function scoreLog(session: Session<RolloutsLine>, log: AsyncIterable<Rollout[]>, scoring: Scoring) {
  const { inferred, paid, only, contents, path } = scoring;
  const { binding, reading, type, marks } = inferred;
  const reader = createReader([marks.template, ...contents.templates], new Set());
  const size = scoring.asker.callsAStep;
  const editable = new Map<string, { asked: Asked; scored: Scored; answer: string }>();
  let left = scoring.left;

  async function score(rollouts: Rollout[]): Promise<void> {
    const [all, noGold, noCompletion] = [[] as Asked[], [] as number[], [] as number[]];
    for (const rollout of rollouts) {
      const { completion, row } = rollout;
      const record = recordOf(rollout, reading, type);
      if (completion === undefined) noCompletion.push(row);
      else if (record === undefined) noGold.push(row);
      else if (all.length < left) all.push({ rollout, record, kind: 'rollout', completion });
    }
    left -= all.length;
    if (noGold.length + noCompletion.length > 0) await session.steps([{ noGold, noCompletion }], async (line) => line);
    const steps = Array.from({ length: Math.ceil(all.length / size) }, (_, at) =>
      all.slice(at * size, (at + 1) * size),
    );
    const lines = await session.steps(
      steps,
      async (own, caller): Promise<OwnLine> => {
        const { calls, exchanges } = await callAll(own, caller, binding, path, true);
        return { rollouts: own.map((asked, at) => scoredOf(asked, calls[at] as Call, contents.score)), exchanges };
      },
      total,
    );
    for (const [at, scored] of lines.flatMap((line) => ('rollouts' in line ? line.rollouts : [])).entries()) {
      if (editable.size >= EDITED[paid ? 'paid' : 'free']) return;
      const read = pays(marks) && earnsAsMuch(scored.score, marks.bar) && reader.read(scored.completion, scored.gold);
      if (read && read.standing === 'right')
        editable.set(scored.gold.text, { asked: all[at] as Asked, scored, answer: read.answer });
    }
  }

  const total = scoring.asker.steps + Math.ceil(Math.min(contents.count, left) / size);
  const waiting: Rollout[] = [];
  const batches = log[Symbol.asyncIterator]();
  const readMore = async (): Promise<void> => {
    while (waiting.length < AT_A_TIME) {
      const { done, value } = await batches.next();
      if (done) return;
      for (const rollout of value) if (rollout.row === (only ?? rollout.row)) waiting.push(rollout);
    }
  };
  for (await readMore(); waiting.length > 0; ) {
    // The log is read on while the grader works.
    const ends = await Promise.allSettled([score(waiting.splice(0, AT_A_TIME)), setImmediate().then(readMore)]);
    for (const end of ends) if (end.status === 'rejected') throw end.reason;
  }

  const edits = [...editable.values()].flatMap(({ asked, scored, answer }) => {
    const own = editsOf(asked, answer, reader, scoring);
    return size > 1 ? [{ scored, own }] : own.map((edit) => ({ scored, own: [edit] }));
  });
  const allowed = edits.filter(({ own }) => {
    left -= own.length;
    return own.length > 0 && left >= 0;
  });
  await session.steps(allowed, async ({ scored, own }, caller) => {
    const { calls, exchanges } = await callAll(own, caller, binding, path);
    const made = own.map(({ value, completion }, at) => ({ value, completion, score: calls[at]?.score ?? null }));
    return { edited: scored, edits: made, exchanges };
  });
}

function scoredOf({ rollout, record, completion }: Asked, { score, error }: Call, column: string | null): Scored {
  const { row, place, expect, scores } = rollout;
  const logged = column === null ? undefined : scores.get(column);
  return { row, place, completion, gold: record.gold, score, error, expect, logged };
}

function editsOf(asked: Asked, answer: string, reader: Reader, { inferred: { others }, seed }: Scoring) {
  const { gold, row } = asked.record;
  const { pick } = createRandom(seed, `edits of rollout ${row}`);
  const material = { gold, column: gold.text, others, template: PLACE, row: {}, read: {}, refused: [], pick };
  return ANSWER_KINDS.filter(({ name }) => EDITS.includes(name)).flatMap((kind) => {
    const value = answersOf(kind, material)[0]?.value;
    if (value === undefined) return [];
    const completion = reader.replace(asked.completion, answer, asWritten(gold, value));
    return reader.read(completion, gold)?.standing === 'wrong' ? [{ ...asked, value, completion }] : [];
  });
}
