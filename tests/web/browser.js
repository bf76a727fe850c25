// Drives Chromium: the one that $CHROMIUM names, or else the one on the PATH.

import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);

export function pathOf(program) {
  return execFileSync('which', [program], { encoding: 'utf8' }).trim();
}

export function startChromium() {
  const executablePath = process.env.CHROMIUM ?? pathOf('chromium');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

export async function newPage(browser, options = {}) {
  const context = await browser.newContext({ locale: 'en-GB', timezoneId: 'UTC', ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  return context.newPage();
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
