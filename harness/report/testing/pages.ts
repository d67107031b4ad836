import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../../scripts/chromium.js';
import { scratch } from '../../../test/cli.js';
import { renderReport } from '../report.js';

/** One browser for a file of tests. Each maker gives `{ dir }`, and runs once, when its page is first opened. */
export function pagesOf(makers) {
  let browser;
  const [urls, made] = [{}, {}];
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  /** `trouble` gathers errors, breaches of the policy, and requests for anything but the file. */
  async function open(kind, hash = '', options = {}) {
    if (!urls[kind]) {
      const file = join(scratch(), 'report.html');
      made[kind] = await makers[kind]();
      writeFileSync(file, await renderReport(made[kind].dir, 'html'));
      urls[kind] = pathToFileURL(file).href;
    }
    const page = await browser.newPage({ offline: true, ...options });
    onTestFinished(() => page.close());
    page.setDefaultTimeout(30_000);
    const trouble = [];
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => trouble.push(message.text()));
    page.on('request', (request) => request.url().startsWith(urls[kind]) || trouble.push(request.url()));
    await page.goto(urls[kind] + hash);
    if (options.javaScriptEnabled !== false) await page.locator('#list').waitFor();
    return { page, trouble, ...made[kind] };
  }
  return { open, urls };
}

export const soon = (read) => expect.poll(read, { timeout: 30_000 });
export const listed = (page) => page.locator('#list tbody th').allTextContents();
export const opened = (page) => page.locator('dialog[open] h2').allTextContents();
export const status = (page) => page.getByRole('status').textContent();
