// Plain words for the API's names. A name that is not here is shown with spaces for underscores.

import { keyInWords } from './format.js';

/** @import { Job } from './types.js' */

/** @type {Record<string, string>} Job types, kinds, inputs, parameters, their choices, tables */
const NAMES = {
  rank: 'Ranking',
  explain: 'Explanation',

  table: 'Sample table',
  genes: 'Gene annotation',
  variant_genes: 'Variant-to-gene table',
  network: 'Gene network',
  aliases: 'Gene aliases',
  eqtl: 'eQTLs',
  coding: 'Coding variants',
  variant_ids: 'rsID positions',
  keep: 'Samples to keep',
  remove: 'Samples to remove',
  extract: 'Variants to keep',
  background: 'Background variants',
  query: 'Variants',

  anchor: 'Measure distance from',
  categorical: 'Categorical covariates',
  centers: 'Center genes',
  complete_cases: 'Complete cases only',
  condition_on: 'Condition on variants',
  covariate_columns: 'Covariates to use',
  detail_rows: 'Rows behind each pathway',
  epistasis: 'Test pairs of variants',
  exclude_regions: 'Regions to leave out',
  fdr: 'False discovery rate',
  hops: 'Neighborhood radius',
  links: 'Link variants to genes by',
  lone_genes: 'Keep genes without edges',
  max_missing: 'Most missing calls',
  max_pairs: 'Most pairs',
  max_pathway_size: 'Largest pathway',
  min_maf: 'Lowest minor allele frequency',
  min_matched: 'Least share of variants placed',
  min_pathway_size: 'Smallest pathway',
  min_score: 'Lowest edge score',
  pcs: 'Principal components',
  poly_scale: 'Scale of the polynomial kernel',
  polyphen: 'PolyPhen-2 call',
  prune_r2: 'LD pruning r²',
  restart: 'Restart probability',
  rewire: 'Share of edges rewired',
  trait_fdr: 'False discovery rate among traits',
  window: 'Window around genes (bp)',
  locus_gap: 'Gap between loci (bp)',

  self_contained: 'Self-contained',
  size_matched: 'Size-matched',
  poly: 'Polynomial',
  plink: 'PLINK',
  snp: 'Shared within a gene',
  tss: 'Transcription start',
  possibly: 'Possibly damaging',
  probably: 'Probably damaging',
};

/** @type {Record<string, string>} */
const TABLES = {
  edges: 'Network edges',
  epistasis: 'Pairs of variants',
  gene_shares: 'Genes behind each pathway',
  lasso: 'Variants kept by the Lasso',
  links: 'Variant-to-gene links',
  null_by_size: 'The null, by set size',
  pathway_nulls: 'The null of each pathway',
  paths: 'Paths into each pathway',
  tissues: 'Tissue relevance',
  variant_shares: 'Variants behind each pathway',
  variants_left_out: 'Variants left out for a trait',
};

/** @type {Record<string, string>} What a file of each kind looks like */
export const KIND_HELP = {
  genotypes:
    'A PLINK set (choose .bed, .bim and .fam together), VCF or BCF; or one for each chromosome',
  table: 'Phenotypes, covariates or a list of samples: sample ids, and a column for each variable',
  genes: 'GFF3, GTF, BED, or a table of gene, chromosome, start and end',
  variant_genes: 'A table of variant and gene',
  network: 'Pairs of genes: STRING links, BioGRID, SIF or a plain edge list',
  aliases: 'Further names of genes, such as the aliases file of STRING',
  pathways: 'Gene sets as GMT, such as those of Reactome or MSigDB',
  eqtl: 'GTEx pairs or egenes, or tables of variant and gene; a file for each tissue',
  coding: 'The output of VEP or PolyPhen-2, or a table of variant and gene',
  variants: 'Positions or rsIDs, a VCF, or rows of the GWAS Catalog',
  variant_ids: 'The positions of rsIDs: a VCF, a .bim, or the GWAS Catalog',
};

/** @type {Record<string, string>} */
const WARNINGS = {
  background_mostly_unplaced: 'Most of the background could not be placed',
  build_unstated: 'The genome build could not be checked',
  components_unsettled: 'The principal components are approximate',
  empty_region: 'A region to leave out has no variants',
  few_genes_in_common: 'The inputs have few genes in common',
  few_genes_on_genotyped_chromosomes: 'Few genes are on the genotyped chromosomes',
  few_shared_samples: 'The inputs have few samples in common',
  few_variants_linked: 'Few variants are linked to a gene',
  fewer_permutations: 'Fewer permutations were possible',
  gene_names_are_dates: 'A spreadsheet has turned gene names into dates',
  lasso_cut_short: 'The Lasso stopped early',
  locus_fills_null_tail: 'One strong locus may hide other hits',
  nothing_removed: 'The samples to remove matched nobody',
  over_memory_budget: 'The job needs more memory than the server has',
  pairs_limited: 'Only some pairs were tested',
  pool_is_mostly_query: 'Too few other variants to draw random sets from',
  pooled_null_is_conservative: 'These p-values are conservative',
  redundant_fixed_effect: 'A covariate adds nothing',
  rewiring_fell_short: 'The network could be rewired only in part',
  text_column_skipped: 'A column of text was not analysed',
  unmatched_genes: 'Many gene names were not recognized',
  unused_input: 'An input was not used',
  unused_parameter: 'A setting had no effect',
};

/** @type {Record<string, string>} Why something was dropped */
const REASONS = {
  above_max_missing: 'Too many missing calls',
  ambiguous_gene_names: 'Names that fit several genes',
  below_min_maf: 'Minor allele too rare',
  constant: 'The same call in all samples',
  edges_below_min_score: 'Edges with too low a score',
  edges_of_unmatched_genes: 'Edges of genes that the annotation lacks',
  edges_repeated: 'Edges listed more than once',
  gene_without_variant: 'One of the two genes has no variant',
  incomplete_case: 'Another of the traits is missing',
  in_genes_without_edge: 'Only in genes outside the network',
  loops: 'Edges from a gene to itself',
  missing_trait: 'No value of the trait',
  no_edge: 'No edge in the network',
  no_variant: 'No variant in the gene',
  not_extracted: 'Not among the variants to keep',
  outside_genes: 'Not in any gene',
  pairs_untestable: 'Pairs that cannot be tested',
  pruned: 'In LD with a variant that was kept',
  repeated: 'Listed more than once',
  second_places: 'Further places of a gene',
  too_large: 'Too many genes',
  too_small: 'Too few genes',
  unplaced: 'No known position',
  without_link: 'Linked to no gene',
  without_partner: 'Genes that connect to nothing in the other inputs',
};

/** @param {Record<string, string>} words */
function translator(words) {
  return (/** @type {string} */ key) => (Object.hasOwn(words, key) ? words[key] : keyInWords(key));
}

export const nameInWords = translator(NAMES);
export const tableInWords = translator(TABLES);
export const warningInWords = translator(WARNINGS);
export const reasonInWords = translator(REASONS);

/** @param {Job} job */
export function jobTitle(job) {
  return job.name ?? `${nameInWords(job.type)} ${job.id.slice(0, 6)}`;
}
