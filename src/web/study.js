// What the analyses of genotypes and traits have in common on the page.

/** @import { Figure, TraitColumn } from './analysis.js' */
/** @import { Json } from './types.js' */

export const STUDY_COLUMN_SOURCES = {
  traits: 'phenotypes',
  covariate_columns: 'covariates',
  categorical: 'covariates',
};

/** @type {TraitColumn} */
export const SAMPLES_COLUMN = {
  heading: 'Samples',
  isMinor: true,
  of: (report) => report.samples?.used,
};

/** @type {TraitColumn} */
export const HERITABILITY_COLUMN = {
  heading: 'Heritability',
  isMinor: true,
  of: (report) => report.kinship?.h2,
};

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
