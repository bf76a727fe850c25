// What the web page says of a gene test.

import { html } from '../../web/dom.js';
import { countText, plural } from '../../web/format.js';
import { rowList } from '../../web/result_table.js';
import {
  HERITABILITY_COLUMN,
  INFLATION_COLUMN,
  SAMPLES_COLUMN,
  STUDY_COLUMN_SOURCES,
  studyFigures,
} from '../../web/study.js';
import { ruleText, significantText } from '../../web/verdict.js';
import { COLUMN_PARAMETERS } from '../../web/words.js';

/** @import { Analysis, Source, Verdict } from '../../web/analysis.js' */
/** @import { Job, Json } from '../../web/types.js' */

/** The inputs and parameters of a gene test from either source, which gene results do not take. */
const VARIANT_FIELDS = ['variant_genes', 'extract', 'window', 'min_maf', 'max_missing', 'min_info'];

/** @type {Source[]} */
export const GENE_TEST_SOURCES = [
  {
    kind: 'sumstats',
    aim: 'Test each gene',
    needs: ['sumstats', 'panel'],
    takes: [...VARIANT_FIELDS, 'trait_names', ...COLUMN_PARAMETERS],
  },
  {
    kind: 'genotypes',
    aim: 'Test each gene',
    needs: ['genotypes', 'phenotypes'],
    takes: [
      ...VARIANT_FIELDS,
      ...Object.keys(STUDY_COLUMN_SOURCES),
      'covariates',
      'keep',
      'remove',
      'trait_coding',
      'value_codes',
      'complete_cases',
      'condition_on',
      'kinship',
      'pcs',
      'prune_r2',
      'min_carriers',
      'seed',
    ],
  },
];

/**
 * @param {Json} report
 * @param {Job} job
 * @returns {Verdict}
 */
function verdict(report, job) {
  const { genes, lambda } = report;
  return {
    title: significantText(genes.significant, 'gene'),
    advice: `${ruleText(genes, 'gene', job)} ${
      genes.significant
        ? `The hits lie in ${plural(genes.loci, 'locus', 'loci')}.`
        : 'A neighborhood or pathway can still gather many weak signals.'
    }`,
    figures: [
      ...studyFigures(report),
      ['Variants that covariates explain', report.explained_by_fixed_effects || null],
      ['Genes tested', genes.tested],
      ['Inflation λ', lambda],
    ],
  };
}

/**
 * @param {Json} detail
 * @param {Job} job
 */
function detail({ row, variants }, job) {
  const all = plural(row.n_variants, 'variant');
  const isCut = variants.length < row.n_variants;
  return [
    html('h3', {}, isCut ? `The strongest ${countText(variants.length)} of ${all}` : all),
    rowList(job, 'Variants', variants, { of: row }),
  ];
}

/** @type {Analysis} */
const analysis = {
  noun: 'Gene test',
  names: { panel_variants: 'The panel’s variants' },
  tables: { variants: 'Each gene’s strongest variants' },
  warnings: {
    ancestry_differs: 'The panel seems to be of another ancestry',
    few_variants_in_panel: 'Few of the study’s variants are in the panel',
    files_joined: 'Several files were taken for one study',
    implausible_lambda: 'The inflation factor is implausible',
    panel_has_missing_calls: 'Many of the panel’s calls are missing',
    small_panel: 'The LD panel is small',
    window_in_bases: 'The window is in bases',
  },
  reasons: {
    alleles_that_do_not_fit: 'Other alleles than in the panel',
    ambiguous_in_panel: 'Fit several of the panel’s variants',
    not_in_sumstats: 'Not in the study',
    not_in_panel: 'Not in the panel',
    on_chromosomes_not_in_panel: 'On a chromosome that the panel lacks',
    repeated_variants: 'Listed more than once',
    variants_in_an_earlier_file: 'Already in an earlier file',
  },
  columns: {
    effective_size: {
      meaning: 'How many independent variants the gene’s are worth, given their LD.',
      isRare: true,
    },
    statistic: { meaning: 'The sum of z² over the gene’s variants.', isRare: true },
    top_variant: { meaning: 'The gene’s variant with the smallest p.', isMinor: true },
    top_p: {
      heading: 'Top p',
      meaning: 'That variant’s own p, not corrected for the number of variants.',
      isMinor: true,
    },
    locus: { meaning: 'Significant genes that are in LD share a number.', isRare: true },
    neg_log10_p: {
      heading: '−log₁₀ p',
      meaning: 'It still tells genes apart where p is too small to be written.',
      isRare: true,
    },
    z2: { heading: 'z²', meaning: 'The variant’s part of the gene’s statistic.' },
  },
  mainColumns: {
    n_variants: { meaning: 'The gene’s variants that were tested.' },
    p: { meaning: 'The chance of a statistic this large without association, given the LD.' },
    redundant_with: {
      heading: 'In LD with',
      meaning: 'The best gene of the locus. The two are one finding.',
    },
  },
  captions: {
    manhattan: 'Each point is a gene. Genes in LD rise together, as a tower.',
    qq: 'Without signal, the genes follow the diagonal. A polygenic trait lifts most of them above it, and so does confounding.',
  },

  hasExample: true,
  sources: GENE_TEST_SOURCES,
  needsOneOf: [['genes', 'variant_genes']],
  inputHelp: {
    sumstats: 'The results of a GWAS as its program wrote them, whole or by chromosome',
    panel: 'Genotypes of the study’s ancestry, such as from 1000 Genomes, to tell LD from',
    genotypes: 'PLINK, BGEN, VCF or BCF',
    genes: 'Where the genes lie, on the variants’ genome build',
  },
  mainFields: [
    'sumstats',
    'panel',
    'genotypes',
    'phenotypes',
    'genes',
    'covariates',
    ...Object.keys(STUDY_COLUMN_SOURCES),
    'window',
    'exclude_regions',
    'fdr',
  ],
  columnSources: STUDY_COLUMN_SOURCES,
  planFigures: (report) => [...studyFigures(report), ['Genes', report.genes?.tested]],

  verdict,
  geneTable: 'results',
  detail,

  countSignificant: (report) => report.genes?.significant,
  traitColumns: [
    SAMPLES_COLUMN,
    HERITABILITY_COLUMN,
    {
      name: 'variants',
      heading: 'Variants',
      meaning: 'Those that were used.',
      isMinor: true,
      of: (report) => report.variants?.used,
    },
    INFLATION_COLUMN,
    {
      name: 'loci',
      heading: 'Loci',
      meaning: 'Groups of significant genes that are in LD.',
      isMinor: true,
      of: (report) => report.genes?.loci,
    },
  ],
};

export default analysis;
