// Plain words for the API's names: an analysis's own, else those here, which come from code that
// analyses share, else the name with spaces for underscores.

import { analysisOf, fieldNames } from './analysis.js';
import { keyInWords } from './format.js';

/** @import { Analysis } from './analysis.js' */
/** @import { Job, Warning } from './types.js' */

/** @type {Record<string, string>} Kinds, inputs, parameters and their choices */
const NAMES = {
  table: 'Sample table',
  genes: 'Gene annotation',
  gene_list: 'List of genes',
  variant_genes: 'Variant-to-gene table',
  network: 'Gene network',
  aliases: 'Gene aliases',
  eqtl: 'eQTLs',
  coding: 'Coding variants',
  variant_ids: 'rsID positions',
  sumstats: 'Summary statistics',
  gene_scores: 'Gene results',
  panel: 'LD panel',
  keep: 'Samples to keep',
  remove: 'Samples to remove',
  extract: 'Variants to keep',

  categorical: 'Categorical covariates',
  complete_cases: 'Complete cases only',
  condition_on: 'Condition on variants',
  covariate_columns: 'Covariates to use',
  exclude_regions: 'Regions to leave out',
  fdr: 'False discovery rate',
  hops: 'Neighborhood radius',
  kinship: 'Kinship, for relatives and ancestry',
  lone_genes: 'Keep genes without edges',
  max_missing: 'Most missing calls',
  min_carriers: 'Fewest carriers behind a statistic',
  min_info: 'Lowest imputation quality',
  min_maf: 'Lowest minor allele frequency',
  min_score: 'Lowest edge score',
  pcs: 'Principal components',
  prune_r2: 'LD pruning r²',
  trait_fdr: 'False discovery rate among traits',
  value_codes: 'Codes for missing values',
  window: 'Window around genes (bp)',

  allele_column: 'Column of one allele',
  chrom_column: 'Column of chromosomes',
  effect_column: 'Column of effects',
  id_column: 'Column of variant ids',
  neg_log10_p_column: 'Column of −log₁₀ p',
  other_allele_column: 'Column of the other allele',
  p_column: 'Column of p-values',
  pos_column: 'Column of positions',
  se_column: 'Column of standard errors',
  z_column: 'Column of z-scores',

  true: 'Yes',
  false: 'No',
  genome: 'From the whole genome',
  plink: 'PLINK',
};

/** The parameters that name a column of summary statistics. */
export const COLUMN_PARAMETERS = Object.keys(NAMES).filter((name) => name.endsWith('_column'));

/** @type {Record<string, string>} What a file of each kind looks like */
export const KIND_HELP = {
  genotypes:
    'PLINK (.bed, .bim and .fam, or .pgen, .pvar and .psam, chosen together), BGEN with its .sample, VCF or BCF; or one for each chromosome',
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
  sumstats: 'The results of a GWAS for all variants, as its program wrote them, or GWAS-VCF',
  gene_scores: 'The .genes.out of MAGMA or FUMA, or a table of genes with p-values or z-scores',
  gene_list: 'Gene symbols or ids, one on each line, or a table with a column of them',
};

/** @type {Record<string, string>} */
const WARNINGS = {
  build_unstated: 'The genome build could not be checked',
  columns_unknown: 'The columns could not be told',
  components_unsettled: 'The principal components are approximate',
  empty_region: 'A region to leave out has no variants',
  few_genes_on_genotyped_chromosomes: 'Few genes are on the genotyped chromosomes',
  few_kinship_variants: 'The kinship rests on few variants',
  few_shared_samples: 'The inputs have few samples in common',
  gene_names_are_dates: 'A spreadsheet has turned gene names into dates',
  invalid_dosages: 'Some dosages could not be used',
  model_unsettled: 'The mixed model did not converge',
  no_kinship: 'The samples were taken as unrelated',
  nothing_removed: 'The samples to remove matched nobody',
  over_memory_budget: 'The job needs more memory than the server has',
  p_values_disagree: 'The p-values do not fit the effects',
  p_values_of_zero: 'Some p-values are given as 0',
  redundant_fixed_effect: 'A covariate adds nothing',
  few_weak_genes: 'The gene results may be only top hits',
  signed_z_scores: 'The z-scores may be two-sided',
  test_is_not_additive: 'The study’s test is not additive',
  text_column_skipped: 'A column of text was not analysed',
  top_hits_only: 'The file holds only top hits',
  unmatched_genes: 'Many gene names were not recognized',
  unused_input: 'An input was not used',
  unused_parameter: 'A setting had no effect',
};

/** @type {Record<string, string>} Why something was dropped */
const REASONS = {
  above_max_missing: 'Too many missing calls',
  ambiguous_gene_names: 'Names that fit several genes',
  below_min_info: 'Imputed too poorly',
  below_min_maf: 'Minor allele too rare',
  constant: 'The same call in all samples',
  edges_below_min_score: 'Edges with too low a score',
  edges_of_unmatched_genes: 'Edges of genes that the annotation lacks',
  edges_repeated: 'Edges listed more than once',
  gene_without_variant: 'One of the two genes has no variant',
  incomplete_case: 'Another of the traits is missing',
  in_genes_without_edge: 'Only in genes outside the network',
  invalid_p_values: 'Not a valid p-value',
  loops: 'Edges from a gene to itself',
  missing_p_values: 'No p-value',
  missing_trait: 'No value of the trait',
  no_edge: 'No edge in the network',
  no_variant: 'No variant in the gene',
  not_extracted: 'Not among the variants to keep',
  outside_genes: 'Not in any gene',
  pruned: 'In LD with a variant that was kept',
  rows_of_other_tests: 'Rows of covariates or other tests',
  rows_without_variant: 'Neither an id nor a position',
  same_genome_and_trait: 'The same genome and trait value as another sample',
  second_places: 'Further places of a gene',
  too_few_carriers: 'So few carriers that their traits would show',
  unplaced: 'No known position',
};

/**
 * @param {'names' | 'tables' | 'warnings' | 'reasons'} member
 * @param {Record<string, string>} shared
 * @returns {(key: string, analysis?: Analysis) => string}
 */
function translator(member, shared) {
  return (key, analysis) =>
    [analysis?.[member], shared].find((words) => words && Object.hasOwn(words, key))?.[key] ??
    keyInWords(key);
}

export const nameInWords = translator('names', NAMES);
export const tableInWords = translator('tables', {});
export const warningInWords = translator('warnings', WARNINGS);
export const reasonInWords = translator('reasons', REASONS);

/** A word in single quotes, unless it is said to be the user's own, or one with an underscore. */
const API_NAME =
  /(?<!(?:trait|column|gene|variant|tissue|sample|is) )'([a-z][a-z0-9_]*)'|(?<=^|[ (])([a-z][a-z0-9]*(?:_[a-z0-9]+)+)(?=[ ,:;)]|$)/g;

/**
 * @param {string} message
 * @param {(name: string) => string | false | undefined} labelOf
 */
function withLabels(message, labelOf) {
  return message.replace(API_NAME, (whole, quoted, bare) => {
    const label = labelOf(quoted ?? bare);
    return label ? `“${label}”` : whole;
  });
}

/**
 * A message of the server's, with the form's labels for the inputs and parameters that it names.
 * @param {string} message
 * @param {string} type
 * @param {string[]} choices Further names to replace
 */
export function messageInWords(message, type, choices = []) {
  const names = [...fieldNames(type), ...choices];
  return withLabels(message, (name) => names.includes(name) && nameInWords(name, analysisOf(type)));
}

/**
 * A warning may advise the job type 'genes', which is not the input of that name. One lists inputs
 * without quotes.
 * @param {Warning} warning
 * @param {string} type
 */
export function warningDetail({ code, detail }, type) {
  return messageInWords(
    code === 'build_unstated'
      ? detail.replace(/\w+(?=,)/g, "'$&'")
      : withLabels(detail, (name) => analysisOf(name).noun),
    type,
  );
}

/**
 * What one job of the type is called, with a capital.
 * @param {string} type
 */
export function nounOf(type) {
  return analysisOf(type).noun ?? keyInWords(type);
}

/** @param {Job} job */
export function jobTitle(job) {
  const subject = analysisOf(job.type).subject?.(job.parameters);
  return job.name ?? `${nounOf(job.type)} ${subject ? `of ${subject}` : job.id.slice(0, 6)}`;
}
