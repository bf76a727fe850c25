// What the web page says of an explanation.

import { plural } from '../../web/format.js';
import {
  HERITABILITY_COLUMN,
  SAMPLES_COLUMN,
  STUDY_COLUMN_SOURCES,
  studyFigures,
} from '../../web/study.js';

/** @import { Analysis, Verdict } from '../../web/analysis.js' */
/** @import { Job, Json } from '../../web/types.js' */

/**
 * @param {Json} report
 * @returns {Verdict}
 */
function verdict({ neighborhoods, samples, kinship, lasso }) {
  return {
    title: `${plural(neighborhoods.variants, 'variant')} in ${plural(neighborhoods.genes, 'gene')}`,
    advice:
      'These p-values follow selection on the same data. Use them to rank candidates within the hit, and not as further evidence for it.',
    figures: [
      ['Samples', samples.used],
      ['Heritability', kinship?.h2],
      ['Kept by the Lasso', lasso?.variants],
      ['Cross-validated R²', lasso?.cv_r2],
    ],
  };
}

/**
 * The summary also has the traits that only decided the samples.
 * @param {Pick<Job, 'summary' | 'provenance'>} job
 */
function explainedTraits({ summary, provenance }) {
  const { trait } = provenance.parameters;
  return trait ? [trait] : Object.keys(summary.traits);
}

/** @type {Analysis} */
export default {
  noun: 'Explanation',
  subject: ({ centers }) => (centers?.length > 1 ? `${centers[0]} and others` : centers?.[0]),
  names: {
    centers: 'Center genes',
    epistasis: 'Test pairs of variants',
    max_pairs: 'Most pairs',
  },
  tables: {
    epistasis: 'Pairs of variants',
    lasso: 'Variants kept by the Lasso',
  },
  warnings: {
    lasso_cut_short: 'The Lasso stopped early',
    pairs_limited: 'Only some pairs were tested',
  },
  reasons: { pairs_untestable: 'Pairs that cannot be tested' },
  columns: {
    maf: {
      heading: 'MAF',
      meaning: 'Minor allele frequency in the trait’s samples.',
      isMinor: true,
    },
    beta: {
      heading: 'Effect',
      meaning: 'In the trait’s units, for one more copy of the effect allele.',
      isMinor: true,
    },
    effect_allele: { isMinor: true },
    other_allele: { isMinor: true },
    se: { heading: 'SE', meaning: 'The effect’s standard error.', isMinor: true },
    t: { heading: 't', meaning: 'The effect over its standard error.', isMinor: true },
    r2: { heading: 'r²', meaning: 'The squared correlation of the two variants.' },
    cv_r2: {
      heading: 'Cross-validated R²',
      meaning: 'The share of variance that is predicted in held-out samples.',
    },
    n_kept: { heading: 'Kept by Lasso', meaning: 'Variants that the Lasso kept.' },
    n_members: {
      heading: 'Members',
      meaning: 'Genes of the neighborhoods that are in the pathway.',
    },
    top_p: { meaning: 'The best single test, not corrected for the number of variants.' },
  },
  mainColumns: {
    rank: { isMinor: true },
    p: {
      meaning:
        'It follows selection on the same data, so use it to rank candidates and not as further evidence.',
    },
  },

  follows: { type: 'scan', input: 'scan', isRequired: true, usesDatasets: true },
  needsOneOf: [['genes', 'variant_genes']],
  mainFields: [
    'genotypes',
    'phenotypes',
    'genes',
    'network',
    'pathways',
    'centers',
    'trait',
    'lasso_folds',
    'epistasis',
  ],
  columnSources: STUDY_COLUMN_SOURCES,
  planFigures: studyFigures,

  verdict,
  dropCounts: ['explained_by_fixed_effects', 'too_few_carriers', 'pairs_untestable'],

  traits: explainedTraits,
  traitColumns: [SAMPLES_COLUMN, HERITABILITY_COLUMN],
};
