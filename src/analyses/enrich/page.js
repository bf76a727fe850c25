// What the web page says of an enrichment.

import { html } from '../../web/dom.js';
import { countText, plural } from '../../web/format.js';
import { neighborhoodDrawing } from '../../web/neighborhood.js';
import { rowList } from '../../web/result_table.js';
import {
  HERITABILITY_COLUMN,
  INFLATION_COLUMN,
  SAMPLES_COLUMN,
  STUDY_COLUMN_SOURCES,
  traitsByEvidence,
} from '../../web/study.js';
import { ruleText } from '../../web/verdict.js';
import geneTest, { GENE_TEST_SOURCES } from '../genes/page.js';

/** @import { Analysis, Verdict } from '../../web/analysis.js' */
/** @import { Job, Json, Row } from '../../web/types.js' */

/** The scores from which a gene is drawn one shade darker. */
const SHADE_SCORES = [0.5, 1.5, 3];

/**
 * The kinds of set that the job tested, each with its section of the summary.
 * @param {Json} report
 * @returns {Json[]}
 */
function kindsIn(report) {
  return ['neighborhood', 'pathway']
    .filter((kind) => report[`${kind}s`])
    .map((kind) => ({ kind, ...report[`${kind}s`] }));
}

/**
 * With several traits, each kind of set has a rule of its own.
 * @param {Json[]} kinds
 * @param {Job} job
 */
function rulesText(kinds, job) {
  const rules = kinds.map((kind) => ruleText(kind, kind.kind, job));
  if (new Set(rules).size === 1) return rules[0];
  return kinds.map(({ kind }, k) => `For ${kind}s: ${rules[k]}`).join(' ');
}

/**
 * Without it, a study with strong genes and no such set would seem to have found nothing.
 * @param {Json | undefined} genes The summary's section, if the job tested them itself
 */
function geneHitsText(genes) {
  if (!genes?.significant) return '';
  const loci = plural(genes.loci, 'locus', 'loci');
  return ` The tests of single genes give ${plural(genes.significant, 'hit')}, in ${loci}.`;
}

/**
 * @param {Json} report
 * @param {Job} job
 * @returns {Verdict}
 */
function verdict(report, job) {
  const kinds = kindsIn(report);
  const found = kinds.filter(({ significant }) => significant > 0);
  const counts = (/** @type {string} */ key, adjective = '') =>
    found.map((each) => plural(each[key], adjective + each.kind)).join(' and ');
  const overlap = found.some(({ significant, not_redundant }) => not_redundant < significant);
  return {
    title:
      counts('significant', 'significant ') ||
      `No significant ${kinds.map(({ kind }) => kind).join(' or ')}`,
    advice:
      rulesText(kinds, job) +
      (found.length === 0 ? ' The ranking below can still suggest where to look.' : '') +
      (overlap ? ` Without those that overlap a better one: ${counts('not_redundant')}.` : '') +
      geneHitsText(report.genes),
    figures: [
      ['Samples', report.samples?.used],
      ['Heritability', report.kinship?.h2],
      ['Genes', report.scores.genes],
      ['Neighborhoods tested', report.neighborhoods?.tested],
      ['Pathways tested', report.pathways?.tested],
      ['Inflation λ', report.lambda],
    ],
  };
}

/**
 * @param {Json} detail
 * @param {Job} job
 */
function detail({ row, genes, edges, locus_gap }, job) {
  const listed = genes.map(
    (/** @type {Row} */ { locus, gene, symbol, score, p, chrom, start }) => ({
      locus,
      gene,
      symbol,
      score,
      p,
      chrom,
      start,
    }),
  );
  return [
    html('h3', {}, `${plural(row.n_genes, 'gene')} in ${plural(row.n_loci, 'locus', 'loci')}`),
    neighborhoodDrawing(genes, edges, {
      weightOf: ({ score }) => score,
      foremost: 'with the highest scores',
      shadeOf: ({ score }) => SHADE_SCORES.filter((least) => score >= least).length,
      legend: 'The stronger a gene’s color, the higher its score.',
    }),
    html(
      'p',
      { class: 'help' },
      `Genes within ${countText(locus_gap)} bases of each other are one locus, which counts once, with their mean score. An average gene scores 0.`,
    ),
    rowList(job, 'Genes', listed, { of: row }),
  ];
}

const AIM = 'Find the network neighborhoods and pathways that gather the signal';

const SCORE_MEANING =
  'The gene’s rank as a score of mean 0 and variance 1, adjusted for its size and for the number of sets that hold it.';

/** @type {Analysis} */
export default {
  noun: 'Enrichment',
  names: {
    ...geneTest.names,
    locus_gap: 'Gap between loci (bp)',
    max_pathway_size: 'Largest pathway',
    min_pathway_size: 'Smallest pathway',
  },
  tables: {
    ...geneTest.tables,
    families: 'Sets and genes of each kind',
    genes: 'Gene tests',
    neighbors: 'Each gene’s neighbors',
    pathways: 'Each pathway’s genes',
    scores: 'Gene scores',
  },
  warnings: {
    ...geneTest.warnings,
    dominant_locus: 'One locus holds most of the strongest genes',
    no_locus_gap_found: 'Each chromosome counts as one locus',
    redundancy_of_top_sets_only: 'Only the best sets were compared for overlap',
    tied_p_values: 'Many genes have the same p-value',
  },
  reasons: {
    ...geneTest.reasons,
    genes_in_no_set: 'Genes that are in no set',
    genes_without_position: 'Genes of no known position',
    genes_without_score: 'Genes that have no result',
    second_names_of_a_gene: 'Further names of a gene that already has a result',
    too_large: 'Too many genes',
    too_small: 'Too few genes',
  },
  columns: {
    ...geneTest.columns,
    locus: { meaning: 'Genes that count as one finding share a number.' },
    locus_gap: { meaning: 'A set’s genes within this many bases of each other are one locus.' },
    n_sets: { heading: 'Sets' },
    score: { meaning: SCORE_MEANING },
    neighborhood_score: { meaning: SCORE_MEANING },
    pathway_score: { meaning: SCORE_MEANING },
  },
  mainColumns: {
    kind: { meaning: 'Neighborhoods and pathways are ranked and corrected apart.', isMinor: true },
    set: {
      meaning:
        'A pathway, or the gene at the center of a neighborhood. The center need not be a gene that matters.',
    },
    n_genes: { meaning: 'The set’s genes that have a score.' },
    n_loci: {
      heading: 'Loci',
      meaning: 'Its genes that lie close together count once.',
      isMinor: true,
    },
    z: {
      heading: 'z',
      meaning: 'Standard deviations by which its loci score above as many random genes.',
      isMinor: true,
    },
    p: { meaning: 'The chance that as many random genes score this high.' },
    top_genes: { meaning: 'Its genes with the highest scores.', isList: true, isMinor: true },
    redundant_with: {
      meaning:
        'A better-ranked set that shares at least half of the genes. The two are one finding.',
    },
  },
  captions: {
    ...geneTest.captions,
    neighborhoods:
      'Each neighborhood is named after the gene at its center. One strong locus alone cannot make a long bar.',
    pathways:
      'The longer a bar, the more the pathway’s genes stand out from the other genes in pathways.',
    network: 'A convincing hit has many dark genes.',
  },

  hasExample: true,
  follows: {
    type: 'genes',
    input: 'genes_job',
    link: 'Test neighborhoods and pathways',
    asks: ['genes', 'aliases', 'exclude_regions', 'fdr', 'trait_fdr'],
    omits: ['gene_scores'],
  },
  sources: [
    ...GENE_TEST_SOURCES.map((source) => ({ ...source, aim: AIM, needsOneOf: [['genes']] })),
    { kind: 'gene_scores', aim: AIM, needs: ['gene_scores'] },
  ],
  needsOneOf: [['network', 'pathways']],
  inputHelp: {
    ...geneTest.inputHelp,
    gene_scores: 'The .genes.out of MAGMA or FUMA, or a table of genes with p-values',
    genes: 'Where the genes lie, on the same genome build. It also matches ids with symbols.',
  },
  mainFields: [
    'sumstats',
    'panel',
    'genotypes',
    'phenotypes',
    'gene_scores',
    'genes',
    'network',
    'pathways',
    'covariates',
    ...Object.keys(STUDY_COLUMN_SOURCES),
    'window',
    'exclude_regions',
    'hops',
    'min_score',
    'fdr',
  ],
  columnSources: STUDY_COLUMN_SOURCES,
  planFigures: ({ samples, scores, neighborhoods, pathways }) => [
    ['Samples', samples?.used],
    ['Genes', scores?.genes],
    ['Neighborhoods', neighborhoods?.tested],
    ['Pathways', pathways?.tested],
  ],

  verdict,
  geneTable: 'genes',
  absences: {
    scores: 'It has a score, but no such set was tested around it. See the table “Gene scores”.',
  },
  detail,
  rowKinds: (report) => kindsIn(report).map(({ kind }) => kind),

  traits: traitsByEvidence((report) =>
    Math.min(...kindsIn(report).map(({ simes_p }) => simes_p ?? 1)),
  ),
  countSignificant: (report) => kindsIn(report).reduce((sum, kind) => sum + kind.significant, 0),
  traitColumns: [
    SAMPLES_COLUMN,
    HERITABILITY_COLUMN,
    {
      name: 'genes',
      heading: 'Genes',
      meaning: 'Those that have a score.',
      isMinor: true,
      of: (report) => report.scores?.genes,
    },
    INFLATION_COLUMN,
  ],
};
