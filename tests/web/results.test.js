// Finding one's way in a result, by names and on a phone.

import assert from 'node:assert/strict';
import { readFile } from 'node:fs/promises';
import { settled } from './browser.js';
import {
  assertAccessible,
  closePanel,
  columnTexts,
  download,
  exampleFile,
  exampleText,
  firstRow,
  goTo,
  lacks,
  pageTests,
  PHONE,
  press,
  shows,
  uploadChanged,
} from './fixture.js';

const QUICK = { traits: ['growth'], permutations: 20 };
const NUMERALS = ['I', 'II', 'III', 'IV', 'V', 'VI', 'VII', 'VIII'];

async function exampleRows(name) {
  return (await exampleText(name))
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'));
}

function chooseTable(page, name) {
  return page.getByLabel('Table', { exact: true }).selectOption(name);
}

/** The tables that would have to be scrolled sideways, and the variants' numbers that are broken. */
function misfits(page) {
  return page.evaluate(() => {
    const scrollers = [...document.querySelectorAll('.scroller')];
    const wide = scrollers.filter(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth + 1);
    const cells = [...document.querySelectorAll('td.column-variant, td.column-variant a')];
    const texts = cells
      .flatMap(({ childNodes }) => [...childNodes])
      .filter(({ data }) => /\d/.test(data));
    const broken = texts.filter((text) => {
      const range = document.createRange();
      range.selectNodeContents(text);
      return range.getClientRects().length > 1;
    });
    return [...wide.map(({ ariaLabel }) => ariaLabel), ...broken.map(({ data }) => data)];
  });
}

pageTests('results', (test) => {
  test('a search says why a gene was not tested', async ({ page, open, user }) => {
    const inputs = {
      genes: await uploadChanged(
        user,
        'genes',
        'genes.tsv',
        (text) => `${text}X1\tBARE1\t1\t5\t9\t+\n`,
      ),
      network: await uploadChanged(user, 'network', 'network.tsv', (text) =>
        text.replace(/^.*MATA3.*\n/gm, ''),
      ),
    };
    const scan = await user.runExample('scan', { inputs, parameters: QUICK });
    await open(`jobs/${scan.id}?view=table&search=mata3`);
    await shows(page, 'Not tested. No edge in the network.');
    await page.getByLabel('Search').fill('bare1');
    await shows(page, 'Not tested. No variant in the gene.');
    await goTo(page, `jobs/${scan.id}?view=table&search=MAVI2&max_p=0.00001`);
    await shows(page, 'The filters hide 1 row');

    await goTo(
      page,
      `jobs/${(await user.runExample('enrich', { inputs })).id}?view=table&search=bare1`,
    );
    await shows(page, 'Not tested. No variant in the gene.');
    await page.getByLabel('Kind').selectOption('neighborhood');
    await page.getByLabel('Search').fill('EXG0001');
    await shows(page, 'It has a score, but');
  });

  test('genes go by their symbols in every table, and edges count once', async ({
    page,
    open,
    user,
  }) => {
    const { id } = await user.runExample('scan', { parameters: QUICK });
    const { rows } = await user.send('GET', `jobs/${id}/results?limit=1000`);
    const repeating = rows.find(({ redundant_with }) => redundant_with);
    const { symbol } = rows.find(({ gene }) => gene === repeating.redundant_with);
    await open(`jobs/${id}?view=table&search=${repeating.gene}`);
    assert.deepEqual(await columnTexts(page.getByRole('table'), 'Same finding as'), [symbol]);
    await press(page, repeating.symbol, 'link');
    await shows(page.getByRole('dialog').locator('.tiles'), symbol);
    await closePanel(page);

    const n_edges = (await exampleRows('network.tsv')).length.toLocaleString('en');
    await chooseTable(page, { label: `Network edges (${n_edges}, listed from both ends)` });
    await page.getByRole('table', { name: 'Network edges' }).waitFor();
    await page.getByLabel('Search').fill('dimi8');
    await shows(page, /^20 rows$/);
    await firstRow(page, 'DIMI8');
  });

  test('a ranking’s side tables take names and positions, and give reasons', async ({
    page,
    open,
    user,
  }) => {
    const hits = (await exampleText('hits.txt')).replaceAll(':', '_').trim().split('\n');
    const { id } = await user.runExample('rank', { inputs: { variants: [...hits, 'chr1_5'] } });
    await open(`jobs/${id}?view=table&table=gene_shares&search=flint transport`);
    await firstRow(page, 'Flint transport');
    await chooseTable(page, 'variants');
    await page.getByRole('table', { name: 'Variants' }).waitFor();
    await page.getByLabel('Search').fill('chr1:5');
    await firstRow(page, 'Linked to no gene');
    await lacks(page, 'without_link');

    await goTo(page, `jobs/${id}?row=EXP22`);
    await page.getByText('Paths into the pathway').click();
    const paths = page.getByRole('table', { name: 'Paths' });
    const shares = (await columnTexts(paths, 'Share')).map(parseFloat);
    assert.deepEqual(
      shares,
      [...shares].sort((a, b) => b - a),
    );
    for (const link of await columnTexts(paths, 'Variant'))
      assert.match(link, /eQTL|proximity|coding/);
  });

  test('Back, tabs and downloads keep to what was last done', async ({ page, open, user }) => {
    const { id } = await user.runExample('scan', { parameters: QUICK });
    await open(`jobs/${id}`);
    await press(page, 'Tables', 'link');
    await press(page, 'Chr');
    await firstRow(page, 'MATA3');
    await page.getByLabel('p at most').selectOption('0.05');
    const { rows } = await user.send('GET', `jobs/${id}/results?max_p=0.05&sort=chrom,start`);
    await press(page, 'Inputs', 'link');
    await shows(page, 'What was read');
    await press(page, 'Tables', 'link');
    await shows(page, `${rows.length} rows`);
    await firstRow(page, rows[0].symbol);

    await page.locator('tbody a').first().click();
    await closePanel(page);
    await page.goBack();
    await shows(page, 'What was read');
    assert.equal(await page.getByRole('dialog').count(), 0);

    await page.goForward();
    await page.getByLabel('Search').waitFor();
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000); // the pause in the typing never comes
    await page.getByLabel('Search').fill('dimi8');
    assert.equal((await download(page, /^TSV/)).text.trim().split('\n').length, 2);
  });

  test('a large neighborhood is drawn in part, and can be downloaded', async ({
    page,
    open,
    user,
  }) => {
    const { id } = await user.runExample('scan', {
      parameters: { ...QUICK, permutations: 0, hops: 2 },
    });
    const [row] = (await user.send('GET', `jobs/${id}/results?sort=-n_genes`)).rows;
    await open(`jobs/${id}?row=${row.gene}`);
    await shows(page, `The drawing has 40 of the ${row.n_genes} genes`);
    assert.equal(await page.locator('.neighborhood circle').count(), 40);
    const { name, text } = await download(page, /download growth .* genes/);
    assert.match(name, new RegExp(`-growth-${row.symbol}-genes.csv$`));
    assert.equal(text.trim().split('\n').length, 1 + row.n_genes);
  });

  test('the network has the hits, or as many as the user asks for', async ({
    page,
    open,
    user,
  }) => {
    const { id } = await user.runExample('enrich');
    const drawn = (top) => user.send('GET', `jobs/${id}/plots/network.svg?top=${top}`);
    await open(`jobs/${id}`);
    await shows(page, '1 significant neighborhood');
    assert.equal((await download(page, 'SVG: download network.svg')).text, await drawn(1));
    await page.getByLabel('How many to name: Genes of the top neighborhoods').selectOption('10');
    assert.equal((await download(page, 'SVG: download network.svg')).text, await drawn(10));
  });

  test('an explanation spells chromosomes as its scan, and opens variants that share an id', async ({
    page,
    open,
    user,
  }) => {
    const roman = (text) =>
      text.replace(/^(EXG\S+\t\S+\t)(\d)\t/gm, (_, start, n) => `${start}${NUMERALS[n - 1]}\t`);
    const form = new FormData();
    form.append('name', 'one id');
    form.append('kind', 'genotypes');
    const bim = (await exampleText('cohort.bim')).replace(/rs\d+/g, '3927817_chrVII_188827_A_G');
    form.append('file', new Blob([bim]), 'cohort.bim');
    for (const name of ['cohort.bed', 'cohort.fam'])
      form.append('file', new Blob([await readFile(exampleFile(name))]), name);
    const inputs = {
      genotypes: (await user.send('POST', 'datasets?wait=120', form)).id,
      genes: await uploadChanged(user, 'genes', 'genes.tsv', roman),
    };
    const scan = await user.runExample('scan', {
      inputs,
      parameters: { ...QUICK, permutations: 0 },
    });
    const request = {
      type: 'explain',
      inputs: { scan: scan.id },
      parameters: { centers: ['DIMI8'] },
    };
    await open(`jobs/${(await user.send('POST', 'jobs?wait=120', request)).id}`);
    await page.getByRole('heading', { name: 'Explanation of DIMI8' }).waitFor();
    const top = page.getByRole('table', { name: 'Top rows' });
    for (const chrom of await columnTexts(top, 'Chr')) assert.ok(NUMERALS.includes(chrom), chrom);
    const [, position] = await columnTexts(top, 'Position');
    await page.setViewportSize(PHONE);
    assert.deepEqual(await misfits(page), []);
    await top.getByRole('link').nth(1).click();
    await shows(page.getByRole('dialog'), position);
  });

  test('a phone shows the numbers that matter, whole', async ({ page, open, user }) => {
    const untested = await user.runExample('scan', { parameters: { ...QUICK, permutations: 0 } });
    const rename = (text) =>
      text.replace(
        'Flint transport',
        'Immunoregulatory interactions between a Lymphoid and a non-Lymphoid cell',
      );
    const pathways = await uploadChanged(user, 'pathways', 'pathways.gmt', rename);
    const ranking = await user.runExample('rank', { inputs: { pathways } });
    await page.setViewportSize(PHONE);
    await open(`jobs/${untested.id}`);
    await page.getByRole('columnheader', { name: 'LRT' }).waitFor();
    assert.deepEqual(await misfits(page), []);
    await goTo(page, `jobs/${ranking.id}?row=EXP22`);
    for (const text of ['Variants that contribute most', 'Paths into the pathway'])
      await page.getByText(text).click();
    assert.deepEqual(await misfits(page), []);
    await closePanel(page);
    await press(page, 'Tables', 'link');
    await shows(page, '40 rows');
    assert.deepEqual(await misfits(page), []);
    await chooseTable(page, 'gene_shares');
    await page.getByRole('table', { name: 'Genes behind each pathway' }).waitFor();
    assert.deepEqual(await misfits(page), []);
    await goTo(page, `jobs/${(await user.runExample('enrich')).id}`);
    await press(page, 'See all significant genes', 'link');
    await page.getByRole('table', { name: 'Gene tests' }).waitFor();
    assert.deepEqual(await misfits(page), []);

    await page.evaluate(() => (document.documentElement.style.fontSize = '200%'));
    await assertAccessible(page);
  });

  test('a label is nearest its own point, or has a line to it', async ({ page, user }) => {
    const { id } = await user.runExample('scan', { parameters: QUICK });
    const viewer = await page.context().newPage();
    await viewer.setContent(await user.send('GET', `jobs/${id}/plots/manhattan.svg?top=50`));
    const { rings, labels } = await viewer.evaluate(() => {
      const boxOf = (element) => element.getBoundingClientRect().toJSON();
      const rings = [...document.querySelectorAll('circle[stroke]')];
      const labels = [...document.querySelectorAll('circle[stroke] ~ rect')].map((ground) => ({
        ...boxOf(ground),
        text: ground.nextElementSibling.textContent,
        hasLine: ground.previousElementSibling.tagName === 'path',
      }));
      return { rings: rings.map(boxOf), labels };
    });
    const { rows } = await user.send('GET', `jobs/${id}/results?distinct&limit=50`);
    assert.equal(rings.length, rows.length); // in the same order
    const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
    const apart = (a, b) => Math.hypot(...middle(a).map((at, axis) => at - middle(b)[axis]));
    const misleading = labels.filter((label) => {
      const own = rows.findIndex(({ symbol }) => symbol === label.text);
      const isNearer = (ring) => apart(ring, label) < apart(rings[own], label) - 0.5;
      return !label.hasLine && rings.some((ring) => isNearer(ring) && apart(ring, rings[own]) > 4);
    });
    assert.deepEqual(misleading, []);
    assert.ok(labels.some(({ hasLine }) => !hasLine));
  });

  test('a plot is enlarged at its best point', async ({ page, open, user }) => {
    const { id } = await user.runExample('scan', { parameters: QUICK });
    const [, x] = /<circle cx="([\d.]+)"[^>]* stroke=/.exec(
      await user.send('GET', `jobs/${id}/plots/manhattan.svg`),
    );
    assert.ok(x > PHONE.width);
    await page.setViewportSize(PHONE);
    await open(`jobs/${id}`);
    await shows(page, 'Enlarge');
    await settled(page);
    await page
      .getByRole('button', { name: /^Enlarge/ })
      .first()
      .click();
    const onScreen = (await page.locator('.enlarged img').boundingBox()).x + Number(x);
    assert.ok(onScreen > 0 && onScreen < PHONE.width, String(onScreen));
  });
});
