// Decides what each parameter of a Python grader gets from a row of a data set.
import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { unknownName } from '../../base/nearest.js';

/** What the host says of the verifier once it has loaded. */
export interface Signature {
  /** With this folder on Python's path, the verifier is `name` in `module`. */
  folder: string;
  module: string;
  name: string;
  parameters: Parameter[];
  /** The name is that of a class or a factory, which was called to make the verifier. */
  made?: boolean;
  awaits?: boolean;
  /** It is a scorer of Inspect's, and perhaps one that needs the `multiple_choice` solver. */
  inspect?: boolean;
  solver?: boolean;
}

export interface Parameter {
  name: string;
  kind: 'POSITIONAL_ONLY' | 'POSITIONAL_OR_KEYWORD' | 'KEYWORD_ONLY' | 'VAR_POSITIONAL' | 'VAR_KEYWORD';
  required: boolean;
}

/**
 * `messages` is the completion as a chat, and `question` a column as one. `final` is the answer that was found in the
 * gold column. `context` is the row with the cell at `path` added as `gold`. `tokens` has a number for each word.
 * `parsed` is the completion's value if it is JSON. The fields of a `record` can be read as keys and as attributes.
 */
export type ArgumentSource =
  | { from: 'completion' | 'messages' | 'parsed' | 'final' | 'row' | 'tokens' | 'parser' }
  | { from: 'record'; fields: Record<string, ArgumentSource> }
  | { from: 'column' | 'question' | 'context'; path: string[] }
  | { from: 'constant'; json: string };

export interface Argument {
  name: string;
  source: ArgumentSource;
  byPosition: boolean;
  /** It goes to `**kwargs`. */
  extra?: true;
}

export interface Binding {
  /** A `batch` takes a list for each argument and returns a list, as TRL's reward functions do. */
  style: 'single' | 'batch' | 'inspect';
  arguments: Argument[];
}

export interface Columns {
  /** A row, for the names and types of its columns. */
  sample: JsonObject;
  gold: string[];
}

const words = (text: string): string[] => text.trim().split(/\s+/);

const COMPLETION = words(`
  completion solution_str response model_output model_response model_answer model_completion llm_output llm_answer
  llm_response prediction pred predicted predict predict_str pred_str predicted_answer pred_answer given_answer
  student_answer generation generated generated_text generated_answer candidate submission attempt guess hypothesis
  reply actual actual_output artifact y_pred output`);
/** These name the completion only if nothing else does, as in `score_answer(answer, entry)`. */
const PERHAPS_COMPLETION = words('action text content result answer ans solution target');
const GOLD = words(`
  gold ground_truth groundtruth gt truth answer ans solution target reference ref expected label correct oracle key
  gold_answer golden_answer correct_answer true_answer expected_answer expected_output reference_answer gt_answer
  ground_truth_answer answer_key final_answer ideal y_true`);
const ROW = words('row task_info entry doc sample example item record instance');
const PROMPT = words('prompt question problem query input instruction');
const CHOICES = words('choices options');

/** The ways to call the grader, the likeliest first. They differ in whether the completion is text or a chat. */
export function bindingsOf(signature: Signature, columns: Columns, overrides: Record<string, string> = {}): Binding[] {
  const { parameters } = signature;
  const named = parameters.filter(({ kind }) => !kind.startsWith('VAR_'));
  const given = new Map(Object.entries(overrides).map(([name, text]) => [name, sourceNamed(text, columns)]));
  if (signature.inspect) return [inspectBinding(columns, given)];
  const takesAnyName = parameters.some(({ kind }) => kind === 'VAR_KEYWORD');
  const names = named.map(({ name }) => name);
  if (!takesAnyName) checkNames([...given.keys()], names);

  const isCompletion = (source?: ArgumentSource): boolean =>
    source?.from === 'completion' || source?.from === 'messages';
  const chosen = [...given].find(([, source]) => isCompletion(source))?.[0];
  const free = names.filter((name) => !given.has(name));
  const completion = chosen ?? completionAmong(free, columns);
  const needed = named.filter(({ required }) => required);
  const arePlural = needed.length > 1 && needed.every(({ name }) => /\w{3}[^isu]s$/.test(name));
  const batch = arePlural || COMPLETION.some((name) => completion === `${name}s`);

  const bind = (as: ArgumentSource): Binding => {
    const sources = new Map<string, ArgumentSource | undefined>(given);
    for (const { name, required } of named.filter((each) => !given.has(each.name))) {
      // A parser or a prompt that has a default is better left to it than to a stand-in.
      const standIn = required || /info|state/.test(name) ? standInFor(name, columns) : undefined;
      sources.set(name, name === completion ? as : (sourceFor(name, as, columns) ?? standIn));
    }
    const gold: ArgumentSource = { from: 'column', path: columns.gold };
    const hasGold = [...sources.values()].some((source) => source && givesGold(source, columns));
    const open = named.find(({ name, required }, place) => !sources.get(name) && (required || place === 1));
    if (open && !hasGold && (open.required || !takesAnyName)) sources.set(open.name, gold);

    const bound = named.flatMap(({ name, kind, required }): Argument[] => {
      const source = sources.get(name);
      if (source === undefined && required) throw unbound(name, signature, columns);
      return source ? [{ name, source, byPosition: kind === 'POSITIONAL_ONLY' }] : [];
    });
    if (completion === undefined && parameters.some(({ kind }) => kind === 'VAR_POSITIONAL')) {
      // A decorator has hidden the names, so the first two are taken for the completion and the gold.
      const pair = Object.entries({ completion: as, gold });
      return { style: 'single', arguments: pair.map(([name, source]) => ({ name, source, byPosition: true })) };
    }
    if (completion === undefined && !takesAnyName) {
      throw new MustfailError('usage', `${signature.name} has no parameter for the completion. ${BIND_MEND}`);
    }
    const extras = takesAnyName ? [...given, ...keywordsFor(completion, batch, as, columns)] : [];
    for (const [name, source] of extras) {
      if (!bound.some((each) => each.name === name)) bound.push({ name, source, byPosition: false, extra: true });
    }
    return { style: batch ? 'batch' : 'single', arguments: bound };
  };

  if (chosen !== undefined) return [bind(given.get(chosen) as ArgumentSource)];
  const forms: ArgumentSource[] = [{ from: 'completion' }, { from: 'messages' }];
  const prompt = promptColumn(columns);
  const chats = prompt !== undefined && Array.isArray(columns.sample[prompt]);
  return (chats && /^completions?$/.test(completion ?? '') ? forms.reverse() : forms).map(bind);
}

function completionAmong(names: string[], columns: Columns): string | undefined {
  const isGoldColumn = (name: string): boolean => name === columns.gold.at(-1);
  const sure = names.filter((name) => COMPLETION.includes(name) || COMPLETION.includes(singular(name)));
  const perhaps = PERHAPS_COMPLETION.filter((name) => names.includes(name));
  const unknown = names.filter(
    (name) => !sourceFor(name, { from: 'completion' }, columns) && !standInFor(name, columns),
  );
  const first = names[0] as string;
  const leading = perhaps.includes(first) || unknown.includes(first) ? [first] : [];
  return [...sure.filter((name) => !isGoldColumn(name)), ...sure, ...leading, ...perhaps, ...unknown, ...names][0];
}

function sourceFor(name: string, completion: ArgumentSource, columns: Columns): ArgumentSource | undefined {
  const { sample, gold } = columns;
  const one = singular(name);
  if (name === gold.at(-1) || name === 'gold') return { from: 'column', path: gold };
  const column = [name, one].find((key) => Object.hasOwn(sample, key));
  if (one === 'prompt') return promptAs(completion, columns);
  if (column !== undefined) return { from: 'column', path: [column] };
  if (one === gold.at(-1) || GOLD.includes(one) || GOLD.includes(name)) return { from: 'column', path: gold };
  if (ROW.includes(one)) return { from: 'row' };
  if (name === 'context') return { from: 'context', path: gold };
  if (PROMPT.includes(one)) return promptAs({ from: 'completion' }, columns);
  return undefined;
}

/** What the frameworks pass when a data set has no such column. */
function standInFor(name: string, columns: Columns): ArgumentSource | undefined {
  if (name === 'parser') return { from: 'parser' };
  if (/^completions?_ids$/.test(name)) return { from: 'tokens' };
  if (['info', 'extra_info', 'metadata'].includes(singular(name))) return { from: 'row' };
  if (name === 'state') return { from: 'context', path: columns.gold };
  const json = new Map(Object.entries({ task: '"default"', data_source: '""', trainer_state: 'null' })).get(name);
  if (json !== undefined) return { from: 'constant', json };
  return PROMPT.includes(singular(name)) ? { from: 'constant', json: name.endsWith('s') ? '[""]' : '""' } : undefined;
}

/** What `**kwargs` gets, by the framework whose name for the completion the grader uses. */
function keywordsFor(completion: string | undefined, batch: boolean, as: ArgumentSource, columns: Columns) {
  const usual = (names: string): [string, ArgumentSource][] =>
    words(names).map((name) => [name, (sourceFor(name, as, columns) ?? standInFor(name, columns)) as ArgumentSource]);
  const all = Object.keys(columns.sample).map((key): [string, ArgumentSource] => [
    key,
    { from: 'column', path: [key] },
  ]);
  if (completion === 'solution_str') return usual('data_source ground_truth extra_info');
  if (batch) return [...usual('prompts completion_ids'), ...all];
  if (completion !== undefined && completion !== 'completion') return all;
  return [['completion', as] as const, ...usual('prompt answer state task info'), ...all];
}

function inspectBinding(columns: Columns, given: Map<string, ArgumentSource>): Binding {
  const choices = CHOICES.find((name) => Array.isArray(columns.sample[name]));
  const sources = new Map<string, ArgumentSource>([
    ['completion', { from: 'completion' }],
    // Inspect's tasks give their scorers the answer alone, not the worked solution around it.
    ['target', { from: 'final' }],
    ['prompt', promptAs({ from: 'completion' }, columns) ?? { from: 'constant', json: '""' }],
    ['choices', choices ? { from: 'column', path: [choices] } : { from: 'constant', json: 'null' }],
    ['row', { from: 'row' }],
  ]);
  checkNames([...given.keys()], [...sources.keys()]);
  const all = [...new Map([...sources, ...given])];
  return { style: 'inspect', arguments: all.map(([name, source]) => ({ name, source, byPosition: false })) };
}

function promptColumn({ sample, gold }: Columns): string | undefined {
  return PROMPT.find((name) => Object.hasOwn(sample, name) && name !== gold[0]);
}

/** A framework passes the prompt in the same form as the completion. */
function promptAs(completion: ArgumentSource, columns: Columns): ArgumentSource | undefined {
  const column = promptColumn(columns);
  if (column === undefined) return undefined;
  const asChat = completion.from === 'messages' && typeof columns.sample[column] === 'string';
  return { from: asChat ? 'question' : 'column', path: [column] };
}

function givesGold(source: ArgumentSource, { gold }: Columns): boolean {
  return source.from === 'final' || (source.from === 'column' && source.path.join() === gold.join());
}

function singular(name: string): string {
  return name.toLowerCase().replace(/(?<!^an|s)s$/, '');
}

const BIND_MEND =
  'Give --bind NAME=SOURCE, where SOURCE is completion, messages, gold, final, prompt, row or a column.';

function sourceNamed(text: string, columns: Columns): ArgumentSource {
  if (text === 'completion' || text === 'messages' || text === 'final' || text === 'row') return { from: text };
  if (text === 'gold') return { from: 'column', path: columns.gold };
  const path = Object.hasOwn(columns.sample, text) ? [text] : text.split('.');
  const step = (cell: Json | undefined, key: string): Json | undefined =>
    isObject(cell) || Array.isArray(cell) ? Object.getOwnPropertyDescriptor(cell, key)?.value : undefined;
  if (path.reduce(step, columns.sample) !== undefined) return { from: 'column', path };
  const prompt = text === 'prompt' ? promptAs({ from: 'completion' }, columns) : undefined;
  if (prompt) return prompt;
  throw new MustfailError('usage', `${unknownName('column', text, Object.keys(columns.sample))} ${BIND_MEND}`);
}

function checkNames(given: string[], known: string[]): void {
  const unknown = given.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new MustfailError('usage', `--bind: ${unknownName('parameter', unknown, known)}`);
}

function unbound(name: string, signature: Signature, { sample }: Columns): MustfailError {
  const known = `The columns are ${Object.keys(sample).join(', ')}.`;
  return new MustfailError('usage', `Nothing fits the parameter "${name}" of ${signature.name}. ${known} ${BIND_MEND}`);
}
