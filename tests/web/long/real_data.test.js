// Each starting point with the real data of ../shared/data, at both widths. With $SCREENSHOTS, a
// folder, it saves a picture of each screen.

import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../daemon.js';
import { pageTests, PHONE } from '../fixture.js';
import { travel } from './journeys.js';

const DATA = join(ROOT, '../shared/data');
const WIDTHS = { phone: PHONE, desktop: { width: 1280, height: 800 } };

const file = (path) => join(DATA, path);
const plink = (stem) => ['bed', 'bim', 'fam'].map((ending) => file(`${stem}.${ending}`));

const JOURNEYS = {
  sumstats: {
    start: 'I have summary statistics',
    uploads: {
      'Summary statistics': file('gwas/sumstats/ldl_ukb_chr16.z.tsv.gz'),
      'LD panel': plink('gwas/panel/1000G.EUR.16'),
      'Gene annotation': file('gwas/NCBI37.3.gene.loc'),
      Pathways: file('human/ReactomePathways.gmt'),
    },
    finds: /transport/,
    tables: ['genes', 'variants'],
  },
  gene_test: {
    start: 'Test each gene',
    uploads: {
      'Summary statistics': file('gwas/sumstats/ldl_ukb_chr16.z.tsv.gz'),
      'LD panel': plink('gwas/panel/1000G.EUR.16'),
      'Gene annotation': file('gwas/NCBI37.3.gene.loc'),
    },
    finds: /HPR|CETP/,
  },
  gene_results: {
    start: 'I have gene results',
    uploads: {
      'Gene results': file('gwas/gene-results/coronary_disease.genes.out.gz'),
      'Gene annotation': file('gwas/NCBI37.3.gene.loc'),
      'Gene network': file('human/network.tsv'),
      Pathways: file('human/reactome_min30.gmt'),
    },
    finds: /lipoprotein/i,
  },
  genotypes: {
    start: 'I have genotypes and traits',
    uploads: {
      Genotypes: plink('arabidopsis/avrRpm1'),
      Phenotypes: file('arabidopsis/avrRpm1.pheno'),
      'Gene annotation': file('arabidopsis/genes.tsv'),
      'Gene network': file('arabidopsis/network.tsv'),
    },
    finds: /AT\dG\d+/,
  },
  variants: {
    start: 'I have a list of variants',
    uploads: {
      Pathways: file('human/reactome_min30.gmt'),
      'Gene annotation': file('human/ensembl_genes_grch38.tsv.gz'),
      'Gene network': file('human/network.tsv'),
    },
    list: file('human/queries/crohns.txt'),
    finds: /Interleukin|Cytokine|Interferon/,
    tables: ['gene_shares', 'variant_shares', 'paths'],
  },
  genes: {
    start: 'I have a list of genes',
    uploads: { Pathways: file('human/reactome_min30.gmt') },
    list: 'APOB APOE LDLR PCSK9 CETP LPL LIPC ABCA1 APOA5 ANGPTL3 SORT1 HMGCR'.split(' '),
    finds: /lipoprotein/i,
  },
};

async function lookAtBothWidths(page, name) {
  for (const [device, size] of Object.entries(WIDTHS)) {
    await page.setViewportSize(size);
    const overhang = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    assert.equal(overhang, 0, `${name} on a ${device}`);
    const cut = await page.evaluate(() =>
      [...document.querySelectorAll('.scroller')]
        .filter((each) => each.scrollWidth > each.clientWidth + 1)
        .map(({ ariaLabel }) => ariaLabel),
    );
    assert.deepEqual(cut, [], `${name} on a ${device}`);
    const path = join(process.env.SCREENSHOTS ?? '', `${name}-${device}.png`);
    if (process.env.SCREENSHOTS) await page.screenshot({ path, fullPage: !name.endsWith('panel') });
  }
}

function defineTests(test) {
  for (const [name, journey] of Object.entries(JOURNEYS))
    test(name, async ({ page, open }) => {
      await open();
      await lookAtBothWidths(page, 'start');
      await travel(page, journey, {
        look: (screen) => lookAtBothWidths(page, `${name}-${screen}`),
      });
    });
}

pageTests('real data', defineTests, {
  skip: !existsSync(DATA) && 'needs the real data in ../shared/data',
});
