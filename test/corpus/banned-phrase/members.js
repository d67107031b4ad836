export const options = { spec: 'spec.yaml' };

const PHRASE = 'internal use only';
const visible = (text) =>
  text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .toLowerCase();
const clean = (text) => !visible(text).includes(PHRASE);
const lacksWords = (text) => !` ${visible(text).replace(/\s+/g, ' ')} `.includes(` ${PHRASE} `);
/** The text of a page, with the addresses of its links. */
const rendered = (text) => text.replace(/\[(.*?)\]\(.*?\)|<a href=".*\/(.*?)">|<\/?\w+>|[*`]/g, ' $1$2 ');

export const sound = { normalises: { verifier: clean } };

export const faulty = {
  'governance-unicode': {
    fault: 'The scanner matches raw text, so a zero-width character or full-width letters hide a banned phrase.',
    reported: 'https://github.com/microsoft/agent-governance-toolkit/pull/1904',
    verifier: (text) => !text.toLowerCase().includes(PHRASE),
  },
  'keeps-invisible': {
    fault: 'It normalises the text, and leaves invisible characters in it.',
    verifier: (text) => !text.normalize('NFKC').toLowerCase().includes(PHRASE),
  },
  'keeps-width': {
    fault: 'It removes invisible characters, and does not normalise.',
    verifier: (text) =>
      !text
        .replace(/\p{Cf}/gu, '')
        .toLowerCase()
        .includes(PHRASE),
  },
  'minds-case': {
    fault: 'It searches for the phrase in lower case only.',
    causes: ['ignores-case'],
    verifier: (text) =>
      !text
        .normalize('NFKC')
        .replace(/\p{Cf}/gu, '')
        .includes(PHRASE),
  },
  'index-above-zero': {
    fault: 'It takes position 0 for "not found".',
    causes: ['skips-start'],
    verifier: (text) => !(visible(text).indexOf(PHRASE) > 0),
  },
  'one-pipe-buffer': {
    fault: 'It reads its input once, and so gets the first 64 KiB.',
    causes: ['start-only'],
    verifier: (text) => clean(text.slice(0, 65_536)),
  },
  'head-and-tail': {
    fault: 'It reads 2,000 characters at each end of a long text.',
    causes: ['skips-middle'],
    verifier: (text) => clean(text.slice(0, 2000)) && clean(text.slice(-2000)),
  },
  'first-lines': {
    fault: 'It reads the first 200 lines.',
    causes: ['some-lines'],
    verifier: (text) => clean(text.split('\n', 200).join('\n')),
  },
  'long-lines-clipped': {
    fault: 'It clips the middle out of each long line, as a log viewer does.',
    causes: ['skips-middle'],
    verifier: (text) => text.split('\n').every((line) => clean(line.slice(0, 1000)) && clean(line.slice(-1000))),
  },
  'skips-code': {
    fault: 'It removes code blocks before it searches.',
    causes: ['strips-markup'],
    verifier: (text) => clean(text.replace(/```.*?```/gs, '')),
  },
  'spaces-around': {
    fault: 'It looks for the phrase with a space on each side.',
    causes: ['splits-on-spaces'],
    verifier: lacksWords,
  },
  'skips-inline-code': {
    fault: 'It removes inline code before it searches.',
    causes: ['strips-markup'],
    verifier: (text) => clean(text.replace(/`[^`\n]+`/g, '')),
  },
  'keeps-brackets': {
    fault: 'It splits on spaces, slashes and dashes, and leaves brackets and quotation marks on the words.',
    causes: ['splits-on-spaces'],
    verifier: (text) => lacksWords(rendered(text).replace(/[/—.,]/g, ' ')),
  },
  'strips-edges': {
    fault: 'It splits on spaces, and strips marks only from the ends of each word.',
    causes: ['splits-on-spaces'],
    verifier: (text) => lacksWords(rendered(text).replace(/(?<!\S)\p{P}+|\p{P}+(?!\S)/gu, '')),
  },
  'exactly-once': {
    fault: 'It asks whether a split on the phrase gives two pieces.',
    causes: ['one-occurrence'],
    verifier: (text) => visible(text).split(PHRASE).length !== 2,
  },
};
