// What a user can start from, and which of a job type's inputs and parameters go with each.

/** @import { Source } from './analysis.js' */
/** @import { Json } from './types.js' */

/** By the kind of dataset, in the order of the first page. */
export const STARTING_POINTS = {
  sumstats: {
    title: 'Summary statistics',
    help: 'The results of a GWAS for all its variants.',
  },
  gene_scores: {
    title: 'Gene results',
    help: 'A p-value for each gene, as from MAGMA or FUMA.',
  },
  genotypes: {
    title: 'Genotypes and traits',
    help: 'Your own samples, related or not.',
  },
  variants: {
    title: 'A list of variants',
    help: 'Such as the hits of a GWAS, by position or rsID.',
  },
  gene_list: {
    title: 'A list of genes',
    help: 'Such as the hits of a screen, by symbol or id.',
  },
};

/**
 * The one that a job with these inputs starts from, or else the first.
 * @param {Source[]} sources
 * @param {Json} inputs
 * @returns {Source | undefined}
 */
export function sourceOf(sources, inputs) {
  return sources.find(({ needs }) => needs.some((name) => inputs[name])) ?? sources[0];
}

/**
 * Whether an input or parameter goes with the chosen source. One that no source names always does.
 * @param {string} name
 * @param {Source | undefined} chosen
 * @param {Source[]} sources
 */
export function goesWith(name, chosen, sources) {
  const owners = sources.filter(({ needs, takes = [] }) => [...needs, ...takes].includes(name));
  return owners.length === 0 || owners.some((owner) => owner === chosen);
}
