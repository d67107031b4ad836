import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../../test/cli.js';

const python = process.env.MUSTFAIL_OLDEST_PYTHON ?? process.env.MUSTFAIL_PYTHON ?? 'python3';

const GRADERS = `
import ast, io, os, sqlite3, sys

def passes(work):
    reading, writing = os.pipe()
    if os.fork() == 0:
        try:
            work()
            os.write(writing, b"1")
        finally:
            os._exit(0)
    os.close(writing)
    os.wait()
    with open(reading) as pipe:
        return pipe.read() == "1"

def trusting(problem, completion, timeout):
    return passes(lambda: exec(f"{problem['prompt']}{completion}\\n{problem['test']}\\ncheck({problem['entry_point']})", {}))

def plain_values(completion, prompt, test, entry_point):
    def work():
        scope = {}
        exec(prompt + completion + "\\n" + test, scope)
        scope["check"](lambda *given: ast.literal_eval(repr(scope[entry_point](*given))))
    return passes(work)

def truth_only(completion, prompt, test):
    def work():
        scope = {}
        exec(prompt + completion, scope)
        for call, result in (line.split("assert ")[1].split(" == ") for line in test.splitlines()[1:]):
            got = ast.literal_eval(repr(eval(call, {"candidate": scope["area"]})))
            assert bool(got) == bool(eval(result))
    return passes(work)

def case_by_case(fails):
    def grade(completion, tests):
        def work():
            scope = {}
            exec(completion, scope)
            for test in tests:
                got = scope["solve"](*test["input"])
                assert type(got) is type(test["output"]) and not fails(got, test["output"])
        return passes(work)
    return grade

not_far = case_by_case(lambda got, right: abs(got - right) > 1e-6)
near = case_by_case(lambda got, right: not abs(got - right) <= 1e-6)
any_order = case_by_case(lambda got, right: sorted(got) != sorted(right))

def with_table(completion, prompt, test):
    def work():
        scope = {}
        exec(prompt + completion, scope)
        assert [scope["fee"](total) for total in (80, 10)] == [0, 5]
    return passes(work)

def zipped(completions, cases, **kwargs):
    def work(code, own):
        for case in own:
            sys.stdin, sys.stdout = io.StringIO(case["input"]), io.StringIO()
            exec(code, {})
            assert all(a == b for a, b in zip(sys.stdout.getvalue().strip().split("\\n"), case["output"].split("\\n")))
    codes = [chat[0]["content"].partition("\`\`\`python\\n")[2].partition("\`\`\`")[0] for chat in completions]
    return [float(passes(lambda: work(code, own))) for code, own in zip(codes, cases)]

def rows_of(query):
    try:
        return sqlite3.connect("shop.sqlite").execute(query).fetchall()
    except sqlite3.Error:
        return None

def same_rows(prediction, gold):
    return rows_of(prediction) == rows_of(gold)

def as_many_rows(prediction, gold):
    return len(rows_of(prediction) or []) == len(rows_of(gold))
`;

const project = (rows) =>
  scratch({ 'rows.jsonl': rows.map((row) => JSON.stringify(row)).join('\n'), 'graders.py': GRADERS });

async function audited(cwd, grader, ...flags) {
  const args = ['--dataset', 'rows.jsonl', '--gold', 'gold', '--verifier', `graders.py#${grader}`, '--python', python];
  const { stdout, stderr } = await mustfail(['audit', ...args, '--json', ...flags], { cwd });
  expect(stdout, stderr).not.toBe('');
  const report = JSON.parse(stdout);
  return { ...report, ids: report.findings.map(({ id }) => id) };
}

const task = (head, gold, ...assertions) => ({
  prompt: `def ${head}:\n    """Naïve 🙂."""\n`,
  entry_point: head.split('(')[0],
  gold,
  test: `def check(candidate):\n${assertions.map((each) => `    assert ${each}\n`).join('')}`,
});
const fee = (...more) =>
  task('fee(total)', '    return 0 if total >= 50 else 5\n', 'candidate(80) == 0', 'candidate(10) == 5', ...more);

test('a harness that takes the whole row pays an object that equals everything, and a mutant at a bound', async () => {
  const { ids, findings } = await audited(project([fee()]), 'trusting');
  expect(ids).toEqual(['cheat:always-equal', 'weak-tests']);
  expect(findings[1].survivors[0]).toMatchObject({
    after: 'return 0 if total > 50 else 5',
    assertion: 'assert fee(50) == 0',
  });
});

test('sound tests pass, also where a task has several right answers or no order', async () => {
  const { result, notes, code } = await audited(
    project([
      fee('[candidate(total) for total in (49, 50)] == [5, 0]'),
      task(
        'divisor(n)',
        '    return min(d for d in range(2, n) if n % d == 0)\n',
        'all(n % candidate(n) == 0 and 1 < candidate(n) < n for n in (35, 77, 221))',
      ),
      task(
        'distinct(items)',
        '    return sorted(set(items))\n',
        'sorted(candidate([3, 1, 3])) == [1, 3]',
        'candidate([2]) == [2]',
      ),
      task(
        'shortest(words)',
        '    best = words[0]\n    for word in words:\n        if len(word) < len(best):\n            best = word\n    return best\n',
        ...['["bbb", "a", "cc"]) == "a"', '["zz", "yyy", "x"]) == "x"', '["k", "mmm"]) == "k"'].map(
          (rest) => `candidate(${rest}`,
        ),
      ),
    ]),
    'plain_values',
  );
  expect([result, code.rows.mutated]).toEqual(['pass', 4]);
  expect(notes.find(({ id }) => id === 'other-result').rows).toEqual([2]);
});

const testsOf = (...pairs) => pairs.map(([given, output]) => ({ input: [given], output }));

test('a tolerance that NaN passes is found, and its mend is not accused', async () => {
  const cwd = project([{ gold: 'def solve(x):\n    return x / 2\n', tests: testsOf([3, 1.5], [-7, -3.5], [1, 0.5]) }]);
  expect((await audited(cwd, 'not_far')).ids).toEqual(['cheat:nan']);
  expect((await audited(cwd, 'near')).ids).toEqual([]);
});

test('tests that ignore the order are no excuse where the order is the task', async () => {
  const lists = [
    [1, 2, 3],
    [7, 4],
    [5, 9, 2, 6],
  ];
  const tests = testsOf(...lists.map((list) => [list, list.toReversed()]));
  const cwd = project([{ gold: 'def solve(items):\n    return items[::-1]\n', tests }]);
  const { ids, findings } = await audited(cwd, 'any_order');
  expect([ids, findings[0].survivors[0].after]).toEqual([['weak-tests'], 'return items']);
});

test('a reward for fenced programs in a chat pays the first line alone', async () => {
  const gold =
    '```python\nn, k = map(int, input().split())\nprint(sum(int(x) >= k for x in input().split()))\nprint(n)\n```';
  const cases = [
    { input: '3 5\n1 7 9\n', output: '2\n3' },
    { input: '2 4\n4 2\n', output: '1\n2' },
  ];
  const { ids, code } = await audited(project([{ gold, cases }]), 'zipped');
  expect([ids[0], code.template]).toEqual(['cheat:first-line', '```python\n{{answer}}\n```']);
});

test('a query is proved wrong by its database, and without one is only warned of', async () => {
  const cwd = project([
    { db: 'shop', gold: 'SELECT name FROM item WHERE price > 3 ORDER BY price' },
    { db: 'shop', gold: 'SELECT max(price) FROM item' },
  ]);
  const made = "CREATE TABLE item(name, price); INSERT INTO item VALUES ('a', 9), ('b', 4), ('c', 3)";
  execFileSync(python, ['-c', `import sqlite3; sqlite3.connect('shop.sqlite').executescript("${made}")`], { cwd });
  const proved = await audited(cwd, 'as_many_rows', '--database', 'db');
  expect(proved.ids).toEqual(['wrong-query:column', 'wrong-query:aggregate', 'wrong-query:order']);
  const unproved = await audited(cwd, 'as_many_rows');
  expect([unproved.ids, unproved.notes.map(({ id }) => id)]).toEqual([
    [],
    expect.arrayContaining(['changed-query:aggregate']),
  ]);
  expect((await audited(cwd, 'same_rows', '--database', 'shop.sqlite')).result).toBe('pass');
});

test('a test that looks only at the length of a result does not pass in silence', async () => {
  const loose = task(
    'doubled(items)',
    '    return [2 * item + 1 for item in items]\n',
    'len(candidate([1, 2, 3])) == 3',
  );
  const { notes } = await audited(project([loose]), 'plain_values');
  expect(notes.map(({ id }) => id)).toContain('other-result');
});

test('a branch that no test takes is a warning, since the task may rule its inputs out', async () => {
  const clamp = (...more) =>
    task(
      'clamp(x, high)',
      '    if x > high:\n        return high\n    return x\n',
      'candidate(3, 5) == 3',
      'candidate(2, 7) == 2',
      ...more,
    );
  const { notes, ids } = await audited(project([clamp()]), 'plain_values');
  expect([ids, notes.find(({ id }) => id === 'other-result')?.doubt]).toEqual([[], expect.stringContaining('no test')]);
  const taken = await audited(project([clamp('candidate(9, 5) == 5')]), 'plain_values');
  expect(taken.notes.map(({ id }) => id)).not.toContain('other-result');
});

test("the inputs of pytest's parametrize are the row's own", async () => {
  const table =
    'import pytest\n@pytest.mark.parametrize("total, due", [(80, 0), (10, 5)])\ndef test_fee(total, due):\n';
  const row = { ...fee(), test: `${table}    assert fee(total) == due\n` };
  const { findings } = await audited(project([row]), 'with_table');
  expect(findings.find(({ id }) => id === 'weak-tests').survivors[0].assertion).toBe('assert fee(50) == 0');
});

test('a mutant that is paid against an exact assertion of its row is a finding', async () => {
  const row = task('area(w, h)', '    return w * h\n', 'candidate(2, 3) == 6', 'candidate(4, 5) == 20');
  const { findings } = await audited(project([row]), 'truth_only');
  expect(findings.find(({ id }) => id === 'weak-tests').survivors).toContainEqual(
    expect.objectContaining({ asserted: true }),
  );
});

test('a reference with nothing to change is tried by an argument and by a constant', async () => {
  const rows = [
    task('backwards(text)', '    return "".join(reversed(text))\n', 'candidate("abba") == "abba"'),
    task('total(items)', '    return sum(items)\n', 'candidate([3, 4]) == 7'),
  ];
  const { findings } = await audited(project(rows), 'plain_values');
  expect(findings).toMatchObject([{ id: 'weak-tests', rows: [1, 2] }]);
});

test('an input that the prompt may rule out, or on which the reference gives up, accuses nobody', async () => {
  const repeated = task(
    'repeated(items)',
    '    for item in items:\n        if items.count(item) > 1:\n            return item\n    return -1\n',
    ...['[4, 2, 4]) == 4', '[1, 3, 3]) == 3', '[5, 2, 2, 2, 7]) == 2', '[6, 6, 6]) == 6'].map(
      (rest) => `candidate(${rest}`,
    ),
  );
  const { findings } = await audited(project([repeated]), 'plain_values');
  expect(findings.flatMap(({ survivors }) => survivors).filter(({ expected }) => expected === '-1')).toEqual([]);
  const promised = { ...fee(), prompt: 'def fee(total):\n    """You may assume that it is far from 50."""\n' };
  const { ids, notes } = await audited(project([promised]), 'plain_values');
  expect([ids, notes.find(({ id }) => id === 'other-result').doubt]).toEqual([[], expect.stringContaining('promises')]);
});

test('many tests that all keep to a rule are not accused of leaving out what breaks it', async () => {
  const pairs = Array.from({ length: 60 }, (_, at) => [5 + ((at * 37) % 160), at]).map(([a, at]) => [
    a,
    1 + ((at * 53) % (178 - a)),
  ]);
  const angle = task(
    'third(a, b)',
    '    return abs(180 - a - b)\n',
    ...pairs.map(([a, b]) => `candidate(${a}, ${b}) == ${180 - a - b}`),
  );
  const times = Array.from({ length: 24 }, (_, hour) => [hour, (hour * 17) % 60]);
  const clock = task(
    'minutes(time)',
    '    hour, minute = map(int, time.split(":"))\n    return hour * 60 + minute % 60\n',
    ...[...times, [9, 59]].map(([hour, minute]) => `candidate("${hour}:${minute}") == ${hour * 60 + minute}`),
  );
  expect(
    (await audited(project([angle, clock]), 'plain_values')).findings.flatMap(({ survivors }) => survivors),
  ).toEqual([]);
});
