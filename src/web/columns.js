// What the columns of results are called, and what they mean.

import { keyInWords } from './format.js';

/**
 * By `column` or, for a main table, `type.column`.
 * @type {Record<string, [heading: string, meaning: string]>}
 */
const COLUMNS = {
  'scan.gene': [
    'Center gene',
    'The neighborhood is this gene and its neighbors in the network. The center need not be the gene that matters.',
  ],
  'scan.n_genes': ['Genes', 'Genes in the neighborhood.'],
  'scan.p': [
    'p',
    'How often the null gives a statistic this large. Under the default null: a random neighborhood of the same size.',
  ],
  'scan.redundant_with': [
    'Overlaps',
    'A better-ranked neighborhood that shares at least half of the variants. The two are one finding.',
  ],
  'scan.significant': [
    'Significant',
    'Whether q is within the false discovery rate. With several traits the bar is higher, to allow for their number.',
  ],
  lrt: [
    'LRT',
    'The likelihood ratio statistic: the larger, the stronger the association. About half are exactly 0.',
  ],
  h2: [
    'h²',
    'The share of the trait’s variance that the neighborhood explains. It is inflated for top hits.',
  ],
  p_pooled: ['p, pooled', 'p against random neighborhoods of any size, as in networkGWAS.'],
  p_size_matched: ['p, size-matched', 'p against random neighborhoods of the same size.'],
  distance: ['Steps from center', ''],

  'rank.n_genes': ['Genes', 'Genes in the pathway.'],
  'rank.p': [
    'p',
    'The share of random variant sets that point to the pathway at least as strongly.',
  ],
  'rank.redundant_with': [
    'Overlaps',
    'A better-ranked pathway that shares at least half of the genes. The two are one finding.',
  ],
  n_hit_genes: [
    'Hit genes',
    'Its genes that one of the variants is linked to. A pathway can also rank high through their neighbors.',
  ],
  probability: [
    'Probability',
    'The share of time that a random walk from the variants spends in the pathway. It grows with size, so do not compare pathways by it.',
  ],
  z: ['z', 'Standard deviations above what random variant sets give.'],
  p_hypergeometric: [
    'Hypergeometric p',
    'The usual over-representation test, for comparison. It ignores the network, gene length and linkage.',
  ],
  share: ['Share', 'How much of the pathway’s probability comes this way.'],
  share_of_gene: ['Share of gene', 'The variant’s share of what flows into the gene.'],
  is_member: ['In pathway', 'Whether the gene is a member, or acts through a neighbor.'],
  neighbor: ['Neighbor', ''],
  n_query: ['Query variants', 'The query’s variants that are eQTLs in the tissue.'],
  relevance: [
    'Relevance',
    '−ln p of the tissue having that many of the query’s variants by chance.',
  ],
  eqtl: ['eQTL', ''],
  id: ['Given as', ''],

  'explain.p': [
    'p',
    'It follows selection on the same data, so use it to rank candidates and not as further evidence.',
  ],
  maf: ['MAF', 'Minor allele frequency in the trait’s samples.'],
  beta: ['Effect', 'In the trait’s units, for one more copy of the effect allele.'],
  se: ['SE', 'The effect’s standard error.'],
  t: ['t', 'The effect over its standard error.'],
  r2: ['r²', 'The squared correlation of the two variants.'],
  cv_r2: ['Cross-validated R²', 'The share of variance that is predicted in held-out samples.'],
  n_kept: ['Kept by Lasso', 'Variants that the Lasso kept.'],
  n_members: ['Members', 'Genes of the neighborhoods that are in the pathway.'],
  top_p: ['Top p', 'The best single test, not corrected for the number of variants.'],

  p: ['p', ''],
  q: ['q', 'p adjusted for the number of tests (Benjamini and Hochberg).'],
  significant: ['Significant', 'Whether q is within the false discovery rate.'],
  chrom: ['Chr', ''],
  n_genes: ['Genes', ''],
  n_variants: ['Variants', ''],
};

/** @type {Record<string, string>} For a column of ids, the one with their readable names */
export const NAME_COLUMNS = {
  gene: 'symbol',
  gene1: 'symbol1',
  gene2: 'symbol2',
  neighbor: 'neighbor_symbol',
  pathway: 'name',
};

/** Shown only on request. */
export const RARELY_READ = ['end', 'p_pooled', 'p_size_matched', 'probability'];

/** Left out on a narrow screen, unless all columns are requested. */
export const MINOR = [
  'chrom',
  'start',
  'position',
  'n_genes',
  'n_variants',
  'n_hit_genes',
  'lrt',
  'h2',
  'z',
  'maf',
  'beta',
  'effect_allele',
  'other_allele',
  'se',
  't',
  'significant',
  'p_hypergeometric',
  'redundant_with',
];

/**
 * @param {string} name
 * @param {string | null} jobType If the column is of that job type's main table
 */
export function describeColumn(name, jobType) {
  const [heading, meaning] = COLUMNS[`${jobType}.${name}`] ??
    COLUMNS[name] ?? [keyInWords(name), ''];
  return { heading, meaning };
}

/**
 * The readable name of a gene or pathway, and its id where that differs.
 * @param {string} id
 * @param {string | null | undefined} name
 * @returns {[string, string?]}
 */
export function namesOf(id, name) {
  if (!name || name === id || /^https?:/.test(name)) return [id];
  // Reactome's GMT has the name first and the id second.
  return id.includes(' ') && !name.includes(' ') ? [id, name] : [name, id];
}
