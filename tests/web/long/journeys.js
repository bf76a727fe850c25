// The way from each starting point to a result, for any files.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { settled } from '../browser.js';
import { closePanel, download, exampleFile, press, shows, uploadFor } from '../fixture.js';

/**
 * `start` is the link on the first page, `uploads` has the files by input, `list` a text or file to
 * paste, `settings` what to type or tick by label, `finds` a top row, and `tables` further ones to
 * open. `look` is called with the name of each screen.
 */
export async function travel(
  page,
  { start, uploads, list, settings = {}, finds, tables = [] },
  { look, save = download },
) {
  const pause = async (screen) => {
    await settled(page);
    assert.equal(await page.locator('.failure').count(), 0, screen);
    assert.doesNotMatch(await page.locator('body').innerText(), /undefined|NaN|\[object/, screen);
    await look?.(screen);
  };
  await page.getByRole('link', { name: start, exact: true }).first().click();
  for (const [input, files] of Object.entries(uploads))
    await uploadFor(page, input, ...[files].flat());
  if (list) {
    const text = Array.isArray(list) ? list.join('\n') : await readFile(exampleFile(list), 'utf8');
    await page
      .getByRole('textbox', { name: /one on each line/ })
      .first()
      .fill(text);
  }
  for (const [label, value] of Object.entries(settings)) {
    const field = page.getByLabel(label, { exact: true });
    await (value === true ? field.check() : field.fill(value));
  }
  await shows(page, 'The inputs fit together');
  await pause('form');
  await press(page, /^Run the/);

  const top = page.getByRole('table', { name: 'Top rows' });
  await top.waitFor({ timeout: 600_000 });
  await pause('overview');
  await top.getByRole('link', { name: finds }).first().click();
  await page.getByRole('dialog').getByRole('table').first().waitFor();
  await pause('panel');
  await closePanel(page);
  await press(page, 'Tables', 'link');
  assert.match((await save(page, /^TSV/)).text, finds);
  await pause('table');
  for (const table of tables) {
    const rows = await page.getByRole('table').elementHandle();
    await page.getByLabel('Table', { exact: true }).selectOption(table);
    await rows.waitForElementState('hidden');
    await pause(table);
  }
}
