import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { markupText } from '../../base/markup.js';
import { builtFile, version } from '../../base/package.js';
import { byCause } from '../entries.js';
import { type Block, type Lead, SIGNS, STORIES_A_BUNDLE, type Story } from '../page.js';
import type { Tell, View } from '../types.js';

/** One file that needs nothing else. Its policy lets its own script and style run, and forbids every request. */
export async function renderHtml(viewOf: (tell: Tell) => Promise<View>): Promise<string> {
  const bundles: string[] = [];
  const stories: Story[] = [];
  const quoted: string[] = [];
  const { lead, entries, overview } = await viewOf((story) => {
    quoted.push([...new Set([...story.panels, ...story.steps].flatMap(({ blocks }) => textsOf(blocks)))].join('\n'));
    if (stories.push(story) === STORIES_A_BUNDLE) bundles.push(packed(stories.splice(0)));
  });
  if (stories.length > 0) bundles.push(packed(stories));
  for (const [index, item] of overview?.list.items.entries() ?? []) item.text ??= quoted[index];
  const findings = byCause(entries).map(({ title, mark, link, blocks }) => ({ title, mark, link, blocks }));

  const script = readFileSync(builtFile('harness/report/browser/main.js'), 'utf8');
  const style = readFileSync(builtFile('harness/report/browser/style.css'), 'utf8');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyOf(script, style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${markupText(lead.name)} · mustfail</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
${headerOf(lead)}
<main><p class="quiet">The heat map and the stories need scripts, which are switched off here. Open this file in a browser.</p></main>
<footer>Made by mustfail ${version}. <code>mustfail verify</code> checks the evidence; this page does not.</footer>
${[packed({ ...overview, findings }), ...bundles].map((data) => `<script type="application/gzip">${data}</script>`).join('\n')}
<script>${script}</script>
</body>
</html>
`;
}

/** What came from the user's data or the verifier, without the report's own sentences. */
function textsOf(blocks: Block[]): string[] {
  return blocks.flatMap((block) => {
    if (block.type === 'fold') return textsOf(block.blocks);
    if (block.type === 'facts') return block.facts.map(([, value]) => value);
    return block.type === 'diff' ? block.lines : block.type === 'quote' ? block.text : [];
  });
}

/** Base64 cannot close a tag, and the browser need not unpack a bundle until one of its stories is opened. */
function packed(value: unknown): string {
  return gzipSync(JSON.stringify(value)).toString('base64');
}

function policyOf(script: string, style: string): string {
  const source = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  return [
    "default-src 'none'",
    `script-src ${source(script)}`,
    `style-src ${source(style)}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');
}

function headerOf({ name, mark, badge, finding, headline, sentences, purpose, scripted }: Lead): string {
  return `<header>
<p class="brand"><b>mustfail</b> <span>${markupText(name)}</span> <span class="badge ${mark}">${SIGNS[mark]} ${markupText(badge)}</span></p>
<h1>${markupText(finding)}</h1>
<p class="quiet">${markupText(headline)}</p>
${purpose ? `<p class="purpose"><b>On purpose.</b> ${markupText(purpose)}</p>` : ''}
<ul>${sentences.map((sentence) => `<li>${markupText(sentence)}</li>`).join('')}</ul>
${scripted ? `<p class="scripted"><b>Scripted.</b> ${markupText(scripted)}</p>` : ''}
</header>`;
}
