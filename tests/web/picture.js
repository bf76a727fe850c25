// Makes the README's picture: the example's scan, as the page shows it. It looks best with
// Debian's fonts-inter.

import { join } from 'node:path';
import { newPage, settled, signIn, startChromium } from './browser.js';
import { ROOT, startDaemon } from './daemon.js';

const WIDTH = 1180;

const daemon = await startDaemon();
const browser = await startChromium();
try {
  const page = await newPage(browser, { viewport: { width: WIDTH, height: 800 } });
  await page.goto(daemon.url);
  await signIn(page, daemon.admin.token);
  await page.getByRole('button', { name: 'Run the example scan' }).click();
  await page.getByRole('link', { name: 'Overview' }).waitFor({ timeout: 0 });
  await page.mouse.move(0, 0);
  await settled(page);
  const plot = await page.getByRole('figure').first().boundingBox();
  const clip = { x: 0, y: 0, width: WIDTH, height: plot.y + plot.height + plot.x };
  await page.screenshot({ path: join(ROOT, 'docs/page.png'), fullPage: true, clip });
} finally {
  await Promise.all([browser.close(), daemon.stop()]);
}
