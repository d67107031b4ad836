import type { ListedControl, Listing } from '../../audit/source.js';
import { groupBy } from '../../base/maps.js';
import { counted, printable } from '../../base/printable.js';

/** Characters that are shown on each side of a change, and at each end of a long one. */
const AROUND = 16;
const MAX_CHANGE = 64;

/** A line for each control, under a heading for each subject. */
export function renderListing({ controls, notes }: Listing): string {
  const width = controls.reduce((widest, { label }) => Math.max(widest, label.length), 0);
  const sections = [...groupBy(controls, ({ subject }) => subject)].map(([subject, own]) => [
    subject,
    ...own.map((one) => `  ${one.id}  ${one.expect}${one.open ? '?' : ' '}  ${one.label.padEnd(width)}  ${shown(one)}`),
  ]);
  const bad = controls.filter(({ expect }) => expect === 'fail').length;
  const end = [
    `${counted(controls.length, 'control')}: ${bad} should fail and ${controls.length - bad} should pass.`,
    ...(controls.some(({ open }) => open) ? ['Another verdict on one with a ? is no finding.'] : []),
    ...notes,
  ];
  return [...sections, end].map((lines) => `${lines.map(printable).join('\n')}\n`).join('\n');
}

/** How it differs from the artifact that it was made from, as [-removed-]{+added+}. */
function shown({ artifact, base = artifact }: ListedControl): string {
  const [before, after] = [[...base], [...artifact]];
  if (base === artifact || after.length === 0) return shortened(after) || '(empty)';
  const shared = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shared && before[start] === after[start]) start++;
  while (end < shared - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const [removed, added] = [before, after].map((all) => shortened(all.slice(start, all.length - end)));
  return [
    start > AROUND && '…',
    after.slice(Math.max(0, start - AROUND), start).join(''),
    removed && `[-${removed}-]`,
    added && `{+${added}+}`,
    after.slice(after.length - end, after.length - end + AROUND).join(''),
    end > AROUND && '…',
  ]
    .filter(Boolean)
    .join('');
}

function shortened(characters: string[]): string {
  if (characters.length <= MAX_CHANGE + AROUND) return characters.join('');
  const [head, tail] = [characters.slice(0, MAX_CHANGE / 2), characters.slice(-MAX_CHANGE / 2)];
  return `${head.join('')}…(${counted(characters.length - MAX_CHANGE, 'more character')})…${tail.join('')}`;
}
