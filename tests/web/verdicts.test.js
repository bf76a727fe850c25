// What an overview says agrees with the rows beneath it.

import assert from 'node:assert/strict';
import { settled } from './browser.js';
import {
  columnTexts,
  download,
  goTo,
  lacks,
  newestJob,
  pageTests,
  press,
  shows,
  uploadChanged,
} from './fixture.js';

/** The example's traits, and five more that are `noise` in other orders. */
function eightTraits(text) {
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  const shifts = [1, 2, 3, 4, 5];
  const lines = rows.map((row, r) => [
    ...row,
    ...shifts.map((by) => rows[(r + 97 * by) % rows.length][3]),
  ]);
  return [[...header, ...shifts.map((by) => `noise${by}`)], ...lines]
    .map((cells) => cells.join('\t'))
    .join('\n');
}

/** Applies the rule that the page states to each row, and returns what kind of rule that was. */
async function checkVerdict(page, user, job, trait) {
  await goTo(page, `jobs/${job.id}?${new URLSearchParams({ trait })}`);
  await shows(page.locator('.verdict h2'), new RegExp(`for ${trait}$`));
  const text = await page.locator('.verdict').innerText();
  const { rows } = await user.send('GET', `jobs/${job.id}/results?trait=${trait}&limit=10000`);
  const kinds = [...new Set(rows.map(({ kind }) => kind))];
  const seen = kinds.map((kind) => {
    const own = text.split(`For ${kind}s: `).at(-1);
    const [, bar] = /not selected|Significant means q ≤ ([\d.]*\d)/.exec(own);
    const ofKind = rows.filter((row) => row.kind === kind);
    for (const { q, significant } of ofKind) assert.equal(q <= Number(bar), significant, text);
    const sections = Object.values(job.summary.traits).map((report) =>
      job.type === 'scan' ? report : report[`${kind ?? 'gene'}s`],
    );
    const n_selected = sections.filter(({ selected }) => selected).length;
    if (bar && n_selected < sections.length)
      assert.ok(own.includes(`times ${n_selected}/${sections.length},`), text);
    if (!bar) assert.match(own, new RegExp(`^[^.]*${kind ?? ''}s were not selected`, 'm'));
    const n_hits = ofKind.filter(({ significant }) => significant).length;
    if (n_hits > 0) assert.match(text, new RegExp(`\\b${n_hits} significant ${kind ?? ''}`));
    const isSurprising = ofKind.some(
      ({ q, significant }) => q <= job.parameters.fdr && !significant,
    );
    return `${bar ? 'bar' : 'not selected'}${isSurprising ? ', above a small q' : ''}`;
  });
  assert.equal(/^No significant/.test(text), !rows.some(({ significant }) => significant));
  return seen;
}

pageTests('verdicts', (test) => {
  test('the stated rule gives the column `significant`, for any trait', async ({
    page,
    open,
    user,
  }) => {
    const phenotypes = await uploadChanged(user, 'table', 'traits.tsv', eightTraits);
    const cohort = { sumstats: null, panel: null, genotypes: 'example-genotypes', phenotypes };
    const parameters = { complete_cases: true, kinship: 'none' };
    const jobs = [
      await user.runExample('scan', {
        inputs: { phenotypes },
        parameters: { complete_cases: true, permutations: 30 },
      }),
      await user.runExample('genes', { inputs: cohort, parameters: { ...parameters, fdr: 0.3 } }),
      await user.runExample('enrich', { inputs: cohort, parameters: { ...parameters, fdr: 0.3 } }),
    ];
    await open();
    const seen = new Set();
    for (const job of jobs)
      for (const trait of Object.keys(job.summary.traits))
        for (const rule of await checkVerdict(page, user, job, trait)) seen.add(rule);
    assert.ok(seen.has('bar, above a small q') && seen.has('not selected, above a small q'));
  });

  test('a q that just misses the bar is not rounded onto it', async ({ page, open, user }) => {
    const first = await user.runExample('genes');
    const { rows } = await user.send('GET', `jobs/${first.id}/results?limit=100`);
    const rounded = (q) => Number(q.toPrecision(3));
    const { gene, q } = rows.find(({ q }) => q > 0.001 && q > rounded(q));
    const { id } = await user.runExample('genes', { parameters: { fdr: rounded(q) } });
    await open(`jobs/${id}?view=table&search=${gene}`);
    const table = page.getByRole('table');
    assert.deepEqual(await columnTexts(table, 'Significant'), ['No']);
    assert.ok(Number(await columnTexts(table, 'q')) > rounded(q));
  });

  test('a scan in waves says how many permutations it may take, and took', async ({
    page,
    open,
    user,
  }) => {
    const parameters = { traits: ['noise'], permutations: 0, fdr: 0.005 };
    await open(`new/scan?from=${(await user.runExample('scan', { parameters })).id}`);
    await page.getByLabel('Permutations').fill('');
    await shows(page, 'as needed, up to 300');
    await shows(page, 'If traits have hits');
    await press(page, 'Run the scan');
    await shows(page, 'No significant neighborhood for noise');
    const { summary } = await user.send('GET', `jobs/${(await newestJob(user)).id}`);
    await shows(page, `It stopped at ${summary.traits.noise.permutations} permutations`);
    await press(page, 'Settings', 'link');
    await shows(page, 'As many as each trait needed');
    await lacks(page, 'rewire');
  });

  test('no hit is said to be impossible beside one', async ({ page, open, user }) => {
    const job = await user.runExample('scan', {
      inputs: { network: undefined },
      parameters: { permutations: 50, complete_cases: true },
    });
    assert.ok(job.warnings.some(({ code }) => code === 'too_few_permutations'));
    await open(`jobs/${job.id}`);
    await shows(page, /^\d+ significant neighborhood/);
    await lacks(page, 'cannot be significant');
    await page.getByLabel('Trait').selectOption('');
    await page.getByRole('table', { name: 'Traits' }).waitFor();
    await lacks(page, 'cannot be significant');
    await page.getByLabel('Trait', { exact: true }).selectOption('noise');
    await shows(page, 'cannot be significant, unless other traits have hits');
  });

  test('a trait whose name starts another’s has only its own warnings', async ({
    page,
    open,
    user,
  }) => {
    const rows = ['HDL', 'HDL: mg/dL'].flatMap((trait, t) =>
      Array.from({ length: 400 }, (_, g) => {
        const p = t === 1 && g > 100 ? 1 : (((g * 37) % 400) + 1) / 401;
        return `${trait}\tEXG${String(g + 1).padStart(4, '0')}\t${p}\n`;
      }),
    );
    const scores = await user.upload(
      'hdl',
      'gene_scores',
      'hdl.tsv',
      `trait\tgene\tp\n${rows.join('')}`,
    );
    const inputs = { sumstats: null, panel: null, gene_scores: scores.id };
    await open(
      `jobs/${(await user.runExample('enrich', { inputs, parameters: { locus_gap: 0 } })).id}?trait=HDL`,
    );
    await shows(page, /for HDL$/);
    await lacks(page, 'Many genes have the same p-value');
    await page.getByLabel('Trait').selectOption('HDL: mg/dL');
    await shows(page, 'Many genes have the same p-value');
  });

  test('all traits have their top gene, a download and a glossary', async ({
    page,
    open,
    user,
  }) => {
    const job = await user.runExample('scan', {
      parameters: { permutations: 5, complete_cases: true },
    });
    await open(`jobs/${job.id}?trait=`);
    const table = page.getByRole('table', { name: 'Traits' });
    const traits = await columnTexts(table, 'Trait');
    const best = async (trait) =>
      (await user.send('GET', `jobs/${job.id}/results?trait=${trait}&limit=1`)).rows[0].symbol;
    assert.deepEqual(await columnTexts(table, 'Top gene'), await Promise.all(traits.map(best)));
    assert.match(
      (await download(page, /^CSV/)).text,
      /trait,significant,top_gene[^]*\ngrowth,\d+,DIMI8,/,
    );
    await page.getByText('What the columns mean').click();
    await shows(page, 'The smallest q, by which traits are selected');
  });

  test('the loci of a gene test hold just its significant genes', async ({ page, open, user }) => {
    const job = await user.runExample('genes');
    const { rows } = await user.send('GET', `jobs/${job.id}/results?significant&limit=10000`);
    await open(`jobs/${job.id}`);
    await shows(page, `${job.summary.traits.stature.genes.loci} loci with significant genes`);
    await settled(page);
    const { text } = await download(page, /download stature loci/);
    const symbols = text.match(/\b[A-Z]{4}\d+\b/g);
    assert.deepEqual(symbols.sort(), rows.map(({ symbol }) => symbol).sort());

    await goTo(page, `jobs/${(await user.runExample('enrich')).id}`);
    await shows(page, '1 significant neighborhood');
    await shows(page, `The tests of single genes give ${rows.length} hits`);
    await press(page.getByRole('table', { name: 'Loci' }), rows[0].symbol, 'link');
    await shows(page.getByRole('table', { name: /strongest variants/ }), rows[0].top_variant);
  });
});
