// verifiers 0.1.14: `score_objects` and `group_score_objects` in rubrics/rubric.py.
import {
  type ArgumentSource,
  type Binding,
  constant,
  everyColumn,
  goldOf,
  keywordArguments,
  promptAs,
  type Signature,
  takes,
} from '../python/binding.js';
import { type Callee, type Convention, MESSAGES, ROW, record, TEXT } from './types.js';

const GROUP_NAMES = ['prompts', 'completions', 'answers', 'states', 'tasks', 'infos'];

export const verifiers: Convention = {
  name: 'verifiers',
  bindingsOf(callee) {
    const { signature, name, source, overrides } = callee;
    if (!signature || !takes(signature, 'completion', 'completions', 'state', 'states')) return [];
    const isOfFile = signature.library === 'verifiers';
    if (!isOfFile && !takes(signature, 'parser', 'states', 'infos') && !takesOnlyState(signature)) return [];
    const call = (form: 'typed' | 'dictionaries' | 'text'): Binding => callOf(callee, signature, form);
    if ('completion' in overrides || 'completions' in overrides) return [call('dictionaries')];
    if (!isOfFile) return [call('dictionaries'), call('text')];
    // A file that builds its Rubric inside a function may also hold functions that no Rubric calls.
    const listed = source
      .match(/(?:Rubric|add_reward_func|add_metric)\([^)]*/g)
      ?.join()
      .split(/\W+/);
    const isReward = signature.whole || signature.rubric || takes(signature, 'parser') || listed?.includes(name);
    const others = (signature.typed ? (['dictionaries', 'text'] as const) : (['text'] as const)).map(
      (departure): Binding => ({ ...call(departure), departure, ...(!isReward && { unsure: true }) }),
    );
    return [call(signature.typed ? 'typed' : 'dictionaries'), ...others];
  },
  lines({ grader, signature, values }) {
    if (!signature.whole) return undefined;
    return [
      `found = ${grader}`,
      'found = found() if callable(found) else found',
      'def score(text):',
      `    state = ${values.state}`,
      '    asyncio.run(getattr(found, "rubric", found).score_group([state]))',
      '    return state["reward"]',
    ];
  },
};

function takesOnlyState(signature: Signature): boolean {
  return signature.parameters[0]?.name === 'state' && !takes(signature, 'completion', 'output', 'response', 'action');
}

function callOf(
  { columns, overrides }: Callee,
  signature: Signature,
  form: 'typed' | 'dictionaries' | 'text',
): Binding {
  const written = (of: ArgumentSource): ArgumentSource => (form === 'typed' ? { from: 'typed', of } : of);
  const asked = promptAs(form === 'text' ? TEXT : MESSAGES, columns);
  const { info = ROW, task = ROW, ...others } = everyColumn(columns);
  const own = {
    prompt: asked ? written(asked) : constant(form === 'text' ? '' : [{ role: 'user', content: '' }]),
    completion: form === 'text' ? TEXT : written(MESSAGES),
    answer: goldOf(columns),
    info,
    task,
  };
  const nothing = constant(null);
  const turn = record({ prompt: own.prompt, completion: own.completion, reward: nothing, advantage: nothing });
  const ending = { is_completed: constant(true), is_truncated: constant(false), error: nothing };
  // An environment's setup_state often copies columns into the state, so it has them all.
  const state = record(
    { ...own, ...ending, input: ROW, trajectory: { from: 'list', of: turn } },
    { from: 'context', path: columns.gold },
  );
  const held = signature.rubric?.objects.map((name) => [name, { from: 'rubric', name }]);
  const objects: Record<string, ArgumentSource> = Object.fromEntries(
    held ?? (signature.library ? [['parser', { from: 'parser' }]] : []),
  );
  const isGroup = takes(signature, ...GROUP_NAMES.filter((name) => !(name in others)));
  const each = Object.entries({ ...own, state }).map(([name, value]) => [isGroup ? `${name}s` : name, value]);
  const offered = { ...(!isGroup && others), ...Object.fromEntries(each), ...objects };
  return {
    style: isGroup ? 'batch' : 'single',
    arguments: keywordArguments(signature, columns, overrides, offered).map((argument) =>
      ['parser', 'rubric'].includes(argument.source.from) ? { ...argument, shared: true } : argument,
    ),
  };
}
