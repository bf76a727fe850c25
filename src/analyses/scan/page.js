// What the web page says of a scan.

import { addressOf } from '../../web/address.js';
import { html } from '../../web/dom.js';
import { countText, plural } from '../../web/format.js';
import { neighborhoodDrawing } from '../../web/neighborhood.js';
import { rowList } from '../../web/result_table.js';
import {
  HERITABILITY_COLUMN,
  INFLATION_COLUMN,
  SAMPLES_COLUMN,
  STUDY_COLUMN_SOURCES,
  studyFigures,
  traitsByEvidence,
} from '../../web/study.js';
import { ruleText, significantText } from '../../web/verdict.js';
import { disclosure } from '../../web/widgets.js';

/** @import { Analysis, Figure, Verdict } from '../../web/analysis.js' */
/** @import { Job, Json, Row } from '../../web/types.js' */

/** @param {Json} report */
function wavesText({ permutations, max_permutations }) {
  return permutations < max_permutations
    ? ` It stopped at ${plural(permutations, 'permutation')}, since its verdict needed no more.`
    : '';
}

/**
 * @param {Json} report
 * @returns {Figure[]}
 */
function planFigures(report) {
  const { sets, permutations, max_permutations: most } = report;
  return [
    ...studyFigures(report),
    ['Neighborhoods', sets?.tested],
    ['Permutations', most ? `as needed, up to ${countText(most)}` : permutations],
  ];
}

/**
 * @param {Json} report
 * @param {Job} job
 * @returns {Verdict}
 */
function verdict(report, job) {
  const found = report.significant;
  /** @type {Figure[]} */
  const figures = [
    ...studyFigures(report),
    ['Neighborhoods tested', report.sets?.tested],
    ['Permutations', report.permutations],
    ['Inflation λ', report.lambda],
  ];
  if (report.permutations === 0)
    return {
      figures,
      title: 'Statistics without p-values',
      advice: 'The scan had no permutations, so neighborhoods are ranked by their statistic alone.',
    };
  return {
    figures,
    title: significantText(found?.neighborhoods, 'neighborhood'),
    advice: `${ruleText(report, 'neighborhood', job)} ${
      found?.neighborhoods
        ? `The hits have ${plural(found.genes, 'gene')} in ${plural(found.components.length, 'connected group')}.`
        : 'The ranking below can still suggest where to look.'
    }${wavesText(report)}`,
  };
}

/**
 * @param {Json} detail
 * @param {Job} job
 */
function detail({ row, genes, edges, variants }, job) {
  const explain = addressOf('new/explain', {
    scan: job.id,
    trait: row.trait,
    centers: row.gene,
    subject: row.symbol ?? row.gene,
  });
  const symbols = new Map(
    genes.map((/** @type {Row} */ gene) => [gene.gene, gene.symbol ?? gene.gene]),
  );
  const named = variants.map((/** @type {Row} */ variant) => ({
    ...variant,
    genes: variant.genes.map((/** @type {string} */ id) => symbols.get(id) ?? id),
  }));
  return [
    html(
      'div',
      { class: 'actions' },
      html('a', { class: 'button primary', href: explain }, 'Find the variants that drive it'),
    ),
    html('h3', {}, `${plural(genes.length, 'gene')}, ${plural(edges.length, 'edge')}`),
    neighborhoodDrawing(genes, edges, {
      weightOf: (gene) => gene.n_variants,
      foremost: 'with most variants',
    }),
    rowList(job, 'Genes', genes, { of: row, omit: ['distance'] }),
    disclosure(plural(variants.length, 'variant'), rowList(job, 'Variants', named, { of: row })),
  ];
}

/** @type {Analysis} */
export default {
  names: {
    poly_scale: 'Scale of the polynomial kernel',
    rewire: 'Share of edges rewired',
    self_contained: 'Self-contained',
    size_matched: 'Size-matched',
    poly: 'Polynomial',
  },
  tables: {
    edges: 'Network edges',
    null_by_size: 'The null, by set size',
    variants_left_out: 'Variants left out for a trait',
  },
  twoWayTables: ['edges'],
  warnings: {
    fewer_permutations: 'Fewer permutations were possible',
    locus_fills_null_tail: 'One strong locus may hide other hits',
    long_scan: 'This scan will take long',
    pooled_null_is_conservative: 'These p-values are conservative',
    rewiring_fell_short: 'The network could be rewired only in part',
  },
  columns: {
    lrt: {
      heading: 'LRT',
      meaning:
        'The likelihood ratio statistic: the larger, the stronger the association. About half are exactly 0.',
      isStatistic: true,
      isMinor: true,
    },
    h2: {
      heading: 'h²',
      meaning:
        'The share of the trait’s variance that the neighborhood explains. It is inflated for top hits.',
      isMinor: true,
    },
    p_pooled: {
      heading: 'p, pooled',
      meaning: 'p against random neighborhoods of any size.',
      isRare: true,
    },
    p_size_matched: {
      heading: 'p, size-matched',
      meaning: 'p against random neighborhoods that are like it in size and edges.',
      isRare: true,
    },
  },
  mainColumns: {
    gene: {
      heading: 'Center gene',
      meaning:
        'The neighborhood is this gene and its neighbors in the network. The center need not be the gene that matters.',
    },
    n_genes: { meaning: 'Genes in the neighborhood.' },
    p: {
      meaning:
        'How often the null gives a statistic this large. With a network, the default null is a random neighborhood of the same size, whose genes have as many edges.',
    },
    redundant_with: {
      heading: 'Same finding as',
      meaning:
        'A better-ranked neighborhood that shares at least half of the variants. Under the self-contained null or without a network, also a better hit whose strongest variant is in LD with this one’s.',
    },
  },
  captions: {
    manhattan:
      'Each point is a neighborhood, drawn at its center gene. Its signal may come from members elsewhere in the genome.',
    qq: 'Without signal, the points follow the diagonal. Hits rise above it at the right.',
    null: 'Larger neighborhoods have larger statistics by chance. A hit stands above what the null gives for its size.',
    network: 'The genes of the top neighborhoods, and the edges between them.',
  },

  hasExample: true,
  sources: [
    {
      kind: 'genotypes',
      aim: 'Scan the network by permutation',
      needs: ['genotypes', 'phenotypes'],
    },
  ],
  needsOneOf: [['genes', 'variant_genes']],
  mainFields: [
    'genotypes',
    'phenotypes',
    'genes',
    'network',
    'covariates',
    ...Object.keys(STUDY_COLUMN_SOURCES),
    'permutations',
    'null_model',
    'window',
    'fdr',
  ],
  columnSources: STUDY_COLUMN_SOURCES,
  planFigures,
  progressNote: ({ permutations }) =>
    permutations === null &&
    'A trait that may have hits gets more permutations, so the time left can grow.',

  verdict,
  detail,
  usedSettings: ({ permutations, rewire, null_model }) => ({
    permutations: permutations ?? 'As many as each trait needed',
    rewire: null_model === 'pooled' ? rewire : null,
  }),

  traits: traitsByEvidence(({ simes_p }) => simes_p ?? 1),
  countSignificant: (report) => report.significant?.neighborhoods,
  traitColumns: [
    SAMPLES_COLUMN,
    HERITABILITY_COLUMN,
    INFLATION_COLUMN,
    {
      name: 'permutations',
      heading: 'Permutations',
      meaning: 'How many its p-values rest on.',
      isMinor: true,
      of: (report) => report.permutations,
    },
    {
      name: 'simes_p',
      heading: 'p of any hit',
      meaning: 'The smallest q, by which traits are selected (Simes).',
      isMinor: true,
      of: (report) => report.simes_p,
    },
  ],
};
