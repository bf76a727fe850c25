// Makes the README's picture: the example's scan, as the page shows it.

import { join } from 'node:path';
import { newPage, settled, signIn, startBrowser } from './browser.js';
import { ROOT, startDaemon } from './daemon.js';

const daemon = await startDaemon();
const browser = await startBrowser();
try {
  const page = await newPage(browser, { viewport: { width: 1180, height: 1080 } });
  await page.goto(daemon.url);
  await signIn(page, daemon.admin.token);
  await page.getByRole('button', { name: 'Run the example scan' }).click();
  await page.getByRole('link', { name: 'Overview' }).waitFor();
  await page.mouse.move(0, 0);
  await settled(page);
  await page.screenshot({ path: join(ROOT, 'docs/page.png') });
} finally {
  await Promise.all([browser.close(), daemon.stop()]);
}
