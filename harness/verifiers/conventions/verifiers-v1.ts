// verifiers 0.4: `Task.score` in v1/task.py. python/verifiers_task.py makes the task and its trace.
import { constant, everyColumn, keywordArguments, promptAs, takes } from '../python/binding.js';
import { type Convention, TEXT } from './types.js';

export const verifiersV1: Convention = {
  name: 'verifiers v1',
  /** The parameters are the completion, the prompt, and the fields of the task's data. */
  bindingsOf({ signature, columns, overrides }) {
    if (signature?.library !== 'verifiers-v1') return [];
    const fields = Object.entries(everyColumn(columns)).filter(([name]) => takes(signature, name));
    const offered = {
      ...Object.fromEntries(fields),
      completion: TEXT,
      prompt: promptAs(TEXT, columns) ?? constant(''),
    };
    return [{ style: 'single', arguments: keywordArguments(signature, columns, overrides, offered) }];
  },
  lines({ signature: { name, whole }, values: { completion: _text, ...fields } }) {
    const given = Object.entries(fields).map(([field, value]) => `${JSON.stringify(field)}: ${value}`);
    const path = name.split('.');
    const owner = JSON.stringify((whole ? path : path.slice(0, -1)).join('.'));
    const reward = `getattr(task, ${JSON.stringify(path.at(-1))})`;
    return [
      'import operator, verifiers.v1 as vf',
      `kind = operator.attrgetter(${owner})(module)`,
      `task = kind(kind.data_type()(**{${given.join(', ')}}))`,
      'def score(text):',
      '    nodes = [vf.MessageNode(message=vf.UserMessage(content=task.data.prompt_text)), vf.MessageNode(parent=0, sampled=True, message=vf.AssistantMessage(content=text))]',
      '    trace = vf.Trace(task=vf.TraceTask(type="Task", data=task.data), state=vf.state.state_cls(type(task))(), agent=vf.AgentInfo(config=vf.AgentConfig()), nodes=nodes, is_completed=True, ok=True)',
      whole
        ? '    asyncio.run(task.score(trace)); return trace.reward'
        : `    return asyncio.run(vf.utils.decorators.invoke(${reward}, {"task": task.data, "trace": trace}))`,
    ];
  },
};
