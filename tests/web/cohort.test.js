// Gene tests and enrichments from genotypes and phenotypes, and the choice of what to start from.

import assert from 'node:assert/strict';
import { settled } from './browser.js';
import { assertAccessible, choose, firstRow, pageTests, PHONE, press, shows } from './fixture.js';

const COHORT = {
  Genotypes: 'example-genotypes',
  Phenotypes: 'example-traits',
  'Gene annotation': 'example-genes',
  Covariates: 'example-covariates',
};

function figure(page, label) {
  return page.locator(`.verdict dt:text-is("${label}") + dd`).innerText();
}

pageTests('genotypes and phenotypes', (test) => {
  test('each source has just the fields that the server takes with it', async ({
    page,
    open,
    user,
  }) => {
    await user.send('POST', 'example');
    const { job_types } = await user.send('GET', 'service-info');
    const { inputs, parameters } = job_types.find(({ name }) => name === 'enrich');
    const genes = {
      genes: 'example-genes',
      network: 'example-network',
      pathways: 'example-pathways',
    };
    const scores = await user.upload('scores', 'gene_scores', 'scores.tsv', 'gene\tp\nA\t0.5\n');
    const sources = {
      'Summary statistics': { sumstats: 'example-stature', panel: 'example-genotypes' },
      'Genotypes and traits': { genotypes: 'example-genotypes', phenotypes: 'example-traits' },
      'Gene results': { gene_scores: scores.id },
    };
    const unusual = ({ type, choices, default: usual, min }) =>
      choices?.at(-1) ??
      { flag: !usual, list: ['x'], text: 'x', number: 0.25 }[type] ??
      (usual ?? min) + 2;
    await open('new/enrich');
    for (const [title, own] of Object.entries(sources)) {
      await press(page, new RegExp(`^${title}`), 'radio');
      const shown = await page.locator('.job-form .help code').allTextContents();
      const refused = [];
      // These are offered only once their table is chosen.
      const columnLists = ['traits', 'covariate_columns', 'categorical'];
      const tried = parameters.filter(({ name }) => !columnLists.includes(name));
      for (const parameter of tried) {
        const body = {
          type: 'enrich',
          inputs: { ...own, ...genes },
          parameters: { [parameter.name]: unusual(parameter) },
        };
        const answer = await user.send('POST', 'jobs?dry_run', body).catch((error) => error);
        if (/does not go with/.test(answer.message)) refused.push(parameter.name);
      }
      assert.deepEqual([...shown, ...refused].sort(), tried.map(({ name }) => name).sort(), title);
      const uploads = await page.locator('.job-form button', { hasText: 'Upload' }).count();
      const others = { 'Summary statistics': 6, 'Genotypes and traits': 3, 'Gene results': 9 };
      assert.equal(uploads, inputs.length - others[title], title);
    }
  });

  test('a gene test of a cohort speaks of samples, on a phone', async ({ page, open, user }) => {
    await user.send('POST', 'example');
    await page.setViewportSize(PHONE);
    await open('new/genes');
    await page.getByRole('checkbox', { name: /example-stature/ }).check();
    await press(page, /^Genotypes and traits/, 'radio');
    await shows(page, 'Still needed: Genotypes; Phenotypes; Gene annotation');
    await choose(page, COHORT);
    await page.getByRole('checkbox', { name: 'growth' }).check();
    await shows(page, 'The inputs fit together');
    await assertAccessible(page);
    await press(page, 'Run the gene test');
    await shows(page, /significant genes? for growth/);
    await assertAccessible(page);
    const [{ id }] = (await user.send('GET', 'jobs')).jobs;
    const job = await user.send('GET', `jobs/${id}`);
    assert.deepEqual(Object.keys(job.inputs).sort(), [
      'covariates',
      'genes',
      'genotypes',
      'phenotypes',
    ]);
    assert.equal(await figure(page, 'Samples'), '1,177');
    assert.equal(Number(await figure(page, 'Heritability')), job.summary.traits.growth.kinship.h2);
    for (const tab of ['Tables', 'Inputs', 'Settings']) {
      await press(page, tab, 'link');
      await settled(page);
      assert.doesNotMatch(await page.locator('main').textContent(), /panel|the study/i);
    }

    await press(page, 'Edit and run again', 'link');
    assert.ok(await page.getByRole('radio', { name: /^Genotypes/ }).isChecked());
    assert.ok(await page.getByRole('checkbox', { name: 'growth' }).isChecked());
    await page.getByText('More settings').click();
    await page.getByLabel('Kinship').selectOption('None');
    await press(page, 'Run the gene test');
    await shows(page, /significant genes? for growth/);
    assert.equal(await page.getByText('Heritability').count(), 0);
  });

  test('an enrichment of a cohort compares its traits', async ({ page, open, user }) => {
    await user.send('POST', 'example');
    await open('new/enrich');
    await press(page, /^Genotypes and traits/, 'radio');
    await choose(page, { ...COHORT, 'Gene network': 'example-network' });
    await press(page, 'Run the enrichment');
    await shows(page, /significant neighborhoods? for/);
    await page.getByLabel('Trait').selectOption('growth');
    await firstRow(page, 'DIMI8');
    await page.getByLabel('Trait').selectOption('');
    for (const name of ['Samples', 'Heritability'])
      await page.getByRole('columnheader', { name }).waitFor();
    await assertAccessible(page);
  });
});
