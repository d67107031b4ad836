export const options = { dataset: 'data.jsonl', gold: 'query' };

function partsOf(sql, compared) {
  const plain = sql
    .toLowerCase()
    .replace(/[;\s]+$/, '')
    .replace(/\s+/g, ' ');
  const [lead, ...pieces] = plain.split(/\b(select|from|join|on|where|group by|order by|limit)\b/);
  if (lead.trim() || pieces.length < 4) return 'no query';
  const parts = pieces.flatMap((word, at) =>
    at % 2 === 0 && compared(word) ? `${word} ${pieces[at + 1].replaceAll(' ', '')}` : [],
  );
  return parts.sort().join('\n');
}
const comparing =
  (compared) =>
  (answer, { query }) =>
    partsOf(answer, compared) === partsOf(query, compared);

export const sound = { 'every-clause': { verifier: comparing(() => true) } };

export const faulty = {
  'spider-join-ignored': {
    fault:
      'Clause-by-clause matching never compares JOIN conditions, so a query joined on the wrong columns is an exact match.',
    reported: 'https://github.com/taoyds/spider/issues/47',
    verifier: comparing((word) => word !== 'on'),
  },
};
