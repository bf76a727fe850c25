// Says in a sentence and a few figures what a job found.

import { countText, percentText, plural } from './format.js';

/** @import { Job, Json } from './types.js' */

/**
 * @typedef {object} Verdict
 * @property {string} title
 * @property {string} advice
 * @property {[string, unknown][]} figures Those without a value are not shown.
 */

const WITHOUT_NULL = 'Statistics without p-values';

/**
 * @param {Json} report The trait's part of the summary
 * @param {Json} parameters
 * @returns {Verdict}
 */
function scanVerdict(report, { permutations, fdr }) {
  const rate = `at a false discovery rate of ${percentText(fdr)}`;
  const found = report.significant;
  /** @type {Verdict['figures']} */
  const figures = [
    ['Samples', report.samples?.used],
    ['Variants', report.variants?.used],
    ['Neighborhoods tested', report.sets?.tested],
    ['Permutations', report.permutations],
    ['Inflation λ', report.lambda],
  ];
  if (permutations === 0)
    return {
      figures,
      title: WITHOUT_NULL,
      advice: 'The scan had no permutations, so neighborhoods are ranked by their statistic alone.',
    };
  if (!found?.neighborhoods)
    return {
      figures,
      title: 'No significant neighborhood',
      advice: `None passes ${rate}. The ranking below can still suggest where to look.`,
    };
  return {
    figures,
    title: plural(found.neighborhoods, 'significant neighborhood'),
    advice: `Found ${rate}, with ${plural(found.genes, 'gene')} in ${plural(found.components.length, 'connected group')}.`,
  };
}

/**
 * @param {Json} summary
 * @param {Json} parameters
 * @returns {Verdict}
 */
function rankVerdict({ query, pathways }, { random_sets, fdr }) {
  /** @type {Verdict['figures']} */
  const figures = [
    [
      'Variants linked to genes',
      `${countText(query.linked_variants)} of ${countText(query.variants)}`,
    ],
    ['Loci', query.loci],
    ['Pathways tested', pathways.tested],
    ['Random sets', random_sets],
  ];
  if (random_sets === 0)
    return {
      figures,
      title: WITHOUT_NULL,
      advice:
        'There were no random sets, so pathways are ranked by probability, which favors large ones.',
    };
  const { query: n_hits, random_mean: expected, max_p } = pathways.nominal_hits;
  return {
    figures,
    title: pathways.significant
      ? plural(pathways.significant, 'significant pathway')
      : 'No significant pathway',
    advice:
      `At a false discovery rate of ${percentText(fdr)}. Pathways with p ≤ ${max_p}: ` +
      `${countText(n_hits)}, where random variants give ${expected.toFixed(1)} on average.`,
  };
}

/**
 * @param {Json} report The trait's part of the summary
 * @returns {Verdict}
 */
function explainVerdict({ neighborhoods, samples, lasso }) {
  return {
    title: `${plural(neighborhoods.variants, 'variant')} in ${plural(neighborhoods.genes, 'gene')}`,
    advice:
      'These p-values follow selection on the same data. Use them to rank candidates within the hit, and not as further evidence for it.',
    figures: [
      ['Samples', samples.used],
      ['Kept by the Lasso', lasso?.variants],
      ['Cross-validated R²', lasso?.cv_r2],
    ],
  };
}

/** @type {Record<string, (report: Json, parameters: Json) => Verdict>} */
const VERDICTS = { scan: scanVerdict, rank: rankVerdict, explain: explainVerdict };

/**
 * @param {Job} job
 * @param {string | null} trait
 */
export function verdictOf({ type, summary, provenance }, trait) {
  return VERDICTS[type](trait === null ? summary : summary.traits[trait], provenance.parameters);
}
