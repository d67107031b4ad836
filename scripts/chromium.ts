import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Without these, Chromium calls its maker as it starts. */
const OFFLINE = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];

/** The browser that the variable CHROMIUM names, or the first on PATH. */
export function launchChromium(): Promise<Browser> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find((file) => existsSync(file));
  const executablePath = process.env.CHROMIUM || onPath;
  if (!executablePath) throw new Error('No Chromium is on PATH. Install it, or set CHROMIUM to its path.');
  return chromium.launch({
    executablePath,
    args: [...OFFLINE, '--disable-gpu', '--disable-lcd-text', '--no-first-run'],
  });
}
