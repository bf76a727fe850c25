// What the columns of results are called, and what they mean.

import { keyInWords } from './format.js';

/** @import { Analysis, ColumnStyle } from './analysis.js' */

/** @type {Record<string, ColumnStyle>} Those that mean the same in any analysis */
const COLUMNS = {
  p: { heading: 'p' },
  left_out: { heading: 'Left out', isReason: true },
  q: { heading: 'q', meaning: 'p adjusted for the number of tests (Benjamini and Hochberg).' },
  significant: { meaning: 'Whether q is within the bar that the overview states.', isMinor: true },
  redundant_with: { heading: 'Overlaps', isMinor: true },
  chrom: { heading: 'Chr', isMinor: true },
  start: { isMinor: true },
  end: { isRare: true },
  position: { isMinor: true },
  n_genes: { heading: 'Genes', isMinor: true },
  n_variants: { heading: 'Variants', isMinor: true },
};

const REACTOME_ID = /^R-[A-Z]{3}-\d+$/;

/** @type {Record<string, string>} For a column of ids, the one with their readable names */
export const NAME_COLUMNS = {
  gene: 'symbol',
  gene1: 'symbol1',
  gene2: 'symbol2',
  neighbor: 'neighbor_symbol',
  pathway: 'name',
  set: 'name',
};

/**
 * @param {string} name
 * @param {Analysis} analysis
 * @param {boolean} isInMainTable
 */
export function describeColumn(name, analysis, isInMainTable) {
  return {
    heading: keyInWords(name),
    meaning: '',
    ...COLUMNS[name],
    ...analysis.columns?.[name],
    ...(isInMainTable && analysis.mainColumns?.[name]),
  };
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
  const isSwapped = REACTOME_ID.test(name) || (id.includes(' ') && !name.includes(' '));
  return isSwapped ? [id, name] : [name, id];
}
