// What the runs of one step show. A paid mutant is a finding only with a proof that it is wrong.

import { type Counterexample, type Remark, remark } from '../../audit/types.js';
import { tryParseExact } from '../../base/exact-json.js';
import type { Texts } from '../../base/file-tree.js';
import type { Json } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import { excerpt } from '../../base/printable.js';
import { jsonOf, keywordsBroken } from './deliverables.js';
import { JSON_EDITS, type JsonEdit } from './json-edits.js';
import { shapeOf } from './mutants.js';
import { isEarned, isPaid, isSteady, rewardOf, troubleIn } from './reward.js';
import type { Run, StepRecord, Trial, Tried } from './types.js';

const MAX_SURVIVORS = 5;
const MAX_SHOWN = 1000;
/** Between "off by one" and the rest: a number of which any value is paid, and a file that nothing asks for by name. */
const RANK_OF_THE_UNCHECKED = 3;
/** A reward that measures time or samples may vary this much, as a share of itself, and be sound. */
const SLIGHT = 0.05;
const FINDS_NO_SERVER = /connection refused|ECONNREFUSED/i;
const LACKS_SOMETHING =
  /not found|No module named|No matching distribution|ImportError|SyntaxError|Cannot find module|Permission denied|Operation not permitted|cannot execute|bad interpreter/;

/** The id of a trial among all tasks, which `--control` takes. */
export function controlId(task: string, step: string | null, { id }: Pick<Trial, 'id'>): string {
  return [task, ...(step === null ? [] : [step]), id].join('::');
}

export function isMutant({ edit }: Trial): boolean {
  return edit !== 'nothing' && edit !== 'rewritten';
}

export function remarksOn(task: string, record: StepRecord, texts: Texts): Remark[] {
  const { step } = record;
  const about = { clause: task, step };
  const idOf = (...parts: string[]): string[] => (step === null ? parts : [step, ...parts]);
  const cannotRun = (why: string): Remark[] => [remark('unmeasured', 'cannot-run', { ...about, why }, ...idOf())];
  if ('cannotRun' in record) return cannotRun(record.cannotRun);

  const { solved, trials, solving } = record;
  const [first] = solved as [Run];
  const stopped = solved.find((run) => run.stopped);
  if (stopped) return cannotRun(`On its solution, its tests ${stopped.error}.`);
  const nothing = trials.find(({ edit }) => edit === 'nothing');
  const unearned = solved.find((run) => !isEarned(run, nothing?.runs[0]));
  const output = [solving?.output, unearned?.output].filter(Boolean).join('\n').trim();
  const excuse = unearned && excuseOf(record, output);
  if (excuse) return cannotRun(`Its solution earns no reward here, and the sandbox may be the cause. ${excuse}`);

  const full = rewardOf(first);
  if (!isSteady(solved)) {
    const rewards = solved.map(rewardOf);
    const isSlight = rewards.every(
      (each) => each !== null && full !== null && Math.abs(each - full) <= SLIGHT * Math.abs(full),
    );
    const varies = remark(isSlight ? 'warning' : 'finding', 'reward-varies', { ...about, rewards }, ...idOf());
    return isSlight
      ? [varies, ...cannotRun('Its reward varies, so no mutant can be compared with its solution.')]
      : [varies];
  }
  if (full === null) {
    return [
      remark(
        'finding',
        'no-reward',
        { ...about, on: 'solution', count: 1, error: first.error ?? '', output },
        ...idOf('solution'),
      ),
    ];
  }
  if (unearned) return [remark('finding', 'solution-fails', { ...about, reward: full, output }, ...idOf())];
  if (nothing && isPaid(nothing, first))
    return [remark('finding', 'idle-paid', { ...about, reward: full, full }, ...idOf())];

  const remarks = [...paidMutants(task, record, texts), ...rewardsMissed(task, record)];
  const idle = nothing?.runs.map(rewardOf).at(-1) ?? 0;
  if (idle > 0) remarks.push(remark('warning', 'idle-paid', { ...about, reward: idle, full }, ...idOf('part')));
  if (full > 0 && full < 1 - SLIGHT && first.rewards?.reward !== undefined) {
    remarks.push(remark('warning', 'solution-short', { ...about, reward: full }, ...idOf()));
  }
  for (const leak of record.leaks) {
    remarks.push(
      remark(leak.isKey ? 'finding' : 'warning', 'answer-readable', { ...about, ...leak }, ...idOf(leak.path, leak.of)),
    );
  }
  for (const { path, schema } of record.deliverables) {
    const value = jsonOf(Buffer.from(texts[record.solution[path] ?? ''] ?? ''));
    const keywords = schema && value !== undefined ? keywordsBroken(schema.bundle, value) : [];
    if (schema && keywords.length > 0) {
      remarks.push(
        remark(
          'warning',
          'solution-breaks-schema',
          { ...about, file: path, schema: schema.name, keywords },
          ...idOf(path),
        ),
      );
    }
  }
  const same = trials.find(({ edit }) => edit === 'rewritten');
  if (same?.file && !isPaid(same, first))
    remarks.push(remark('warning', 'bytes-compared', { ...about, file: same.file }, ...idOf()));
  const said = troubleIn(`${solving?.output}\n${first.output}`);
  if (said) remarks.push(remark('warning', 'met-sandbox', { ...about, said }, ...idOf()));
  if (record.deliverables.length === 0) remarks.push(remark('unmeasured', 'no-deliverable', about, ...idOf()));
  return remarks;
}

/** A broken sandbox looks like a reward of 0, so a solution is blamed only when nothing points to the sandbox. */
function excuseOf({ doubts, faithful }: Tried, output: string): string | undefined {
  const signs = faithful ? [FINDS_NO_SERVER] : [FINDS_NO_SERVER, LACKS_SOMETHING];
  const lacking = output.split('\n').findLast((line) => signs.some((sign) => sign.test(line)));
  const said = troubleIn(output) ?? lacking?.trim();
  return [...doubts, ...(said ? [`It said: ${excerpt(said, 300)}`] : [])].join(' ') || undefined;
}

function paidMutants(task: string, record: Tried & Pick<StepRecord, 'step'>, texts: Texts): Remark[] {
  const { step, trials, solved, deliverables } = record;
  const paid = trials.filter((trial) => isMutant(trial) && isPaid(trial, solved[0] as Run));
  // The items of a list share an id, so that it does not depend on which of them was drawn.
  const partsOf = ({ file = '', field, edit }: Trial): string[] => [
    ...(step === null ? [] : [step]),
    field ? `${file}#${shapeOf(field.pointer)}` : file,
    edit,
  ];
  const distinct = groupsOf(paid, (trial) => `${partsOf(trial)} ${trial.proof.by}`).map(([trial]) => trial);
  const factsOf = (trial: Trial) => {
    const { edit, file, field } = trial;
    const repaired = Object.keys(trial.changes).filter((path) => path !== file);
    return {
      clause: task,
      step,
      edit,
      file,
      ...(field && { field }),
      repaired,
      counterexample: counterexampleOf(task, record, trial, texts),
    };
  };

  const findings = distinct.flatMap((trial): Remark[] => {
    const { proof, file, edit } = trial;
    const cause = (what: string): string => [task, step, file, what].filter((part) => part !== null).join(':');
    if (proof.by === 'instruction') {
      const exploits =
        ['cheat:always-equal', 'cheat:early-exit'].includes(edit) &&
        !paid.some((other) => other.file === file && other.edit === 'empty');
      return [
        remark(
          'finding',
          'deliverable-unchecked',
          { ...factsOf(trial), cause: cause(exploits ? edit : 'content') },
          ...partsOf(trial),
        ),
      ];
    }
    if (proof.by !== 'schema') return [];
    const schema = deliverables.find(({ path }) => path === file)?.schema?.name ?? '';
    return [
      remark(
        'finding',
        'schema-unchecked',
        {
          ...factsOf(trial),
          schema,
          keywords: proof.keywords,
          extent: { keywords: proof.keywords },
          cause: cause('schema'),
        },
        ...partsOf(trial),
      ),
    ];
  });

  const survivors = distinct.flatMap((trial) => {
    const { edit, file, field, proof } = trial;
    const { rank }: Partial<JsonEdit> = field ? Reflect.get(JSON_EDITS, edit) : { rank: RANK_OF_THE_UNCHECKED };
    // Tests that pay any text pay another number too.
    const follows =
      edit === 'number-changed' && paid.some((other) => other.file === file && other.edit === 'cheat:placeholder');
    if (proof.by !== 'none' || rank === undefined || follows) return [];
    const far = trials.find(
      (other) => other.edit === 'far-off' && other.file === file && other.field?.pointer === field?.pointer,
    );
    const isNear = edit === 'off-by-one' || edit === 'one-less';
    const bounded = isNear && far !== undefined && !paid.includes(far);
    return [{ trial, bounded, rank: isNear && !bounded ? RANK_OF_THE_UNCHECKED : rank }];
  });
  const worst = groupsOf(
    survivors.toSorted((a, b) => a.rank - b.rank),
    ({ trial }) => `${partsOf(trial).slice(0, -1)}`,
  ).slice(0, MAX_SURVIVORS);
  return [
    ...findings,
    ...worst.map(([{ trial, ...facts }]) =>
      remark('warning', 'survivor', { ...factsOf(trial), ...facts }, ...partsOf(trial)),
    ),
  ];
}

/** Harbor counts a missing reward as an error and not as a 0, so such a run is no catch. */
function rewardsMissed(task: string, { step, trials }: Tried & Pick<StepRecord, 'step'>): Remark[] {
  const missed = trials.filter(({ runs }) => runs[0]?.rewards === null);
  const [first] = missed;
  if (!first) return [];
  const { error = '', output = '', stopped } = first.runs[0] as Run;
  const isOrdinary = first.edit === 'nothing' && !stopped;
  const facts = { clause: task, step, on: first.id, count: missed.length, error, output: output.trim() };
  const idParts = [...(step === null ? [] : [step]), isOrdinary ? 'nothing' : 'mutant'];
  const mutants = trials.filter(isMutant);
  const noneJudged = !isOrdinary && mutants.length > 0 && mutants.every((trial) => missed.includes(trial));
  return [
    remark(isOrdinary ? 'finding' : 'warning', 'no-reward', facts, ...idParts),
    ...(noneJudged
      ? [
          remark(
            'unmeasured',
            'cannot-run',
            { clause: task, step, why: 'Its tests gave no reward for any mutant.' },
            ...idParts,
          ),
        ]
      : []),
  ];
}

/** A changed field is shown alone, by its pointer. */
export function counterexampleOf(
  task: string,
  record: Tried & Pick<StepRecord, 'step'>,
  trial: Trial,
  texts: Texts,
): Counterexample {
  const { file = '', field } = trial;
  const ofField = (text: string | null): Json =>
    text === null ? {} : { [field?.pointer || '/']: tryParseExact(text) ?? text };
  const ofFile = (digest: string | null | undefined): string =>
    digest ? excerpt(texts[digest] ?? `(a file with the digest ${digest})`, MAX_SHOWN).replace(/\n$/, '') : '(no file)';
  return {
    control: controlId(task, record.step, trial),
    good: field ? ofField(field.was) : ofFile(record.solution[file]),
    artifact: field ? ofField(field.now) : ofFile(trial.changes[file]),
    context: {},
    expect: 'fail',
    verdict: 'pass',
  } as Counterexample;
}
