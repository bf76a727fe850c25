// A daemon and a browser for the tests of one file, and what must hold in every test.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { after, before, describe, it } from 'node:test';
import axe from 'axe-core';
import { newPage, settled, signIn, startBrowser } from './browser.js';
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
    if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(url)) faults.push(`a request for ${url}`);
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

/** Calls `define` with a kind of `test` whose every body gets a new user and a new page. */
export function pageTests(subject, define, program) {
  describe(subject, () => {
    let daemon, browser;
    before(async () => {
      daemon = await startDaemon(program);
      browser = await startBrowser();
    });
    after(() => Promise.all([browser?.close(), daemon?.stop()]));
    define((name, body) =>
      it(name, async () => {
        const user = await daemon.newUser({ groups: ['lab'] });
        const page = await newPage(browser);
        const faults = await watch(page, [user.token]);
        const open = async (address = '') => {
          await page.goto(`${daemon.url}/#/${address}`);
          await signIn(page, user.token);
        };
        try {
          await body({ daemon, user, page, open, faults });
          assert.deepEqual(faults, []);
        } finally {
          await page.close();
        }
      }));
  });
}

export function press(scope, name, role = 'button') {
  return scope.getByRole(role, { name, exact: typeof name === 'string' }).click();
}

export async function uploadFor(page, input, ...files) {
  await press(page, `Upload ${input}`);
  await page.getByLabel('Files').setInputFiles(files.map(exampleFile));
  await press(page.getByRole('dialog'), 'Upload');
  await press(page, 'Done');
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
