import RandExp from 'randexp';
import { createRandom } from '../../base/random.js';
import { defineSpec } from '../../spec/define.js';
import { assess } from '../assess.js';
import { drawControls } from '../draw.js';
import { ALL_KINDS } from './specs.js';

// Patterns are built and weakened here as lists of tokens, with none of the parsing or editing that the audit uses.

const WORDS = ['ID', 'ref', 'v', 'Total', 'fix', 'feat', 'beta', 'OK', 'item', '20'];
const MARKS = ['-', '\\.', ':', ' ', '_', '/', '@', '\\+', '#', ','];
const CLASSES = [
  '\\d',
  '[a-z]',
  '[A-Z]',
  '[0-9a-f]',
  '[1-9]',
  '[0-5]',
  '\\w',
  '[a-z0-9]',
  '[A-Za-z]',
  '[^ ]',
  '[^<>]',
  '\\S',
  '.',
  '\\s',
];
const COUNTS = ['', '', '+', '+', '*', '?', '{2}', '{4}', '{1,3}', '{2,8}', '{3,}'];
const NEEDS = ['(?=.*\\d)', '(?=.*[a-z])', '(?=.*[A-Z])', '(?=.*[!@#$%])', '(?=.{6,20}$)'];
const BANS = [['TODO', 'FIXME'], ['admin'], ['\\s'], ['\\.\\.', '--'], ['00']];
const ADDED = [...'_-. !/+,@gZ69'];

function drawItem(random, depth) {
  const roll = random.next();
  if (roll < 0.2) return [...random.pick(WORDS)];
  if (roll < 0.4) return [random.pick(MARKS)];
  if (roll < 0.8 || depth > 0) return [random.pick(CLASSES), random.pick(COUNTS)];
  if (roll < 0.85) return ['(?:', random.pick(MARKS.slice(0, 3)), random.pick(['\\d', '[a-z]']), '{1,3}', ')', '{1,4}'];
  // Only the group above is repeated: a weakening of an ambiguous one would backtrack without end.
  const branch = () => [1, 2].slice(random.integer(0, 1)).flatMap(() => drawItem(random, 1));
  const other = random.next() < 0.6 ? ['|', ...branch()] : [];
  return [random.pick(['(', '(?:']), ...branch(), ...other, ')', random.pick(['', '', '?'])];
}

function drawTokens(random) {
  const body = Array.from({ length: random.integer(1, 5) }, () => drawItem(random, 0)).flat();
  const roll = random.next();
  if (roll < 0.15) return ['^', ...random.shuffle(NEEDS).slice(0, random.integer(1, 3)), '.', '{8,24}', '$'];
  if (roll < 0.3)
    return [
      '^',
      '(?!.*(?:',
      ...random
        .pick(BANS)
        .flatMap((ban) => ['|', ban])
        .slice(1),
      '))',
      ...body,
      '.',
      '*',
      '$',
    ];
  if (roll < 0.4) return ['\\b', ...body, '\\b'];
  return roll < 0.55 ? body : ['^', ...body, '$'];
}

/** Every weakening of the tokens, as [its kind, source, flags]. */
function weakeningsOf(tokens, random) {
  const weakenings = [
    ['one line for all', tokens, 'm'],
    ['dot crosses lines', tokens, 's'],
  ];
  for (const [index, token] of tokens.entries()) {
    const add = (kind, other, over = 1) => weakenings.push([kind, tokens.toSpliced(index, over, other), '']);
    const counted = COUNTS.includes(tokens[index + 1]);
    const [, min, comma, max] = /^\{(\d+)(,?)(\d*)\}$/.exec(token) ?? [];
    if (['^', '$', '\\b'].includes(token)) add('anchor dropped', '');
    else if (NEEDS.includes(token)) add('look-ahead dropped', '');
    else if (token === '(?!.*(?:') {
      add('look-ahead dropped', '', tokens.indexOf('))') - index + 1);
      add('ban at the start only', '(?!(?:');
    } else if (token === '|' && index < tokens.indexOf('))')) add('banned form dropped', '', 2);
    else if (token === '+') add('bound widened', '*');
    else if (token === '?') add('bound widened', '{0,2}');
    else if (min !== undefined) {
      const most = comma ? max : min;
      for (const range of [
        `${min - 1},${most}`,
        `${min},${most && Number(most) + random.integer(1, 9)}`,
        `${min},`,
        '1,',
      ])
        add('bound widened', `{${range}}`);
    } else if (CLASSES.includes(token) && index > tokens.indexOf('))')) {
      for (const wider of [
        '.',
        '\\w',
        '\\S',
        `[${token.replace(/^\[|\]$/g, '')}\\${random.pick(ADDED)}]`.replace(/\\(\w\])$/, '$1'),
      ])
        add('class widened', wider);
      add('item dropped', '', 2);
      add('item made optional', `(?:${token}${tokens[index + 1]})?`, 2);
    } else if (token === ')' && tokens[index + 1] === '') add('item made optional', ')?');
    else if (!counted && index > tokens.indexOf('))') && /^\\?[^()|*]$/.test(token)) {
      add('item dropped', '');
      add('item made optional', `${token}?`);
      add(token.startsWith('\\') ? 'escape dropped' : 'class widened', '.');
    }
  }
  return weakenings.map(([kind, weaker, flags]) => [kind, weaker.join(''), flags]);
}

function textsLike(source, random, count) {
  const generator = new RandExp(source.replaceAll('\\b', ''));
  generator.max = 5;
  generator.randInt = random.integer;
  return Array.from({ length: count }, () => generator.gen());
}

/** Whether blind trial finds a text that the weakening accepts and the pattern rejects. */
function differs(pattern, weaker, example, random) {
  const drawn = [example, ...textsLike(weaker.source, random, 80)];
  const pieces = [...'x7 !-\n', '\n!\n', ...BANS.flat().map((ban) => ban.replaceAll('\\', ''))];
  const edited = drawn.map((text) =>
    [...text]
      .toSpliced(
        random.pick([0, text.length, random.integer(0, text.length)]),
        random.integer(0, 1),
        random.pick(pieces),
      )
      .join(''),
  );
  return [...drawn, ...edited].some((text) => !text.endsWith('\n') && weaker.test(text) && !pattern.test(text));
}

/** For each seed a pattern, with each of its weakenings that passes the example and differs, and whether an audit's controls blame it. */
export function weakeningTrials(seeds) {
  return seeds.flatMap((seed) => {
    const random = createRandom(seed, 'weakened patterns');
    const tokens = drawTokens(random);
    const pattern = new RegExp(tokens.join(''));
    const example = textsLike(pattern.source, random, 300).find((text) => text !== '' && pattern.test(text));
    if (example === undefined || pattern.test('')) return [];
    const spec = defineSpec({
      id: 'drawn',
      clauses: [{ id: 'form', matches: pattern.source, case: 'exact' }],
      examples: [{ artifact: example }],
    });
    // The weakenings run here with no time-out, so the long probes are left out.
    const controls = drawControls(spec, { seed, kinds: ALL_KINDS, depth: 'audit' }).controls.filter(
      ({ bytes }) => bytes.length < 80,
    );
    const isBlamed = (regex) =>
      assess(controls.map((control) => ({ control, verdict: regex.test(control.bytes) ? 'pass' : 'fail' }))).includes(
        'wrong',
      );
    if (isBlamed(pattern)) throw new Error(`The pattern ${pattern} itself is blamed.`);
    return weakeningsOf(tokens, random)
      .map(([kind, source, flags]) => ({ kind, weaker: new RegExp(source, flags) }))
      .filter(({ weaker }) => weaker.test(example) && differs(pattern, weaker, example, random))
      .map(({ kind, weaker }) => ({ kind, pattern, weaker, example, found: isBlamed(weaker) }));
  });
}
