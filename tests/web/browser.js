// Drives Chromium: the one that $CHROMIUM names, or else the one on the PATH.

import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

const PATIENCE_MS = 60_000;

export function startBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

export async function newPage(browser, options = {}) {
  const page = await browser.newPage({ locale: 'en-GB', timezoneId: 'UTC', ...options });
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

export async function signIn(page, token) {
  await page.getByLabel('Token').fill(token);
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
}

/** Waits until all that the view shows has arrived. */
export async function settled(page) {
  await page.locator(':is(.loading, [aria-busy])').first().waitFor({ state: 'detached' });
  await page.evaluate(() => Promise.all([...document.images].map((image) => image.decode())));
}
