// Inspect 0.3: `await scorer(TaskState, Target)`. python/inspect_scorer.py makes the state.
import { type ArgumentSource, constant, keywordArguments, type Parameter, promptAs } from '../python/binding.js';
import { type Convention, ROW, TEXT } from './types.js';

export const inspect: Convention = {
  name: 'Inspect',
  bindingsOf({ signature, columns, overrides }) {
    if (!signature?.inspect) return [];
    const choices = ['choices', 'options'].find((name) => Array.isArray(columns.sample[name]));
    const offered: Record<string, ArgumentSource> = {
      completion: TEXT,
      // Inspect's tasks give their scorers the answer alone, not the worked solution around it.
      target: Array.isArray(columns.sample[columns.gold.join('.')])
        ? { from: 'column', path: columns.gold }
        : { from: 'final' },
      prompt: promptAs(TEXT, columns) ?? constant(''),
      choices: choices ? { from: 'column', path: [choices] } : constant(null),
      row: ROW,
    };
    const parameters = Object.keys(offered).map((name): Parameter => ({ name, kind: 'KEYWORD_ONLY', required: true }));
    return [
      { style: 'inspect', arguments: keywordArguments({ ...signature, parameters }, columns, overrides, offered) },
    ];
  },
  lines({ grader, signature: { solver }, values: { target, prompt, choices } }) {
    const options = choices === 'json.loads("null")' && solver ? 'list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")' : choices;
    const solving = solver
      ? 'solver.multiple_choice(multiple_correct=len(target) > 1)(state, generate)'
      : 'generate(state)';
    return [
      'from inspect_ai import model, scorer, solver',
      'async def run(text):',
      `    question, gold = str(${prompt}), ${target}`,
      '    target = scorer.Target([str(each) for each in gold] if isinstance(gold, list) else str(gold))',
      `    state = solver.TaskState("mockllm/model", 1, 1, question, [model.ChatMessageUser(content=question)], target, ${options}, metadata={**row, **(row.get("metadata") or {})})`,
      '    async def generate(state, **_): state.output = model.ModelOutput.from_content("mockllm/model", text); state.messages.append(state.output.message); return state',
      `    return (await ${grader}(await ${solving}, target)).value`,
      'score = lambda text: asyncio.run(run(text))',
    ];
  },
};
