// From files to downloads, as a user would go.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { settled } from './browser.js';
import {
  assertAccessible,
  closePanel,
  download,
  exampleFile,
  firstRow,
  pageTests,
  PHONE,
  press,
  shows,
  uploadFor,
} from './fixture.js';

async function onlyJob(user) {
  const { jobs } = await user.send('GET', 'jobs');
  assert.equal(jobs.length, 1);
  return jobs[0];
}

/** Presses Tab until the control has the focus, as one would without a mouse. */
async function tabTo(page, control) {
  await control.waitFor();
  for (let presses = 0; presses < 60; presses++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  assert.fail(`Tab does not reach ${control}`);
}

pageTests('analyses', (test) => {
  test('a newcomer has a result after two clicks, and what is behind it after three', async ({
    page,
    open,
  }) => {
    await open();
    await press(page, 'Run the example ranking');
    await shows(page, '1 significant pathway');
    await press(page, 'Flint transport', 'link');
    await page.getByText('Variants that contribute most').click();
    await shows(page.getByRole('table', { name: 'Variants' }), 'chr4:12992289');
    await assertAccessible(page);
  });

  test('a scan goes from upload to download', async ({ page, open, user }) => {
    await open('new/scan');
    await uploadFor(page, 'Genotypes', 'cohort.bed', 'cohort.bim', 'cohort.fam');
    await uploadFor(page, 'Phenotypes', 'traits.tsv');
    await uploadFor(page, 'Gene annotation', 'genes.tsv');
    await uploadFor(page, 'Gene network', 'network.tsv');
    await uploadFor(page, 'Covariates', 'covariates.tsv');
    await page.getByLabel('growth').check();
    await page.getByLabel('Permutations').fill('40');
    await page.getByLabel('Name (optional)').fill('my first scan');
    await shows(page, '1,177'); // the estimate's samples, without those that lack the trait
    await page.getByText('More settings').click();
    await assertAccessible(page);
    await press(page, 'Run the scan');

    await shows(page, /significant neighborhoods? for growth/);
    await firstRow(page, 'DIMI8');
    await assertAccessible(page);
    const { id, parameters } = await onlyJob(user);
    assert.deepEqual([parameters.traits, parameters.permutations], [['growth'], 40]);
    const plot = await download(page, 'SVG: download manhattan.svg');
    assert.equal(plot.name, 'my first scan-growth-manhattan.svg');
    assert.equal(plot.text, await user.send('GET', `jobs/${id}/plots/manhattan.svg`));
    assert.match((await download(page, /GraphML/)).text, /<graphml[^]*DIMI8/);

    await press(page, 'Inputs', 'link');
    await shows(page.getByRole('row', { name: /^23 / }), 'No value of the trait');
    await assertAccessible(page);
    await press(page, 'Tables', 'link');
    await page.getByLabel('p at most').selectOption('0.01');
    const { total } = await user.send('GET', `jobs/${id}/results?max_p=0.01`);
    await shows(page, new RegExp(`^${total} rows$`));
    const { text } = await download(page, /^TSV/);
    assert.equal(text, await user.send('GET', `jobs/${id}/results?max_p=0.01&format=tsv`));
  });

  test('a scan of a BGEN says that it rounds the dosages', async ({ page, open }) => {
    const folder = await mkdtemp(`${tmpdir()}/bgen-`);
    try {
      const flags = '--export bgen-1.3 --allow-extra-chr --memory 700 --threads 1'.split(' ');
      execFileSync('plink2', ['--bfile', exampleFile('cohort'), ...flags, '--out', `${folder}/a`]);
      await open('new/scan');
      await uploadFor(page, 'Genotypes', `${folder}/a.bgen`, `${folder}/a.sample`);
    } finally {
      await rm(folder, { recursive: true });
    }
    await uploadFor(page, 'Phenotypes', 'traits.tsv');
    await uploadFor(page, 'Gene annotation', 'genes.tsv');
    await page.getByLabel('growth').check();
    await page.getByLabel('Permutations').fill('0');
    await page.getByText('More settings').click();
    await page.getByLabel('Lowest imputation quality').fill('0.3');
    await press(page, 'Run the scan');
    await shows(page, 'Statistics without p-values');
    await press(page, 'Inputs', 'link');
    await shows(page, /^BGEN · 1,200 samples · .* · dosages rounded to the nearest call/);
  });

  test('a ranking goes from a pasted list to download, on a phone', async ({
    page,
    open,
    user,
  }) => {
    await page.setViewportSize(PHONE);
    await open('new/rank');
    await page
      .getByRole('textbox', { name: 'Variants, one on each line' })
      .fill(await readFile(exampleFile('hits.txt'), 'utf8'));
    await page.getByLabel('Build of these positions').first().fill('example');
    await uploadFor(page, 'Pathways', 'pathways.gmt');
    await uploadFor(page, 'eQTLs', 'eqtl/blood.tsv', 'eqtl/liver.tsv', 'eqtl/muscle.tsv');
    await page.getByLabel('False discovery rate').fill('a little');
    await shows(page, /False discovery rate.*a little/);
    await page.getByLabel('False discovery rate').fill('0,1');
    await shows(page, 'The inputs fit together');
    await assertAccessible(page);
    await press(page, 'Run the ranking');

    await firstRow(page, 'Flint transport');
    await assertAccessible(page);
    const job = await onlyJob(user);
    assert.deepEqual([job.parameters.fdr, job.inputs.variants.build], [0.1, 'example']);
    await press(page, 'Enlarge: Top pathways');
    const plot = await page.getByRole('img', { name: 'Top pathways' }).boundingBox();
    assert.ok(plot.width > 700);
    await assertAccessible(page);
    await press(page, 'Tables', 'link');
    await shows(page, '40 rows');
    await assertAccessible(page);
    assert.match(
      (await download(page, /^CSV/)).text,
      /rank,pathway,name.*\r?\n1,EXP22,Flint transport,/,
    );
    await page.getByLabel('Table', { exact: true }).selectOption('tissues');
    await firstRow(page, 'liver');
    await press(page, 'Edit and run again', 'link');
    await shows(page, / of 59$/); // the estimate's linked variants
    assert.equal(await page.getByLabel('False discovery rate').inputValue(), '0.1');
  });

  test('a ranking starts from a pasted list of genes', async ({ page, open }) => {
    const sets = await readFile(exampleFile('pathways.gmt'), 'utf8');
    const genes = sets.split('\n')[0].split('\t').slice(2);
    await open();
    await press(page, 'I have a list of genes', 'link');
    await page.getByRole('textbox', { name: /^List of genes/ }).fill(genes.join(', '));
    await uploadFor(page, 'Pathways', 'pathways.gmt');
    await shows(page, 'The inputs fit together');
    await press(page, 'Run the ranking');
    await firstRow(page, 'Amber synthesis');
    await shows(page, `${genes.length} of ${genes.length}`);
    await shows(page, 'Top gene');
    await assertAccessible(page);
  });

  test('rows page, sort and search, and their address brings all of it back', async ({
    page,
    open,
    user,
  }) => {
    const parameters = { permutations: 5, complete_cases: true };
    const job = await user.runExample('scan', { parameters });
    const rowAt = async (query) =>
      (await user.send('GET', `jobs/${job.id}/results?${query}`)).rows[0];
    await page.emulateMedia({ colorScheme: 'dark' });
    await open(`jobs/${job.id}?trait=`);
    await assertAccessible(page);
    await press(page, 'noise', 'link');
    await shows(page, 'No significant neighborhood for noise');
    await press(page, 'Tables', 'link');
    await press(page, 'Center gene');
    await firstRow(page, (await rowAt('trait=noise&sort=symbol')).gene);
    await press(page, 'Variants');
    await firstRow(page, (await rowAt('trait=noise&sort=-n_variants')).gene);
    await press(page, 'Next');
    const row = await rowAt('trait=noise&sort=-n_variants&offset=50');
    await firstRow(page, row.gene);
    await page.locator('tbody a').first().click();
    await shows(page.getByRole('dialog'), /\d+ genes?, \d+ edges?/);
    await assertAccessible(page);

    await page.evaluate(() => sessionStorage.clear());
    await page.reload();
    await page.getByLabel('Token').fill(user.token);
    await press(page, 'Sign in');
    await page.getByRole('dialog', { name: row.gene }).waitFor();
    await closePanel(page);
    await firstRow(page, row.gene);
    await page.getByLabel('Search').fill('no such gene');
    await shows(page, 'No rows match');
    await page.getByLabel('Search').fill('dimi8');
    await firstRow(page, 'DIMI8');

    await press(page, 'DIMI8', 'link');
    await press(page, 'Find the variants that drive it', 'link');
    await press(page, 'Run the explanation');
    await shows(page, '72 variants in 11 genes for noise');
  });

  test('jobs are found by a part of their name, owner or id', async ({ page, open, user }) => {
    const { jobs } = await user.send('POST', 'example');
    const request = jobs.find(({ type }) => type === 'rank');
    const { id } = await user.send('POST', 'jobs', { ...request, name: 'Crohns-2' });
    await user.send('POST', 'jobs', { ...request, name: 'height' });
    const found = async (search) => (await user.send('GET', `jobs?search=${search}`)).total;
    assert.deepEqual(await Promise.all([id.slice(0, 8), user.name, '_'].map(found)), [1, 2, 0]);
    await open();
    await firstRow(page, 'height');
    await page.getByLabel('Search').fill('asthma');
    await shows(page, 'No jobs match');
    await page.getByLabel('Search').fill('crohn');
    await firstRow(page, 'Crohns-2');
    await page.reload();
    await firstRow(page, 'Crohns-2');
    await press(page, 'Datasets', 'link');
    await firstRow(page, 'example-');
    await page.getByLabel('Search').fill('geno');
    await firstRow(page, 'example-genotypes');
  });

  test('a result without p-values or a network says so', async ({ page, open, user }) => {
    const scan = await user.runExample('scan', {
      inputs: { network: undefined },
      parameters: { permutations: 0 },
    });
    const ranking = await user.runExample('rank', { parameters: { random_sets: 0 } });
    await open(`jobs/${ranking.id}`);
    await shows(page, 'There were no random sets');
    await page.goto(page.url().replace(ranking.id, scan.id));
    await shows(page, 'Statistics without p-values for growth');
    await page.locator('tbody a').first().click();
    await shows(page, '1 gene, 0 edges');
    await settled(page);
    assert.equal(await page.locator('.failure').count(), 0);
  });

  test('the keyboard alone is enough', async ({ page, daemon, user }) => {
    await user.send('POST', 'example');
    const enter = async (role, name) => {
      await tabTo(page, page.getByRole(role, { name }).first());
      await page.keyboard.press('Enter');
    };
    const type = async (label, text) => {
      await tabTo(page, page.getByLabel(label).first());
      await page.keyboard.type(text);
    };
    await page.goto(daemon.url);
    await type('Token', `${user.token}\n`);
    await enter('link', 'I have a list of variants');
    await enter('button', 'Upload Variants');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), type('Files', ' ')]);
    await chooser.setFiles(exampleFile('hits.txt'));
    await type('Genome build', 'example\n');
    await enter('button', 'Done');
    await type(/^Pathways/, 'example');
    await type('example-eqtl', ' ');
    await enter('button', 'Run the ranking');
    await enter('link', 'Tables');
    await settled(page);
    await type('Search', 'flint t');
    await shows(page, /^1 row$/);
    await enter('link', 'Flint transport');
    await shows(page, 'Genes that contribute most');
    await page.keyboard.press('Escape');
    await page.locator('a:focus', { hasText: 'Flint transport' }).waitFor();
    await Promise.all([page.waitForEvent('download'), enter('button', /^TSV/)]);
  });
});
