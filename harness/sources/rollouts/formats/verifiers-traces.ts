// verifiers 0.4: `traces.jsonl`, with an `Episode` of `v1/episode.py` on each line.
import { columnsNamed, type Entry, fieldsOf, has, type LogFormat, textOf } from './format.js';

export const verifiersTraces: LogFormat = {
  name: 'verifiers 0.4',
  claims: (cells) => has(cells, 'task') && Array.isArray(cells.traces),
  read({ traces }) {
    const all = Array.isArray(traces) ? traces : [];
    // An episode that failed before its first trace still counts as a rollout.
    return (all.length > 0 ? all : [{}]).map((trace, at): Entry => {
      const { task, nodes, rewards, root_reply: reply } = fieldsOf(trace);
      const sampled = [nodes].flat().flatMap((node) => (fieldsOf(node).sampled ? (fieldsOf(node).message ?? []) : []));
      return {
        // As its `last_reply` gives it.
        completion: (textOf(reply) ?? textOf(sampled))?.trim(),
        columns: columnsNamed(Object.keys(fieldsOf(fieldsOf(task).data)), 'traces', String(at), 'task', 'data'),
        scores: Object.entries(fieldsOf(rewards)).map(([name, reward]) => [name, fieldsOf(reward).score]),
      };
    });
  },
};
