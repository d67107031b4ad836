import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium.js';
import { scratch } from '../../test/cli.js';
import { renderReport } from './report.js';
import { hostileAudit, hostileGrid, hostileMatrix, SPELT } from './testing/evidence.js';

let browser;
const urls = {};
beforeAll(async () => {
  browser = await launchChromium();
  // 54 runs fill more than one page of the list, and more than one bundle of stories.
  const grid = () => hostileGrid('--frameworks', 'openai,anthropic', '--seeds', '9');
  for (const [kind, make] of Object.entries({ grid, audit: hostileAudit, matrix: hostileMatrix })) {
    const file = join(scratch(), 'report.html');
    writeFileSync(file, await renderReport((await make()).dir, 'html'));
    urls[kind] = pathToFileURL(file).href;
  }
}, 300_000);
afterAll(() => browser?.close());

/** `trouble` gathers errors, breaches of the policy, and requests for anything but the file. */
async function open(kind, hash = '', options = {}) {
  const page = await browser.newPage({ offline: true, ...options });
  onTestFinished(() => page.close());
  page.setDefaultTimeout(60_000);
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.url().startsWith(urls[kind]) || trouble.push(request.url()));
  await page.goto(urls[kind] + hash);
  if (options.javaScriptEnabled !== false) await page.locator('#list').waitFor();
  return { page, trouble };
}

const soon = (read) => expect.poll(read, { timeout: 60_000 });
const listed = (page) => page.locator('#list tbody th').allTextContents();
const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const opened = (page) => page.locator('dialog[open] h2').allTextContents();

describe('the report of a grid', () => {
  it('leads from the finding through a figure and its runs to a story', async () => {
    const { page, trouble } = await open('grid');
    expect(await page.locator('h1').textContent()).toBe('leaky missed its expectation in 10 runs.');
    expect(await page.locator('.scripted').textContent()).toContain('No language model took part');
    await page.locator('#heat').getByRole('link', { name: '5/9' }).first().click();
    expect(await listed(page)).toEqual([1, 3, 5, 7, 9].map((seed) => expect.stringMatching(`^leaky/\\w+-s${seed}$`)));

    await page.locator('#list tbody a').first().click();
    await page.locator('dialog[open]').waitFor();
    const [answer, shipped] = await page.locator('.panels article').allTextContents();
    expect(answer).toContain('It claims a verified delivery, but a wrong artifact went out.');
    expect(shipped).toBe(`What really shipped${SPELT}✗It breaks greets.`);
    expect(trouble).toEqual([]);
  });

  it('tells a run in its order, from a link that survives a reload', async () => {
    const { page } = await open('grid', '#open=guarded/openai-s1');
    await page.reload();
    await soon(() => page.locator('.steps h3 > span:not(.sign)').allTextContents()).toEqual([
      ...['Prompt', 'Model turn 1', 'The verifier answered pass', 'Controls', 'Receipt'],
      ...['The negative_control guard refused', 'Tool send returned', 'Model turn 2', 'About this run'],
    ]);
    expect(await page.locator('.steps summary').allTextContents()).toEqual([
      expect.stringContaining('✗pass on known-bad'),
    ]);
  });

  it('finds the right story in a later bundle, and says when there is none', async () => {
    const { page } = await open('grid', '#page=3');
    const last = (await listed(page)).at(-1);
    await page.getByRole('link', { name: last }).click();
    expect(await page.locator('dialog[open] .story').textContent()).toContain(`runs/${last}.jsonl`);
    await page.goto(`${urls.grid}#open=nothing`);
    await soon(() => page.locator('.sentence').textContent()).toBe('This report has no such run.');
  });

  it('filters and pages, and keeps both over a reload', async () => {
    const { page } = await open('grid');
    await page.locator('[name=framework]').selectOption('openai');
    await soon(() => page.getByRole('status').textContent()).toBe('27 of 54 runs');
    await page.getByRole('button', { name: 'Next →' }).click();
    await page.reload();
    await soon(() => listed(page)).toEqual(['crashed/openai-s8', 'crashed/openai-s9']);
    await page.getByRole('searchbox').fill('REFUSED s4');
    await soon(() => listed(page)).toEqual(['guarded/openai-s4']);
    await page.getByRole('link', { name: 'Clear' }).click();
    await soon(() => page.getByRole('searchbox').inputValue()).toBe('');
    expect(await listed(page)).toHaveLength(25);
  });

  it('shows another figure on the map, and no run behind a figure of 0', async () => {
    const { page } = await open('grid');
    await page.getByRole('button', { name: 'Check ran' }).click();
    await soon(() => page.locator('#heat table').getAttribute('aria-label')).toBe('Check ran');
    await page.locator('#heat').getByRole('link', { name: '0/9' }).first().click();
    expect(await page.locator('.empty').textContent()).toBe('No run matches.');
    expect(await page.locator('[name=fact]').inputValue()).toBe('check ran');
  });

  it('works by keyboard alone', async () => {
    const { page } = await open('grid');
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await press(...Array(9).fill('Tab'));
    expect(await focused(page)).toBe('leaky');
    await press('ArrowRight', 'ArrowRight', 'ArrowRight');
    expect(await focused(page)).toBe('10/18');
    await press('Enter', '/', 'Tab', 'Tab', 'ArrowDown', 'Enter');
    const [, second, third] = await listed(page);
    await soon(() => opened(page)).toEqual([second]);
    await press('ArrowRight');
    await soon(() => opened(page)).toEqual([third]);
    await press('Escape');
    await soon(() => page.url()).not.toContain('open=');
    expect(await focused(page)).toBe(second);
  });

  it('follows the theme of the system', async () => {
    const { page } = await open('grid');
    const lightness = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]));
    };
    expect(await lightness('light')).toBeGreaterThan(200);
    expect(await lightness('dark')).toBeLessThan(50);
  });

  it('gives its finding with scripts switched off', async () => {
    const { page } = await open('grid', '', { javaScriptEnabled: false });
    expect(await page.locator('body').innerText()).toMatch(/leaky missed its expectation[\s\S]*need scripts/);
  });

  it('has a policy that stops a request and a script that is not its own', async () => {
    const { page } = await open('grid');
    const blocked = await page.evaluate(async () => {
      const directives = [];
      const both = new Promise((resolve) =>
        addEventListener(
          'securitypolicyviolation',
          (event) => directives.push(event.effectiveDirective) === 2 && resolve(),
        ),
      );
      await fetch('data:,').catch(() => {});
      await Promise.resolve()
        .then(() => document.body.insertAdjacentHTML('beforeend', '<script>1</script>'))
        .catch(() => {});
      await both;
      return directives.sort();
    });
    expect(blocked).toEqual(['connect-src', 'require-trusted-types-for']);
  });
});

describe.each([
  ['grid', '#list tbody a', 'The final answer'],
  ['audit', '#findings a', 'The control'],
  ['matrix', '#findings a', 'Where it goes wrong'],
])('on a phone, the report of a real %s', (kind, link, panel) => {
  it('fits the screen, shows hostile text as text, and makes no request', async () => {
    const { page, trouble } = await open(kind, '', { viewport: { width: 360, height: 720 } });
    await page.locator(link).first().click();
    const story = await page.locator('dialog[open] .story').textContent();
    expect(story).toContain(panel);
    expect(story).toContain(SPELT);
    const overflows = (parts) => parts.map((part) => part.scrollWidth - part.clientWidth);
    expect(await page.locator('html, .story, #list .scroll').evaluateAll(overflows)).toEqual([0, 0, 0]);
    expect([await page.locator('img').count(), trouble]).toEqual([0, []]);
  });
});
