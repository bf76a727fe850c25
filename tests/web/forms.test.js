// A form keeps what was typed, starts only what was meant, and says what is missing.

import assert from 'node:assert/strict';
import { signIn } from './browser.js';
import {
  choose,
  exampleText,
  goTo,
  lacks,
  newestJob,
  pageTests,
  press,
  shows,
  textFile,
  uploadFor,
} from './fixture.js';

const QUICK = { traits: ['growth'], permutations: 0 };

async function tickedColumns(page) {
  const boxes = page.locator('.columns input:checked');
  return boxes.evaluateAll((inputs) => inputs.map(({ value }) => value));
}

function pastedVariants(page) {
  return page.getByRole('textbox', { name: /^Variants/ });
}

pageTests('forms', (test) => {
  test('another phenotype file leaves the ticks as they are', async ({ page, open, user }) => {
    const { id } = await user.runExample('scan', { parameters: QUICK });
    const traits = await exampleText('traits.tsv');
    await open(`new/scan?from=${id}`);
    await page.getByLabel('growth').uncheck();
    await page.getByLabel('noise').check();
    await uploadFor(page, 'Phenotypes', textFile('other.tsv', traits.replace('noise', 'din')));
    await shows(page, 'noise (not in this table)');
    await uploadFor(page, 'Phenotypes', textFile('mended.tsv', traits.replace('53.28', '53.29')));
    await page.getByLabel('noise', { exact: true }).waitFor();
    assert.deepEqual(await tickedColumns(page), ['noise']);
    await press(page, 'Run the scan');
    await shows(page, 'Statistics without p-values for noise');
    assert.deepEqual((await newestJob(user)).parameters.traits, ['noise']);
  });

  test('a fresh form keeps its traits and covariates for other files', async ({ page, open }) => {
    await open('new/scan');
    await uploadFor(page, 'Phenotypes', 'traits.tsv');
    await uploadFor(page, 'Covariates', 'covariates.tsv');
    for (const column of ['noise', 'age'])
      await page.getByLabel(column, { exact: true }).first().check();
    for (const [input, file] of Object.entries({ Phenotypes: 'traits', Covariates: 'covariates' }))
      await uploadFor(
        page,
        input,
        textFile(`${file}2.tsv`, `${await exampleText(`${file}.tsv`)}\n`),
      );
    await page
      .locator('#input-covariates :checked', { hasText: 'covariates2' })
      .waitFor({ state: 'attached' });
    assert.deepEqual(await tickedColumns(page), ['noise', 'age']);
  });

  test('a starting point opens its own form, whichever was last filled', async ({ page, open }) => {
    const isChosen = (name) => page.getByRole('radio', { name }).isChecked();
    await open();
    await press(page, 'I have a list of variants', 'link');
    await press(page, 'A list of genes', 'radio');
    await page.getByRole('textbox', { name: /^List of genes/ }).fill('DIMI8');
    await press(page, 'Start', 'link');
    await press(page, 'I have a list of variants', 'link');
    assert.ok(await isChosen('A list of variants'));
    await press(page, 'Start', 'link');
    await press(page, 'I have a list of genes', 'link');
    assert.equal(await page.getByRole('textbox', { name: /^List of genes/ }).inputValue(), 'DIMI8');
  });

  test('a job without a typed name is named after its data', async ({ page, open, user }) => {
    const runsAs = async (name) => {
      await press(page, 'Run the ranking');
      await page.getByRole('heading', { name, exact: true }).waitFor();
      await press(page, 'Edit and run again', 'link');
    };
    await open(`new/rank?from=${(await user.runExample('rank')).id}`);
    await runsAs('Ranking of example-hits');
    await runsAs('Ranking of example-hits (2)');
    await choose(page, { Variants: 'Paste a list' });
    await pastedVariants(page).fill('1:10159400\n4:12992289');
    await runsAs('Ranking of 2 pasted lines');
  });

  test('warnings and help name inputs and choices as the form does', async ({ page, open }) => {
    await open('new/scan');
    await shows(page, 'by default “Size-matched” with a network');
    await uploadFor(page, 'Genotypes', 'cohort.bed', 'cohort.bim', 'cohort.fam');
    await uploadFor(page, 'Phenotypes', 'traits.tsv');
    await uploadFor(page, 'Gene annotation', 'genes.tsv');
    await page.getByLabel('Permutations').fill('1000000');
    await page.getByLabel('Window around genes').fill('10000000');
    await shows(page, 'no genome build is stated for “Genotypes”, “Gene annotation”, so');
    await shows(page, '“Gene test” takes the same inputs');
  });

  test('a form outlasts Back, a reload and a new token', async ({ page, open, user, daemon }) => {
    const { id } = await user.runExample('rank', { inputs: { variants: ['1:10159400'] } });
    const assertKept = async () => {
      assert.equal(await pastedVariants(page).inputValue(), '4:12992289');
      assert.equal(await page.getByLabel('Smallest pathway').inputValue(), '7');
    };
    await open();
    for (const address of ['new/rank', `new/rank?from=${id}`]) {
      await goTo(page, address);
      await pastedVariants(page).fill('4:12992289');
      await page.getByLabel('Smallest pathway').fill('7');
      await press(page, 'Datasets', 'link');
      await shows(page, 'Upload a dataset');
      await page.goBack();
      await assertKept();
      await page.reload();
      await assertKept();
      await press(page, 'Jobs', 'link');
      await shows(page, 'Start an analysis');
    }
    await daemon.admin.send('DELETE', `users/${user.name}/tokens`);
    await page.goBack();
    await signIn(page, (await daemon.admin.send('POST', `users/${user.name}/tokens`, {})).token);
    await assertKept();
    await press(page, 'Reset the form');
    await page.waitForFunction(() => document.querySelector('textarea').value === '1:10159400');
  });

  test('a pasted list comes back with its build', async ({ page, open, user }) => {
    const lines = (await exampleText('hits.txt')).trim().split('\n');
    const { id } = await user.runExample('rank', {
      inputs: { variants: { lines, build: 'example' } },
    });
    await open(`jobs/${id}`);
    await press(page, 'Edit and run again', 'link');
    assert.equal(await pastedVariants(page).inputValue(), lines.join('\n'));
    assert.equal(await page.locator('#build-variants').inputValue(), 'example');
  });

  test('Enter starts nothing, and a lost answer no second job', async ({ page, open, user }) => {
    const { id } = await user.runExample('rank');
    let n_posts = 0;
    await page.route(/v1\/jobs$/, async (route) => {
      if (++n_posts > 1) return route.continue();
      await route.fetch();
      await route.abort();
    });
    await open(`new/rank?from=${id}`);
    await page.getByLabel('Smallest pathway').fill('6');
    await page.keyboard.press('Enter');
    await shows(page, 'The inputs fit together');
    assert.equal(n_posts, 0);
    await press(page, 'Run the ranking');
    await shows(page, 'The job may have been started');
    await lacks(page, 'not accepted');
    await page.reload();
    await press(page, 'Run the ranking');
    await shows(page, '1 significant pathway');
    assert.equal((await user.send('GET', 'jobs')).total, 2);
  });

  test('the check follows an import, and a server that is back', async ({ page, open, user }) => {
    const { id } = await user.runExample('rank');
    await open(`new/rank?from=${id}`);
    await shows(page, 'The inputs fit together');
    // The page hears of the import's end only when these are let through.
    const polls = [];
    await page.route(/datasets\/\w+\?wait/, (route) => void polls.push(route));
    await press(page, 'Upload Gene network');
    await page
      .getByLabel('Files')
      .setInputFiles(textFile('again.tsv', await exampleText('network.tsv')));
    await press(page.getByRole('dialog'), 'Upload');
    await shows(page, 'The server is reading the files');
    await press(page, 'Close');
    await shows(page, 'The server is still reading again');
    await page.route(/dry_run/, (route) => route.abort(), { times: 1 });
    while (polls.length < 2) await page.waitForTimeout(10);
    await polls[1].continue();
    await shows(page, 'The server does not answer');
    await shows(page, 'The inputs fit together');
  });

  test('a missing annotation and too few random sets are told before the run', async ({
    page,
    open,
    user,
  }) => {
    const { id } = await user.runExample('rank', { parameters: { random_sets: 20 } });
    await open(`new/rank?from=${id}`);
    await shows(page, 'Too few random sets');
    await goTo(page, 'new/scan');
    await choose(page, { Genotypes: 'example-genotypes', Phenotypes: 'example-traits' });
    await shows(page.locator('label'), /^Gene annotation required/);
    await shows(page, 'Still needed: Gene annotation or Variant-to-gene table.');
  });

  test('an explanation names its gene and scan, and asks for what is gone', async ({
    page,
    open,
    user,
  }) => {
    const scan = await user.runExample('scan', { parameters: QUICK });
    await user.send('PATCH', `jobs/${scan.id}`, { name: 'Growth' });
    await user.send('DELETE', 'datasets/example-network');
    await open(`jobs/${scan.id}?row=DIMI8`);
    await press(page, 'Find the variants that drive it', 'link');
    await shows(page, 'Give these again: Gene network');
    await uploadFor(page, 'Gene network', 'network.tsv');
    await press(page, 'Run the explanation');
    await shows(page, '72 variants in 11 genes');
    await page.getByRole('heading', { name: 'Explanation of DIMI8 in Growth' }).waitFor();
    await press(page, 'Growth', 'link');
    await shows(page, 'Statistics without p-values');
  });

  test('an enrichment of a gene test shows the rate that it inherits', async ({
    page,
    open,
    user,
  }) => {
    const { id } = await user.runExample('genes', { parameters: { fdr: 0.2 } });
    await open(`new/enrich?genes_job=${id}`);
    const rate = page.getByLabel('False discovery rate', { exact: true });
    assert.equal(await rate.inputValue(), '0.2');
    await rate.fill('');
    await choose(page, { 'Gene network': 'example-network' });
    await press(page, 'Run the enrichment');
    await shows(page, 'Significant means q ≤ 0.05');
  });
});
