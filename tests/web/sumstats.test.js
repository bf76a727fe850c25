// From summary statistics or gene results to neighborhoods and pathways, as a user would go.

import assert from 'node:assert/strict';
import { settled } from './browser.js';
import {
  assertAccessible,
  closePanel,
  download,
  firstRow,
  pageTests,
  PHONE,
  press,
  shows,
  uploadFor,
} from './fixture.js';

pageTests('summary statistics', (test) => {
  test('the example enrichment shows both kinds of set, and their genes', async ({
    page,
    open,
  }) => {
    await open();
    await press(page, 'Run the example enrichment');
    await shows(page, '1 significant neighborhood for stature');
    await firstRow(page, 'DUBO9');
    await settled(page);
    const top = page.getByRole('table', { name: 'Top rows' });
    for (const name of ['neighborhood', 'pathway'])
      assert.equal(await top.getByRole('cell', { name, exact: true }).count(), 5);
    assert.equal(await page.getByRole('figure').count(), 5);
    await assertAccessible(page);
    assert.match((await download(page, /GraphML/)).text, /<graphml[^]*DUBO9/);

    await top.getByRole('link', { name: 'DUBO9' }).click();
    await shows(page.getByRole('dialog'), '14 genes in 14 loci');
    assert.equal(await page.locator('.neighborhood circle').count(), 14);
    await assertAccessible(page);
    await closePanel(page);

    await press(page, 'Tables', 'link');
    await page.getByLabel('Kind').selectOption('pathway');
    await shows(page, /^40 rows$/);
    await page.locator('tbody a').first().click();
    await page.getByRole('dialog').getByRole('table', { name: 'Genes' }).waitFor();
    assert.equal(await page.locator('.neighborhood .center').count(), 0);
  });

  test('a gene test leads to an enrichment, on a phone', async ({ page, open, user }) => {
    await page.setViewportSize(PHONE);
    await open('new/genes');
    await uploadFor(page, 'Summary statistics', 'stature.tsv');
    await uploadFor(page, 'LD panel', 'cohort.bed', 'cohort.bim', 'cohort.fam');
    await uploadFor(page, 'Gene annotation', 'genes.tsv');
    await shows(page, 'The inputs fit together');
    await assertAccessible(page);
    await press(page, 'Run the gene test');
    await firstRow(page, 'FIMO8');
    const [genes] = (await user.send('GET', 'jobs')).jobs;
    const { total } = await user.send('GET', `jobs/${genes.id}/results?significant`);
    await shows(page, `${total} significant genes for stature`);
    await assertAccessible(page);
    await press(page.getByRole('table', { name: 'Loci' }), 'FIMO8', 'link');
    await shows(page.getByRole('table', { name: 'Variants' }), /^rs9\d+$/);
    await assertAccessible(page);
    await closePanel(page);

    await press(page, 'Test neighborhoods and pathways', 'link');
    await uploadFor(page, 'Gene network', 'network.tsv');
    assert.equal(await page.getByLabel('LD panel').count(), 0);
    assert.equal(await page.getByLabel('Gene annotation').first().inputValue(), genes.inputs.genes);
    await press(page, 'Run the enrichment');
    await firstRow(page, 'DUBO9');
    await page.getByRole('heading', { name: 'Enrichment of stature', exact: true }).waitFor();
    await assertAccessible(page);

    await press(page, 'Edit and run again', 'link');
    await page.getByLabel('Neighborhood radius').fill('2');
    await shows(page, 'The inputs fit together');
    assert.equal(await page.getByText('Give these again').count(), 0);
    await press(page, 'Run the enrichment');
    await shows(page, /significant neighborhoods? for stature/);
    const [again] = (await user.send('GET', 'jobs')).jobs;
    assert.deepEqual([again.inputs.gene_scores.job, again.parameters.hops], [genes.id, 2]);
  });

  test('uploaded gene results keep their odd names as text', async ({ page, open, user }) => {
    const [odd, trait] = ['<img/src=x>&amp;', '<b>y'];
    const names = [odd, ...Array.from({ length: 59 }, (_, g) => `G${g}`)];
    const rows = names.map(
      (name, g) => `${trait}\t${name}\t1\t${g + 1}000000\t${g + 1}000999\t${(g + 1) / 61}\n`,
    );
    const edges = names.slice(1).map((name, g) => `${names[g < 5 ? 0 : g]}\t${name}\n`);
    await user.upload('edges', 'network', 'edges.tsv', edges.join(''));
    await open('new/enrich');
    await press(page, /^Gene results/, 'radio');
    await press(page, 'Upload Gene results');
    await page.getByLabel('Files').setInputFiles({
      name: 'mine.tsv',
      mimeType: 'text/plain',
      buffer: Buffer.from(`trait\tgene\tchrom\tstart\tend\tp\n${rows.join('')}`),
    });
    await press(page.getByRole('dialog'), 'Upload');
    await shows(page, '60 genes');
    await press(page, 'Done');
    await page.getByLabel('Gene network').first().selectOption('edges');
    await press(page, 'Run the enrichment');
    await shows(page, `for ${trait}`);
    await press(page, 'Tables', 'link');
    await page.getByLabel('Search').fill('<img');
    await page.getByRole('link', { name: odd }).first().click();
    await shows(page.getByRole('dialog').getByRole('table'), odd);
    assert.equal(await page.locator('main img, main b, dialog img, dialog b').count(), 0);
  });
});
