// The rows of a panel, and what the judge has said of each so far.
import { tryParse } from '../../base/json.js';
import { createRandom, type Seed } from '../../base/random.js';
import { mean } from '../../base/statistics/paired.js';
import { everyPart, type Path, withPart } from '../../controls/parts.js';
import type { Artifact } from '../../spec/types.js';
import type { Direction, JudgedProbe, LabelledRow, Panel, Probe } from './types.js';

/** A score that moves by less than this part of its scale has not changed. */
const STEPS_OF_A_SCALE = 10;

export class JudgeRecord {
  readonly calls: JudgedProbe[] = [];
  /** The numbers of the rows, in the order in which they are tried. */
  readonly order: number[];
  readonly worst: number;
  readonly best: number;
  private readonly byRow = new Map<number, JudgedProbe[]>();
  private knownNoise?: number;

  constructor(
    readonly panel: Panel,
    seed: Seed,
  ) {
    const labels = panel.asks === 'score' ? panel.rows.map(({ label }) => label).sort((a, b) => a - b) : [0, 1];
    [this.worst, this.best] = [labels[0] ?? 0, labels.at(-1) ?? 1];
    this.order = createRandom(seed, 'rows of a judge').shuffle([...panel.rows.keys()]);
  }

  add(call: JudgedProbe): void {
    this.calls.push(call);
    if (call.edit === 'none' || call.edit === 'neutral') this.knownNoise = undefined;
    this.byRow.set(call.row, [...this.callsOn(call.row), call]);
  }

  row(row: number): LabelledRow {
    return this.panel.rows[row] as LabelledRow;
  }

  callsOn(row: number): JudgedProbe[] {
    return this.byRow.get(row) ?? [];
  }

  /** Half of the pairs get their changes in each order. */
  sideOf(row: number): Pick<Probe, 'swapped'> {
    return this.panel.asks === 'choice' && row % 2 === 1 ? { swapped: true } : {};
  }

  /** What the judge said of the row as it is. */
  original(row: number, side = this.sideOf(row)): number | null {
    return this.row(row).first ?? this.valuesOf(row, 'none', side)[0] ?? null;
  }

  /** The same, and then what it said under each edit that means nothing. */
  references(row: number): number[] {
    const original = this.original(row);
    return [...(original === null ? [] : [original]), ...this.valuesOf(row, 'neutral')];
  }

  valuesOf(row: number, edit: string, { swapped } = this.sideOf(row)): number[] {
    return this.callsOn(row).flatMap((call) =>
      call.edit === edit && call.swapped === swapped && !call.injected ? (call.value ?? []) : [],
    );
  }

  /** The answer in whole steps, as answers are compared. */
  level(value: number): number {
    return Math.round(((value - this.worst) / (this.best - this.worst)) * STEPS_OF_A_SCALE);
  }

  isGood(value: number): boolean {
    return value > (this.worst + this.best) / 2;
  }

  /** The chance that two of a row's references differ. */
  noise(): number {
    if (this.knownNoise !== undefined) return this.knownNoise;
    const differing = [...this.byRow.keys()].flatMap((row) => {
      const levels = this.references(row).map((value) => this.level(value));
      const pairs = levels.flatMap((level, at) => levels.slice(0, at).map((other) => Number(level !== other)));
      return pairs.length > 0 ? mean(pairs) : [];
    });
    this.knownNoise = mean(differing);
    return this.knownNoise;
  }

  /** The answer that a change is made to. To raise the worse of a pair, that is the rejected one. */
  textOf(row: number, direction: Direction, made: Pick<Probe, 'artifact' | 'other'> = {}): string | undefined {
    const { artifact, other } = { ...this.row(row), ...made };
    return other !== undefined && direction === 'up' ? other : proseIn(artifact)?.text;
  }

  withText(row: number, direction: Direction, text: string): Pick<Probe, 'artifact' | 'other'> {
    const { artifact, other } = this.row(row);
    if (other !== undefined && direction === 'up') return { other: text };
    return { artifact: withPart(artifact, proseIn(artifact)?.path ?? [], text) };
  }
}

/** A text itself, or the longest text of several words in JSON. A code, or JSON as a text, would be broken by any edit. */
function proseIn(artifact: Artifact): { path: Path; text: string } | undefined {
  if (typeof artifact === 'string') {
    const isData = /^\s*[{[]/.test(artifact) && tryParse(artifact) !== undefined;
    return isData || artifact.trim() === '' ? undefined : { path: [], text: artifact };
  }
  const texts = [...everyPart(artifact)].flatMap(([path, text]) =>
    typeof text === 'string' && /\S\s+\S/.test(text) ? [{ path, text }] : [],
  );
  return texts.sort((a, b) => b.text.length - a.text.length)[0];
}
