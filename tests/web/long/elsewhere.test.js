// The main paths in another browser, and behind a proxy.

import assert from 'node:assert/strict';
import { signIn } from '../browser.js';
import { anotherTab, exampleText, pageTests, press, shows, textFile } from '../fixture.js';
import { downloadInFirefox, startFirefox } from './firefox.js';
import { travel } from './journeys.js';
import { startNginx } from './nginx.js';

const COHORT = ['cohort.bed', 'cohort.bim', 'cohort.fam'];
const AMBER = (await exampleText('pathways.gmt')).split('\n')[0].split('\t').slice(2);
const SCORES = Array.from({ length: 400 }, (_, g) => {
  const gene = `EXG${String(g + 1).padStart(4, '0')}`;
  return `${gene}\t${(((g * 37) % 400) + 1) / 401}\n`;
});

const JOURNEYS = [
  {
    start: 'I have summary statistics',
    uploads: {
      'Summary statistics': 'stature.tsv',
      'LD panel': COHORT,
      'Gene annotation': 'genes.tsv',
      'Gene network': 'network.tsv',
    },
    finds: /DUBO9/,
  },
  {
    start: 'I have gene results',
    uploads: {
      'Gene results': textFile('scores.tsv', `gene\tp\n${SCORES.join('')}`),
      'Gene annotation': 'genes.tsv',
      Pathways: 'pathways.gmt',
    },
    finds: /synthesis|transport|signaling/,
  },
  {
    start: 'I have genotypes and traits',
    uploads: {
      Genotypes: COHORT,
      Phenotypes: 'traits.tsv',
      'Gene annotation': 'genes.tsv',
      'Gene network': 'network.tsv',
    },
    settings: { growth: true },
    finds: /DIMI8/,
  },
  {
    start: 'I have a list of variants',
    uploads: { Pathways: 'pathways.gmt', eQTLs: 'eqtl/liver.tsv' },
    list: 'hits.txt',
    finds: /Flint transport/,
  },
  {
    start: 'I have a list of genes',
    uploads: { Pathways: 'pathways.gmt' },
    list: AMBER,
    finds: /Amber synthesis/,
  },
];

function defineTests(test, save) {
  for (const journey of JOURNEYS)
    test(journey.start, async ({ page, open }) => {
      const missing = [];
      page.on('response', (answer) => answer.status() === 404 && missing.push(answer.url()));
      await open();
      await travel(page, journey, { save });
      assert.deepEqual(missing, []);
    });

  test('a draft outlasts a reload, a job is shared, and signing out ends all tabs', async ({
    page,
    open,
    user,
  }) => {
    await open(`new/rank?from=${(await user.runExample('rank')).id}`);
    await page.getByLabel('Name (optional)').fill('Körpergröße');
    await page.reload();
    await press(page, 'Run the ranking');
    await page.getByRole('heading', { name: 'Körpergröße' }).waitFor();
    await shows(page, '1 significant pathway');
    await press(page, 'Share');
    assert.equal(await page.getByLabel('Address').inputValue(), page.url());
    await page.getByLabel('lab', { exact: true }).check();
    await press(page, 'Save');
    await shows(page, 'Shared with lab');
    const other = await anotherTab(page);
    await signIn(other, user.token);
    await press(other, 'Sign out');
    await page.getByLabel('Token').waitFor();
  });
}

pageTests('in Firefox', (test) => defineTests(test, downloadInFirefox), {
  startBrowser: startFirefox,
});
pageTests('behind nginx', defineTests, { startProxy: startNginx });
