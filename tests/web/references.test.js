// One choice of a published reference stands for all inputs but the study.

import assert from 'node:assert/strict';
import { assertAccessible, pageTests, press, shows, uploadFor } from './fixture.js';

async function publishExample(admin) {
  await admin.runExample('enrich');
  const names = { genes: 'genes', network: 'network', pathways: 'pathways', panel: 'genotypes' };
  const inputs = {};
  for (const [input, name] of Object.entries(names)) {
    const dataset = `example-${name}`;
    await admin.send('PATCH', `datasets/${dataset}`, { sharing: 'everyone' });
    inputs[input] = { dataset, files: [name], version: `<b>${input} 1`, licence: 'CC0' };
  }
  const reference = { name: 'made-up', species: 'Planta ficta', build: 'example', inputs };
  await admin.send('POST', 'references', reference);
}

pageTests('references', (test) => {
  test('a GWAS and a reference give a result with credits', async (context) => {
    const { daemon, user, page, open } = context;
    await publishExample(daemon.admin);
    await open('new/enrich');
    await uploadFor(page, 'Summary statistics', 'stature.tsv');
    const choice = page.locator('#reference');
    await choice.selectOption('made-up');
    assert.notEqual(await page.locator('#input-panel').inputValue(), '');
    await choice.selectOption('');
    assert.equal(await page.locator('#input-panel').inputValue(), '');
    await choice.selectOption('made-up');
    await page.locator('#input-pathways').selectOption('');
    await assertAccessible(page);
    await press(page, 'Run the enrichment');
    await shows(page, '1 significant neighborhood for stature');
    await press(page, 'Settings', 'link');
    await shows(page, '<b>network 1; CC0');
    const [job] = (await user.send('GET', 'jobs')).jobs;
    assert.deepEqual(Object.keys(job.reference.inputs), ['genes', 'network', 'panel']);

    await press(page, 'Edit and run again', 'link');
    assert.equal(await choice.inputValue(), 'made-up');
    assert.equal(await page.locator('#input-pathways').inputValue(), '');
  });
});
