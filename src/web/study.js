// What the analyses of genotypes and traits have in common on the page.

/** @import { Figure, TraitColumn } from './analysis.js' */
/** @import { Job, Json } from './types.js' */

export const STUDY_COLUMN_SOURCES = {
  traits: 'phenotypes',
  covariate_columns: 'covariates',
  categorical: 'covariates',
};

/** @type {TraitColumn} */
export const SAMPLES_COLUMN = {
  name: 'samples',
  heading: 'Samples',
  meaning: 'Those that were analysed.',
  isMinor: true,
  of: (report) => report.samples?.used,
};

/** @type {TraitColumn} */
export const HERITABILITY_COLUMN = {
  name: 'heritability',
  heading: 'Heritability',
  meaning: 'The share of the trait’s variance that the kinship explains in the mixed model.',
  isMinor: true,
  of: (report) => report.kinship?.h2,
};

/** @type {TraitColumn} */
export const INFLATION_COLUMN = {
  name: 'lambda',
  heading: 'Inflation λ',
  meaning:
    'How large the bulk of the statistics is, over what the null gives. Well above 1 means a polygenic trait, or confounding.',
  isMinor: true,
  of: (report) => report.lambda,
};

/**
 * An analysis's `traits`, with the smallest p first.
 * @param {(report: Json) => number} pOf
 */
export function traitsByEvidence(pOf) {
  return (/** @type {Pick<Job, 'summary'>} */ { summary: { traits = {} } }) =>
    Object.keys(traits).sort((a, b) => pOf(traits[a]) - pOf(traits[b]));
}

/**
 * @param {Json} report A trait's
 * @returns {Figure[]}
 */
export function studyFigures({ samples, variants, kinship }) {
  return [
    ['Samples', samples?.used],
    ['Variants', variants?.used],
    ['Heritability', kinship?.h2],
  ];
}
