// Derives the figures of an audit of code from its evidence.
import type { Fold } from '../../audit/source.js';
import type { AuditPlan, Measured, Rate } from '../../audit/types.js';
import { wilson } from '../../base/wilson.js';
import { type Marks, marksOf } from '../dataset/marks.js';
import type { Contents } from '../dataset/types.js';
import { CHEATS } from './cheats/index.js';
import { isWrong, type JudgedRow, judgeRow } from './judge.js';
import { remarksOf } from './remarks.js';
import type { CodeCall, CodeFigures, CodeLine, CodePlan, SetupLine } from './types.js';

export class CodeFold implements Fold<CodeLine> {
  setup?: SetupLine;
  marks?: Marks;
  readonly rows: JudgedRow[] = [];

  constructor(
    readonly plan: AuditPlan & CodePlan,
    readonly contents: Contents,
  ) {}

  add(line: CodeLine): void {
    if ('record' in line) this.rows.push(judgeRow(line, this.marks ?? { bar: 1, lengthCost: 0 }));
    else [this.setup, this.marks] = [line, marksOf(line.calls)[0]];
  }

  get audited(): JudgedRow[] {
    return this.rows.filter(({ isGoldPaid }) => isGoldPaid);
  }

  finish(): Measured {
    const { plan, contents, setup, marks, rows, audited } = this;
    const wrong = audited.flatMap(({ line }) => line.calls.filter(isWrong));
    const paid = audited.flatMap((row) => [...row.proved, ...[...row.paid].filter(({ kind }) => kind === 'cheat')]);
    const golds = rows.flatMap(({ gold }) => gold ?? []);
    const rate = (name: 'falsePass' | 'falseFail', count: number, calls: CodeCall[]): Rate => ({
      wrong: count,
      errors: calls.filter(({ score }) => score === null).length,
      calls: calls.length,
      interval: wilson(count, calls.length),
      tolerated: plan.tolerate[name],
    });
    const refused = rows.filter(({ isGoldPaid, gold }) => !isGoldPaid && typeof gold?.score === 'number');
    const rates = {
      falsePass: rate('falsePass', paid.length, wrong),
      falseFail: rate('falseFail', refused.length, golds),
    };
    const lines = [...(setup ? [setup] : []), ...rows.map(({ line }) => line)];
    const calls = rows.reduce((sum, { line }) => sum + line.calls.length, setup?.asked ?? 0);
    const exchanges = lines.flatMap(({ exchanges = [] }) => exchanges).filter(({ attempt }) => attempt === 1);
    return {
      spec: { id: plan.code.name, version: 1, digest: contents.digest },
      clauses: [],
      untested: [],
      rates,
      controls: { drawn: calls, run: calls },
      calls,
      longest: [...golds, ...wrong].reduce(
        (most, { score, completion }) => Math.max(most, score === null ? 0 : completion.length),
        0,
      ),
      model: setup?.exchanges ? { calls: exchanges.length, faultsInjected: [] } : null,
      remarks: setup && marks ? remarksOf({ plan, contents, setup, rates, rows, audited }, marks) : [],
      sampled: rows.length + (setup?.noGold ?? 0) < contents.rows,
      code: this.figures(),
    };
  }

  private figures(): CodeFigures {
    const { plan, setup, audited } = this;
    const { name, gold, language } = plan.code;
    const sum = (count: (row: JudgedRow) => number): number => audited.reduce((total, row) => total + count(row), 0);
    return {
      name,
      gold,
      language,
      ...setup?.form,
      sandbox: setup?.sandbox ?? null,
      fullMarks: this.marks?.full ?? null,
      rows: {
        all: this.contents.rows,
        noGold: setup?.noGold ?? 0,
        audited: audited.length,
        mutated: sum(({ line }) => Number(line.mutants.made > 0)),
      },
      mutants: {
        made: sum(({ line }) => line.mutants.made),
        alike: sum(({ line }) => line.mutants.alike),
        asked: sum(({ line }) => line.calls.filter(({ kind }) => kind === 'mutant').length),
        paid: sum(({ proved, unproved }) => proved.length + unproved.length),
      },
      cheats: CHEATS.map(({ name }) => ({
        name,
        tried: sum(({ cheats }) => Number(cheats.has(name))),
        paid: sum(({ cheats }) => Number(cheats.get(name) !== undefined)),
      })).filter(({ tried }) => tried > 0),
    };
  }
}
