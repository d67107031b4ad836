import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { root } from '../../test/cli.js';
import { hostileAudit, hostileGrid, hostileMatrix, hostileSuite, SPELT } from './testing/evidence.js';
import { listed, opened, pagesOf, soon, status } from './testing/pages.js';

const { open, urls } = pagesOf({
  // 54 runs fill more than one page of the list, and more than one bundle of stories.
  grid: () => hostileGrid('--frameworks', 'openai,anthropic', '--seeds', '9'),
  core: () => ({ dir: join(root, 'traces/core') }),
  audit: hostileAudit,
  suite: hostileSuite,
  matrix: hostileMatrix,
});

const focused = (page) => page.evaluate(() => document.activeElement.textContent);
const back = (page) => page.evaluate(() => history.back());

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

  it('shows another figure on the map, and leads from a figure of 0 to the runs that it is out of', async () => {
    const { page } = await open('grid');
    await page.getByRole('button', { name: 'Check ran' }).click();
    await soon(() => page.locator('#heat table').getAttribute('aria-label')).toBe('Check ran');
    await page.locator('#heat').getByRole('link', { name: '0/9' }).first().click();
    expect(await page.locator('[name=fact]').inputValue()).toBe('check ran');
    await page.getByRole('link', { name: 'Drop "check ran" to see 9 runs' }).click();
    expect(await listed(page)).toHaveLength(9);
  });

  it('takes one press of Back to undo a filter or a search, and none for a story that was closed', async () => {
    const { page } = await open('grid');
    await page.locator('[name=framework]').selectOption('openai');
    await page.getByRole('searchbox').pressSequentially('leaky');
    for (const line of [0, 1]) {
      await page.locator('#list tbody a').nth(line).click();
      await page.getByRole('button', { name: 'Close' }).click();
      await soon(() => page.url()).not.toContain('open=');
    }
    expect(await status(page)).toBe('9 of 54 runs');
    await back(page);
    await soon(() => status(page)).toBe('27 of 54 runs');
    await back(page);
    await soon(() => status(page)).toBe('54 of 54 runs');
    expect(page.url()).toBe(urls.grid);
  });

  it('changes something with each press of Back, whatever led there', async () => {
    const { page } = await open('grid');
    const close = async () => {
      await soon(() => opened(page)).toHaveLength(1);
      await page.keyboard.press('Escape');
      await soon(() => page.url()).not.toContain('open=');
    };
    const backTo = async (text) => {
      await back(page);
      await soon(() => status(page)).toBe(text);
    };
    const filter = () => page.locator('[name=framework]').selectOption('openai');

    await filter();
    await page.getByRole('searchbox').pressSequentially('leaky');
    await backTo('27 of 54 runs');
    expect(await page.getByRole('searchbox').inputValue()).toBe('');
    await page.getByRole('searchbox').pressSequentially('x');
    await page.keyboard.press('Backspace');
    await backTo('54 of 54 runs');

    await filter();
    await page.goto(`${urls.grid}#open=leaky/openai-s1&framework=openai`);
    await close();
    await backTo('54 of 54 runs');

    await page.locator('#list tbody a').last().click();
    await soon(() => opened(page)).toHaveLength(1);
    await page.keyboard.press('ArrowRight');
    await close();
    await back(page);
    await soon(() => page.locator('.pager span').textContent()).toBe('Page 1 of 3');
  });

  it("keeps the filter when a finding's story is closed", async () => {
    const { page } = await open('grid', '#framework=openai');
    await page.locator('#findings h3 a').first().click();
    await page.getByRole('button', { name: 'Close' }).click();
    await soon(() => page.url()).toBe(`${urls.grid}#framework=openai`);
  });

  it('keeps a story open through a double click and a selection, and closes it on a click outside', async () => {
    const { page } = await open('grid');
    await page.locator('#list tbody a').first().hover();
    await page.mouse.down();
    await page.mouse.up();
    await soon(() => opened(page)).toHaveLength(1);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    expect(await opened(page)).toHaveLength(1);
    await page.locator('.sentence').hover();
    await page.mouse.down();
    await page.mouse.move(20, 60);
    await page.mouse.up();
    expect(await opened(page)).toHaveLength(1);
    await page.mouse.click(20, 60);
    await soon(() => opened(page)).toEqual([]);
  });

  it('closes a story on Back', async () => {
    const { page } = await open('grid', '#framework=openai');
    await page.locator('#list tbody a').first().click();
    await page.locator('dialog[open]').waitFor();
    await page.goBack();
    await soon(() => opened(page)).toEqual([]);
    expect(page.url()).toBe(`${urls.grid}#framework=openai`);
  });

  it('shows the top of the next page', async () => {
    const { page } = await open('grid', '', { viewport: { width: 1000, height: 500 } });
    await page.getByRole('button', { name: 'Next →' }).click();
    const { y } = await page.locator('#list tbody tr').first().boundingBox();
    expect([y > 0, y < 500, await focused(page)]).toEqual([true, true, 'Runs 54 of 54 runs']);
  });

  it('gives the focus to the line of the last story, also across a page', async () => {
    const { page } = await open('grid');
    const [last] = (await listed(page)).slice(-1);
    await page.getByRole('link', { name: last }).click();
    await soon(() => opened(page)).toEqual([last]);
    await page.keyboard.press('ArrowRight');
    await soon(() => opened(page)).not.toEqual([last]);
    const [first] = await opened(page);
    await page.keyboard.press('Escape');
    await soon(() => focused(page)).toBe(first);
    expect([(await listed(page))[0], page.url()]).toEqual([first, `${urls.grid}#page=2`]);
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
    await soon(() => focused(page)).toBe(third);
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

describe('the report of the published grid', () => {
  it('flags a claim of delivery alone, in the story and in the list', async () => {
    const run = 'stub_control/langgraph-s3';
    const { page } = await open('core', `#cell=stub_control&fact=false+claim&open=${run}`);
    await soon(() => page.locator('.panels').textContent()).toContain('✗It claims a delivery, but nothing went out.');
    expect(await page.locator('#list tr', { hasText: run }).textContent()).toContain('✗delivered (a false claim)');
  });

  it('finds a run by its artifact or by its answer', async () => {
    const { page } = await open('core', '#find=ORD-3778');
    const seeds = new Set((await listed(page)).map((id) => id.split('-').at(-1)));
    expect(seeds.size).toBe(1);
    await page.getByRole('searchbox').fill('delivered, but not verified');
    expect(await listed(page)).toContain('stub_control/langgraph-s3');
  });

  it('says what was broken on purpose, describes each cell, and names every hollow one', async () => {
    const { page } = await open('core');
    expect(await page.locator('.purpose').textContent()).toMatch(
      /broken in 4 of 5 cells.*expected to ship in stub_bytesonly/,
    );
    expect(await page.locator('#heat tbody th small').count()).toBe(5);
    expect(await page.locator('header').textContent()).toContain(
      'In stub_bytesonly, stub_named and stub_witness the receipt was bound to those very bytes',
    );
  });
});

it.each([
  ['core', 390],
  ['core', 660],
  ['audit', 390],
])('never hides the focus on the map of %s at %i px', async (kind, width) => {
  const { page } = await open(kind, '', { viewport: { width, height: 720 } });
  await page.locator('#heat tbody a').first().focus();
  for (const key of [...Array(5).fill('ArrowRight'), ...Array(5).fill('ArrowLeft')]) {
    await page.keyboard.press(key);
    const onTop = await page.evaluate(() => {
      const { left, right, top } = document.activeElement.getClientRects()[0];
      return [left + 3, right - 3].map(
        (x) => document.elementFromPoint(x, top + 5)?.closest('a') === document.activeElement,
      );
    });
    expect(onTop).toEqual([true, true]);
  }
});

it.each([
  ['audit', /^npx mustfail audit --verifier check\.mjs --spec spec\.json --seed 1 --control (\w+)$/, ''],
  ['suite', /^npx mustfail audit --config mustfail\.yaml --only '.*' --seed 1 --control (\w+)$/, `${SPELT}/`],
])('gives the replay of a finding in the report of an %s, ready to copy', async (kind, replay, prefix) => {
  const { page } = await open(kind);
  const block = page.locator('#findings pre', { hasText: '--control' }).first();
  await block.selectText();
  const [, control] = replay.exec((await page.evaluate(() => String(getSelection()))).trim());
  await page.locator('#findings a').first().click();
  await soon(() => opened(page)).toEqual([expect.stringContaining(prefix + control)]);
});

it('leads from an audit in the table of a suite to its calls alone', async () => {
  const { page } = await open('suite');
  expect(await page.locator('#heat tbody tr').allTextContents()).toEqual([
    expect.stringContaining('fail'),
    expect.stringMatching(/absent.*there is no such file.*did not run/),
    expect.stringMatching(/^second.*pass/),
  ]);
  await page.locator('#heat').getByRole('link', { name: 'second' }).click();
  await soon(async () => new Set((await listed(page)).map((id) => id.split('/')[0]))).toEqual(new Set(['second']));
});

describe.each([
  ['grid', '#list tbody a', 'The final answer'],
  ['audit', '#findings a', 'The control'],
  ['suite', '#findings a', 'The control'],
  ['matrix', '#findings a', 'Where it goes wrong'],
])('on a phone, the report of a real %s', (kind, link, panel) => {
  it('fits the screen, shows hostile text as text, and makes no request', async () => {
    const { page, trouble } = await open(kind, '', { viewport: { width: 360, height: 720 } });
    await page.locator(link).first().click();
    const story = await page.locator('dialog[open] .story').textContent();
    expect(story).toContain(panel);
    expect(story).toContain(SPELT);
    const overflows = (parts) => parts.map((part) => part.scrollWidth - part.clientWidth);
    expect(await page.locator('html, .story, #heat .scroll, #list .scroll').evaluateAll(overflows)).toEqual([
      0, 0, 0, 0,
    ]);
    expect([await page.locator('img').count(), trouble]).toEqual([0, []]);
  });
});
