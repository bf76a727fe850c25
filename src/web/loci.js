// The loci of a table of gene tests: its significant genes, with those in LD together.

import { addressOf, rowAddress } from './address.js';
import { getAll } from './api.js';
import { html } from './dom.js';
import { rowDownload } from './download.js';
import { countText, listText, numberText, plural } from './format.js';
import { table } from './table.js';
import { card } from './widgets.js';

/** @import { TableColumn } from './table.js' */
/** @import { Job, Row, Table, Visit } from './types.js' */

const MOST_LOCI = 10;
const MOST_NAMED_GENES = 6;

/** @param {Row} gene */
function nameOf({ gene, symbol }) {
  return symbol ?? gene;
}

/**
 * Each locus's genes, the best first.
 * @param {Visit} visit
 * @param {string} path Of the table
 * @param {string | null} trait
 */
async function lociIn({ service, signal }, path, trait) {
  /** @type {Row[][]} */
  const loci = [];
  const query = { trait, significant: true, limit: service.limits.page_rows };
  for (const gene of await getAll(path, 'rows', { query, signal }))
    (loci[gene.locus - 1] ??= []).push(gene);
  return loci;
}

/** @param {Row[]} genes Of one locus */
function describe(genes) {
  const [best] = genes;
  const placed = genes.filter(({ chrom }) => chrom !== null && chrom === best.chrom);
  return {
    locus: best.locus,
    chrom: best.chrom,
    start: placed.length > 0 ? Math.min(...placed.map(({ start }) => start)) : null,
    end: placed.length > 0 ? Math.max(...placed.map(({ end }) => end)) : null,
    gene: best.gene,
    symbol: best.symbol,
    p: best.p,
    top_variant: best.top_variant,
    other_genes: genes.slice(1).map(nameOf),
  };
}

/**
 * In the form that `exclude_regions` takes.
 * @param {Row} locus
 */
function regionText({ chrom, start, end }) {
  return chrom === null ? '–' : `${chrom}:${countText(start)}-${countText(end)}`;
}

/**
 * @param {Visit} visit
 * @param {Job} job
 * @param {Table} genes
 * @param {string | null} trait
 */
export async function lociCard(visit, job, genes, trait) {
  const loci = (await lociIn(visit, `jobs/${job.id}/tables/${genes.name}`, trait)).map(describe);
  if (loci.length === 0) return null;
  const inTable = (/** @type {Record<string, string>} */ changes) =>
    addressOf(`jobs/${job.id}`, { view: 'table', trait, ...changes });
  const variantsOf = (/** @type {Row} */ locus) =>
    genes.name === 'results'
      ? rowAddress(locus.gene, { trait: trait ?? undefined })
      : inTable({ table: 'variants', search: nameOf(locus) });
  /** @type {TableColumn<Row>[]} */
  const columns = [
    {
      heading: 'Best gene',
      cell: (locus) => html('a', { href: variantsOf(locus) }, nameOf(locus)),
    },
    { heading: 'p', look: 'number', cell: ({ p }) => numberText(p) },
    { heading: 'Region', look: 'minor', cell: regionText },
    {
      heading: 'Other genes',
      look: 'text',
      cell: (locus) => listText(locus.other_genes, MOST_NAMED_GENES),
    },
  ];
  const all = inTable({ table: genes.name, significant: 'true' });
  return card(
    `${plural(loci.length, 'locus', 'loci')} with significant genes`,
    table('Loci', columns, loci.slice(0, MOST_LOCI)),
    html(
      'p',
      { class: 'help' },
      loci.length > MOST_LOCI && `These are the ${MOST_LOCI} strongest. `,
      'The genes of a locus are in LD, and the best need not be the causal one. Loci that lie side by side may share a cause. ',
      html('a', { href: all }, 'See all significant genes'),
    ),
    rowDownload(
      job,
      [trait, 'loci'].filter((part) => part !== null),
      loci,
    ),
  );
}
