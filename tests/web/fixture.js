// A daemon and a browser for the tests of one file, and what must hold in every test.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { after, before, describe, it } from 'node:test';
import axe from 'axe-core';
import { newPage, settled, signIn, startChromium } from './browser.js';
import { ROOT, startDaemon } from './daemon.js';

export const PHONE = { width: 360, height: 740 };

export function exampleFile(name) {
  return resolve(ROOT, 'docs/example', name);
}

/** Collects what the page must never do. */
async function watch(page, tokens) {
  const faults = [];
  const checkUrl = (url) => {
    if (tokens.some((token) => url.includes(token))) faults.push(`a token in ${url}`);
    if (!/^(blob:)?https?:\/\/127\.0\.0\.1:/.test(url)) faults.push(`a request for ${url}`);
  };
  page.on('request', (request) => checkUrl(request.url()));
  page.on('framenavigated', (frame) => checkUrl(frame.url()));
  page.on('pageerror', (error) => faults.push(error.stack));
  await page.exposeFunction('reportViolation', (directive) =>
    faults.push(`a violation of ${directive}`),
  );
  await page.addInitScript(() => {
    addEventListener('securitypolicyviolation', (event) =>
      window.reportViolation(event.violatedDirective),
    );
  });
  return faults;
}

/**
 * Calls `define` with a kind of `test` whose every body gets a new user and a new page.
 * `startProxy` gives `{url, stop}` for a daemon, with a certificate that nobody has signed.
 */
export function pageTests(subject, define, setting = {}) {
  const { program, startBrowser = startChromium, startProxy, skip } = setting;
  describe(subject, { skip }, () => {
    let daemon, browser, proxy;
    before(async () => {
      daemon = await startDaemon(program);
      proxy = await startProxy?.(daemon);
      browser = await startBrowser();
    });
    after(() => Promise.all([browser?.close(), proxy?.stop(), daemon?.stop()]));
    define((name, body) =>
      it(name, async () => {
        const user = await daemon.newUser({ groups: ['lab'] });
        const page = await newPage(browser, { ignoreHTTPSErrors: Boolean(proxy) });
        const faults = await watch(page, [user.token]);
        const open = async (address = '', { token } = user) => {
          await page.goto(`${(proxy ?? daemon).url}/#/${address}`);
          await signIn(page, token);
        };
        try {
          await body({ daemon, user, page, open, faults });
          assert.deepEqual(faults, []);
        } finally {
          await page.context().close();
        }
      }));
  });
}

/** At the same address, but with nothing of what `page` keeps for itself. */
export async function anotherTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

/** Within the page, which is not loaded again. */
export function goTo(page, address) {
  return page.evaluate((hash) => (location.hash = hash), `#/${address}`);
}

export function press(scope, name, role = 'button') {
  return scope.getByRole(role, { name, exact: typeof name === 'string' }).click();
}

/** A file is one of the example's, any other by its path, or `{name, mimeType, buffer}`. */
export async function uploadFor(page, input, ...files) {
  await press(page, `Upload ${input}`);
  await page
    .getByLabel('Files')
    .setInputFiles(files.map((file) => (file.buffer ? file : exampleFile(file))));
  await press(page.getByRole('dialog'), 'Upload');
  await press(page, 'Done');
}

export function textFile(name, text) {
  return { name, mimeType: 'text/plain', buffer: Buffer.from(text) };
}

export function exampleText(name) {
  return readFile(exampleFile(name), 'utf8');
}

/** The id of a dataset that is a file of the example, changed. */
export async function uploadChanged(user, kind, file, change) {
  return (await user.upload(`changed-${file}`, kind, file, change(await exampleText(file)))).id;
}

/** In the job form: for each input, the dataset whose name has the text. */
export async function choose(page, datasets) {
  for (const [name, label] of Object.entries(datasets)) {
    const select = page.getByRole('combobox', { name, exact: true });
    const option = select.locator('option', { hasText: label });
    await select.selectOption(await option.getAttribute('value'));
  }
}

export async function newestJob(user) {
  return (await user.send('GET', 'jobs')).jobs[0];
}

export async function closePanel(page) {
  await press(page, 'Close');
  await page.waitForFunction(() => !location.hash.includes('row='));
}

/** The texts of a table's column, without the heading. */
export async function columnTexts(table, heading) {
  await table.waitFor();
  const index = (await table.locator('th').allTextContents()).indexOf(heading);
  assert.notEqual(index, -1, heading);
  return table.locator(`td:nth-child(${index + 1})`).allTextContents();
}

export async function lacks(scope, text) {
  assert.equal(await scope.getByText(text).count(), 0, String(text));
}

export function firstRow(page, text) {
  return page.locator('tbody tr:first-child', { hasText: text }).first().waitFor();
}

export function shows(scope, text) {
  return scope.getByText(text).first().waitFor();
}

/** The name and text of the file that a button saves. */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') };
}

/** axe-core finds no fault of any weight, and nothing is wider than the window. */
export async function assertAccessible(page) {
  await settled(page);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ preload: false, resultTypes: ['violations'] }),
  );
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0);
}
