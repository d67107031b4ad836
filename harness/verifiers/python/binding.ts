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
  /** The library that it, or its file, is made with. */
  library?: 'verifiers' | 'verifiers-v1' | 'autoevals';
  /** It is a whole Rubric of verifiers, and not one of its functions. */
  whole?: boolean;
  /** The Rubric that holds it, as an expression in `module`, and the names of what that gives to its functions. */
  rubric?: { at: string; objects: string[] };
  /** Its file has a `parser`. */
  parser?: boolean;
  /** Its release of verifiers passes messages as objects of its own. */
  typed?: boolean;
}

export interface Parameter {
  name: string;
  kind: 'POSITIONAL_ONLY' | 'POSITIONAL_OR_KEYWORD' | 'KEYWORD_ONLY' | 'VAR_POSITIONAL' | 'VAR_KEYWORD';
  required: boolean;
}

/**
 * `messages` is the completion as a chat, and `question` a column as one. `final` is the answer that was found in the
 * gold column. `context` is the row with the cell at `path` added as `gold`. `tokens` has a number for each word.
 * `parsed` is the completion's value if it is JSON, and `value` that of the final answer. The fields of a `record` can
 * be read as keys and as attributes, and are added to those of `over`. `typed` turns messages into verifiers' own,
 * `rubric` is an object of the grader's Rubric, and `logger` is a function that does nothing.
 */
export type ArgumentSource =
  | { from: 'completion' | 'messages' | 'parsed' | 'final' | 'value' | 'row' | 'tokens' | 'parser' | 'logger' }
  | { from: 'record'; fields: Record<string, ArgumentSource>; over?: ArgumentSource }
  | { from: 'list' | 'typed'; of: ArgumentSource }
  | { from: 'column' | 'question' | 'context'; path: string[] }
  | { from: 'rubric'; name: string }
  | { from: 'constant'; json: string };

export interface Argument {
  name: string;
  source: ArgumentSource;
  byPosition: boolean;
  /** It goes to `**kwargs`. */
  extra?: true;
  /** A batch has one of it, and not one for each completion. */
  shared?: true;
}

export interface Binding {
  /** A `batch` takes a list for each argument and returns a list, as TRL's reward functions do. */
  style: 'single' | 'batch' | 'inspect';
  arguments: Argument[];
  /** The framework that calls a grader in this way. */
  convention?: string;
  /** The call is made off the main thread. */
  thread?: true;
  /** The least score that passes, where the framework has one. */
  threshold?: number;
  /** What is other here than in the framework's own call. */
  departure?: Departure;
  /** It is only likely that the framework is the grader's. */
  unsure?: true;
}

export type Departure = 'text' | 'messages' | 'dictionaries' | 'main-thread';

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

/** The ways to call a grader of no known framework, the likeliest first. They differ in whether the completion is text or a chat. */
export function bindingsOf(signature: Signature, columns: Columns, overrides: Record<string, string> = {}): Binding[] {
  const { parameters } = signature;
  const named = parameters.filter(({ kind }) => !kind.startsWith('VAR_'));
  const given = sourcesNamed(signature, columns, overrides);
  const takesAnyName = hasKwargs(signature);
  const names = named.map(({ name }) => name);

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
    const gold = goldOf(columns);
    const hasGold = [...sources.values()].some((source) => givesGold(source, columns));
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
    const extras = takesAnyName ? [...given, ...keywordsFor(completion, as, columns)] : [];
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

/**
 * The call of a framework that passes `offered` by keyword. A data set is often renamed before it is trained on, so a
 * parameter that the framework would not fill is bound by its name.
 */
export function keywordArguments(
  signature: Signature,
  columns: Columns,
  overrides: Record<string, string>,
  offered: Record<string, ArgumentSource>,
): Argument[] {
  const sources = new Map([...Object.entries(offered), ...sourcesNamed(signature, columns, overrides)]);
  const named = signature.parameters.filter(({ kind }) => !kind.startsWith('VAR_'));
  const hasGold = (): boolean => named.some(({ name }) => givesGold(sources.get(name), columns));
  for (const { name, required } of named.filter((each) => !sources.has(each.name))) {
    const source = sourceFor(name, { from: 'completion' }, columns);
    if (!required && (hasGold() || !givesGold(source, columns))) continue;
    const found = source ?? standInFor(name, columns) ?? (hasGold() ? undefined : goldOf(columns));
    if (found === undefined) throw unbound(name, signature, columns);
    sources.set(name, found);
  }
  const own = named.flatMap(({ name, kind }): Argument[] => {
    const source = sources.get(name);
    return source ? [{ name, source, byPosition: kind === 'POSITIONAL_ONLY' }] : [];
  });
  const rest = hasKwargs(signature) ? [...sources].filter(([name]) => !takes(signature, name)) : [];
  return [...own, ...rest.map(([name, source]): Argument => ({ name, source, byPosition: false, extra: true }))];
}

export function takes({ parameters }: Signature, ...names: string[]): boolean {
  return parameters.some(({ name, kind }) => names.includes(name) && !kind.startsWith('VAR_'));
}

export function hasKwargs({ parameters }: Signature): boolean {
  return parameters.some(({ kind }) => kind === 'VAR_KEYWORD');
}

export function goldOf({ gold }: Columns): ArgumentSource {
  return { from: 'column', path: gold };
}

export function everyColumn({ sample }: Columns): Record<string, ArgumentSource> {
  return Object.fromEntries(Object.keys(sample).map((key) => [key, { from: 'column', path: [key] }]));
}

export function constant(value: Json): ArgumentSource {
  return { from: 'constant', json: JSON.stringify(value) };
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
  const json = new Map(Object.entries({ task: '"default"', data_source: '""' })).get(name);
  if (json !== undefined) return { from: 'constant', json };
  return PROMPT.includes(singular(name)) ? { from: 'constant', json: name.endsWith('s') ? '[""]' : '""' } : undefined;
}

/** What `**kwargs` gets: every column, and for a grader of `completion` the names that such graders look for. */
function keywordsFor(completion: string | undefined, as: ArgumentSource, columns: Columns) {
  const all = Object.entries(everyColumn(columns));
  if (completion !== undefined && completion !== 'completion') return all;
  const usual = words('prompt answer state task info').map(
    (name) => [name, (sourceFor(name, as, columns) ?? standInFor(name, columns)) as ArgumentSource] as const,
  );
  return [['completion', as] as const, ...usual, ...all];
}

function promptColumn({ sample, gold }: Columns): string | undefined {
  return PROMPT.find((name) => Object.hasOwn(sample, name) && name !== gold[0]);
}

/** A framework passes the prompt in the same form as the completion. */
export function promptAs(completion: ArgumentSource, columns: Columns): ArgumentSource | undefined {
  const column = promptColumn(columns);
  if (column === undefined) return undefined;
  const asChat = completion.from === 'messages' && typeof columns.sample[column] === 'string';
  return { from: asChat ? 'question' : 'column', path: [column] };
}

function givesGold(source: ArgumentSource | undefined, { gold }: Columns): boolean {
  return source?.from === 'final' || (source?.from === 'column' && source.path.join() === gold.join());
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

function sourcesNamed(signature: Signature, columns: Columns, overrides: Record<string, string>) {
  const known = signature.parameters.filter(({ kind }) => !kind.startsWith('VAR_')).map(({ name }) => name);
  const sources = new Map(Object.entries(overrides).map(([name, text]) => [name, sourceNamed(text, columns)]));
  const unknown = hasKwargs(signature) ? undefined : [...sources.keys()].find((name) => !known.includes(name));
  if (unknown !== undefined) throw new MustfailError('usage', `--bind: ${unknownName('parameter', unknown, known)}`);
  return sources;
}

function unbound(name: string, signature: Signature, { sample }: Columns): MustfailError {
  const known = `The columns are ${Object.keys(sample).join(', ')}.`;
  return new MustfailError('usage', `Nothing fits the parameter "${name}" of ${signature.name}. ${known} ${BIND_MEND}`);
}
