import type { AST } from '@eslint-community/regexpp';
import { nodesIn } from '../../spec/pattern-syntax.js';
import { type Sampling, sampleOf } from './sample.js';
import { type Cut, either, type Stretch, type Weakener, type Weakening } from './weakening.js';

const MAX_BANNED_FORMS = 60;

/** A negative look-around that has lost one of the forms which it forbids, or that does not look everywhere. */
export function ofBan(ban: AST.LookaroundAssertion, weakener: Weakener): Weakening[] {
  return bannedForms(ban, weakener).flatMap(({ text, part }, index) => {
    const [size, ahead] = [text.length, ban.kind === 'lookahead'];
    const here = ([before, , after]: Cut): string[] => [
      before + text + after,
      ahead ? before + text + after.slice(size) : before.slice(0, -size) + text + after,
      ahead ? `${before}${text} ${after}` : `${before} ${text}${after}`,
    ];
    const further = ([before, , after]: Cut, pieces: string[]): string[] =>
      [after.length >> 1, after.length, 1].flatMap((at) =>
        pieces.flatMap((piece) =>
          [0, piece.length].map((over) => before + after.slice(0, at) + piece + after.slice(at + over)),
        ),
      );
    // The last of these is for white space, which at the very end a verifier may fairly trim away.
    const anywhere = (cut: Cut): string[] => [
      ...further(cut, [` ${text} `, text]),
      ...here(cut),
      text,
      ...further(cut, [`${text}x`]),
    ];
    const weakening = { ...either('forbidden-form', [ban], '', () => []), part };
    const others = [here, (cut: Cut) => further(cut, [`\n${text}\n`])].slice(0, index === 0 ? 2 : 0);
    return [anywhere, ...others].map((edits): Weakening => ({ ...weakening, edits }));
  });
}

/** A shortest match of a negative look-around for each of its alternatives, and for each member of a class in it. */
export function bannedForms(
  ban: AST.LookaroundAssertion,
  { flags, random }: Pick<Sampling, 'flags' | 'random'>,
): { text: string; part: Stretch }[] {
  const nodes = nodesIn(ban);
  const branches = nodes.filter((node) => node.type === 'Alternative' && node.parent.alternatives.length > 1);
  const members = nodes.filter(
    ({ parent }) => parent?.type === 'CharacterClass' && !/^\[\\[sS]\\[sS]\]$/.test(parent.raw),
  );
  const forms = new Map<string, Stretch>();
  for (const through of [...(branches.length > 0 ? branches : [undefined]), ...members].slice(0, MAX_BANNED_FORMS)) {
    for (const least of through?.type === 'CharacterClassRange' ? [true, false] : [true]) {
      const text = sampleOf(ban, { flags, random, through, least });
      const branch = branches.findLast(({ start, end }) => through && start <= through.start && through.end <= end);
      if (!forms.has(text)) forms.set(text, branch?.raw ? branch : ban);
    }
  }
  return [...forms].map(([text, part]) => ({ text, part }));
}
