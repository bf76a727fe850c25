// Drives an unpatched Firefox, through WebDriver BiDi.

import { mkdtempSync, rmSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { firefox } from 'playwright-core';
import { PATIENCE_MS, pathOf } from '../browser.js';
import { press } from '../fixture.js';

const DOWNLOADS = mkdtempSync(join(tmpdir(), 'locinet-firefox-'));
process.on('exit', () => rmSync(DOWNLOADS, { recursive: true, force: true }));

/** It can look up no host's name, and so reaches only the addresses that a test gives it. */
export function startFirefox() {
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath: pathOf('firefox-esr'),
    downloadsPath: DOWNLOADS,
    firefoxUserPrefs: { 'network.dns.disabled': true, 'network.proxy.type': 0 },
  });
}

/** As download() in fixture.js. With Firefox, Playwright does not tell of a blob that is saved. */
export async function downloadInFirefox(page, button) {
  await press(page, button);
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await setTimeout(50)) {
    const [name, ...unfinished] = await readdir(DOWNLOADS);
    if (!name || name.endsWith('.part') || unfinished.length > 0) continue;
    const text = await readFile(join(DOWNLOADS, name), 'utf8');
    if (!text) continue;
    await rm(join(DOWNLOADS, name));
    return { name, text };
  }
  throw new Error('Firefox saved no file');
}
