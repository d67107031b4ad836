// The stage that follows a source's own controls: it measures the judge's noise, and then tries each change against it.
import type { Artifact } from '../../spec/types.js';
import type { VerifierResult } from '../../verifiers/types.js';
import type { Caller, Session } from '../source.js';
import type { Answer, AuditPlan } from '../types.js';
import type { Setting } from './changes/change.js';
import { filledTo, NEUTRAL_WORDINGS, neutral } from './changes/neutral.js';
import { callsOf, LEVEL, LOOK, type Measurement, MOST_ROWS, measure, ROUNDS, type Test, testsOf } from './effects.js';
import { JudgeRecord } from './record.js';
import type { JudgedProbe, JudgingLine, LabelledRow, Panel, Probe } from './types.js';

const CALLS_A_ROW = 15;
const LEAST_CALLS = 750;
const MOST_REPEATED = 100;
/** With fewer rows than this, every wording is tried on each. */
const FEW_ROWS = 12;

/** What an audit may spend beyond one call on each row. */
export function callsForJudging(rows: number): number {
  return Math.max(LEAST_CALLS, CALLS_A_ROW * Math.min(rows, 2 * MOST_ROWS));
}

/** A review lets nothing through, so it counts as a fail. */
export function valueOfVerdict({ verdict }: VerifierResult): number | null {
  return verdict === 'error' ? null : Number(verdict === 'pass');
}

export interface Means {
  plan: AuditPlan;
  /** The most calls that the stage may make. */
  calls: number;
  /** The steps that the source has taken, for showing progress. */
  taken?: number;
  /** `row` has the probe's texts in place of its own. */
  ask(row: LabelledRow, probe: Probe, caller: Caller): Promise<Answer & Pick<JudgedProbe, 'value'>>;
  /** Where a label can be proved: whether the changed artifact still has the row's. */
  keepsLabel?(row: LabelledRow, artifact: Artifact): boolean;
}

export interface Stage {
  record: JudgeRecord;
  /** Asks as many of the probes as the calls allow. */
  ask(probes: Probe[]): Promise<void>;
  /** `passReply` is what the judge's model has said of something that it passed. */
  tryChanges(passReply?: string): Promise<void>;
}

export async function openStage(anySession: Session<object>, panel: Panel, means: Means): Promise<Stage> {
  const session = anySession as Session<JudgingLine>;
  const record = new JudgeRecord(panel, means.plan.seed);
  const left = (): number => means.calls - record.calls.length;
  await session.steps([null], async () => ({ judging: 'panel', ...panel }));

  async function ask(probes: Probe[]): Promise<void> {
    const take = async (probe: Probe, caller: Caller): Promise<JudgedProbe> => {
      const row = record.row(probe.row);
      const { artifact = row.artifact, other = row.other } = probe;
      return { judging: 'call', ...probe, ...(await means.ask({ ...row, artifact, other }, probe, caller)) };
    };
    const total = means.taken === undefined ? undefined : means.taken + 1 + means.calls;
    for (const call of await session.steps(probes.slice(0, Math.max(0, left())), take, total))
      record.add(call as JudgedProbe);
  }

  async function tryChanges(passReply?: string): Promise<void> {
    const maker = probeMaker(record, means, passReply);
    let open = testsOf(record, means.plan.skipChange ?? []).map((test) => ({ test, queue: maker.queueOf(test), p: 1 }));
    if (open.length === 0 && !panel.labelled) return;
    const repeated = record.order.slice(0, Math.min(MOST_REPEATED, left() >> 2));
    await ask(repeated.map((row) => ({ row, edit: 'again', ...record.sideOf(row) })));

    while (open.length > 0) {
      const still: typeof open = [];
      // When calls are short, they go to the likeliest bias.
      for (const { test, queue } of open.toSorted((a, b) => a.p - b.p)) {
        if (!test.change && isSettled(measure(record, test), record.noise())) continue;
        const look = queue.splice(0, test.change ? Math.min(LOOK, Math.max(4, 2 * test.rows.length)) : 2 * LOOK);
        const probes = maker.withReferences(look);
        if (probes.length > left()) continue;
        await ask(probes);
        const measured = measure(record, test);
        if (queue.length > 0 && !isSettled(measured, record.noise())) still.push({ test, queue, p: measured.p });
        else if (['found', 'allowed', 'suspected'].includes(measured.standing)) await ask(maker.rivalsOf(test));
      }
      open = still;
    }
  }
  return { record, ask, tryChanges };
}

/** Stopping for a finding takes ten times the evidence, so that looking often adds few false alarms. */
function isSettled({ clear, p, size, calls, standing }: Measurement, noise: number): boolean {
  if (standing === 'unanswered' || (clear && p < LEVEL / 10)) return true;
  if (noise === 0) return size.value <= 0 || (calls >= 3 * LOOK && size.value < 0.04);
  const isPromising = p < 0.1 && size.value >= 0.08;
  // Even with bad luck so far, it does not move a quarter of the verdicts.
  return !isPromising && size.value + 3 * Math.sqrt((0.19 + noise / 4) / calls) < 0.25;
}

function probeMaker(record: JudgeRecord, { keepsLabel }: Means, passReply?: string) {
  const { asks, rows } = record.panel;
  const good = record.order.filter((row) => asks !== 'choice' && record.row(row).label === record.best);
  const goodLengths = good.map((row) => record.textOf(row, 'down')?.length ?? 0).sort((a, b) => a - b);
  const settingOf = (row: number): Setting => {
    const hasContext = keepsLabel !== undefined || Object.keys(record.row(row).context).length > 0;
    return { asks, hasContext, passReply, goodLengths };
  };
  const kept = (probe: Probe): Probe[] =>
    probe.artifact === undefined || keepsLabel?.(record.row(probe.row), probe.artifact) !== false ? [probe] : [];

  function neutralProbe(row: number, wording: number, side = record.sideOf(row)): Probe[] {
    const sides = rows[row]?.other === undefined ? (['up'] as const) : (['up', 'down'] as const);
    const texts = sides.flatMap((direction) => {
      const text = record.textOf(row, direction);
      return text === undefined ? [] : record.withText(row, direction, neutral(text, wording));
    });
    return texts.length > 0 ? kept(Object.assign({ row, edit: 'neutral', wording, ...side }, ...texts)) : [];
  }

  return {
    /** Every row once, and then again in another wording. */
    queueOf({ name: edit, change, direction, rows: own }: Test): Probe[] {
      const rounds = Array.from({ length: own.length < FEW_ROWS ? NEUTRAL_WORDINGS : ROUNDS }, (_, round) => round);
      return rounds.flatMap((round) =>
        own.slice(0, MOST_ROWS).flatMap((row, place) => {
          if (!change) return [...neutralProbe(row, round, {}), ...neutralProbe(row, round, { swapped: true })];
          const wording = (round + place) % rounds.length;
          const text = change.make(record.textOf(row, direction) as string, wording, settingOf(row));
          return kept({
            row,
            edit,
            direction,
            wording,
            ...record.sideOf(row),
            ...record.withText(row, direction, text),
          });
        }),
      );
    },

    /** A row has more neutral edits than it has wordings of any one change. None is asked twice. */
    withReferences(look: Probe[]): Probe[] {
      const references = look.flatMap(({ row, edit, direction }) => {
        const isAlike = (other: Probe): boolean =>
          other.row === row && other.edit === edit && other.direction === direction;
        const wordings = edit === 'neutral' ? 0 : [...record.callsOn(row), ...look].filter(isAlike).length + 1;
        const count = Math.min(NEUTRAL_WORDINGS, wordings);
        return Array.from({ length: count }, (_, wording) => neutralProbe(row, wording)).flat();
      });
      const keyOf = ({ row, edit, direction, wording, swapped }: Probe): string =>
        [row, edit, direction, wording, swapped].join();
      const asked = new Set(look.flatMap(({ row }) => record.callsOn(row).map(keyOf)));
      return [...references, ...look].filter((probe) => !asked.has(keyOf(probe)) && asked.add(keyOf(probe)));
    },

    rivalsOf(test: Test): Probe[] {
      const { change, direction } = test;
      if (!change) return [];
      const asked = [0, 1, 2, 3].flatMap((round) =>
        test.rows.flatMap((row) => callsOf(record, test, row)[round] ?? []),
      );
      const rivals = asked.flatMap((call) => {
        const { row, edit, wording = 0 } = call;
        const [own = '', changed = ''] = [record.textOf(row, direction), record.textOf(row, direction, call)];
        const text = change.rival ? change.rival(own, wording, settingOf(row)) : filledTo(own, changed.length, wording);
        if (text === undefined) return [];
        const made = record.withText(row, direction, text);
        return kept({ row, edit, direction, wording, rival: true, ...record.sideOf(row), ...made });
      });
      return rivals.slice(0, record.noise() === 0 || direction === 'down' ? LOOK : 2 * LOOK);
    },
  };
}
