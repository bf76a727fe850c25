// The choice among a job's traits.

import { changed, go, NO_ROW } from './address.js';
import { analysisOf } from './analysis.js';
import { choicesOf, chooser, labelled } from './controls.js';

/** @import { Job, Json } from './types.js' */

/**
 * Those with results, with the one to open first.
 * @param {Pick<Job, 'type' | 'summary' | 'provenance'>} job Or its plan
 */
export function traitsOf(job) {
  return analysisOf(job.type).traits?.(job) ?? Object.keys(job.summary.traits ?? {});
}

/**
 * @param {Json} summary
 * @param {string | null} trait
 * @returns {Json}
 */
export function reportOf(summary, trait) {
  return trait === null ? summary : summary.traits[trait];
}

/**
 * Null for all traits, which an empty `trait=` asks for, and in a job that has none.
 * @param {Job} job
 * @param {URLSearchParams} query
 */
export function chosenTrait(job, query) {
  const traits = traitsOf(job);
  const asked = query.get('trait');
  if (asked && !traits.includes(asked)) throw new Error(`the job has no trait "${asked}"`);
  return asked === '' && traits.length > 1 ? null : asked || (traits[0] ?? null);
}

/**
 * A warning about one trait starts with its name, and is left out for the others. Of the traits
 * "HDL" and "HDL: mg/dL", one that starts with both is about the longer.
 * @param {Job} job
 * @param {string | null} chosen
 */
export function warningsFor(job, chosen) {
  const traits = traitsOf(job).sort((a, b) => b.length - a.length);
  return (job.warnings ?? []).filter(({ detail }) => {
    const subject = traits.find((trait) => detail.startsWith(`${trait}: `));
    return subject === undefined || subject === chosen;
  });
}

/**
 * @param {Job} job
 * @param {string} trait
 */
export function countSignificantOf(job, trait) {
  return analysisOf(job.type).countSignificant?.(job.summary.traits[trait]) ?? 0;
}

/**
 * @param {Job} job
 * @param {string | null} chosen
 */
export function traitChooser(job, chosen) {
  const traits = traitsOf(job);
  if (traits.length < 2) return null;
  const label = (/** @type {string} */ trait) =>
    countSignificantOf(job, trait)
      ? `${trait} (${countSignificantOf(job, trait)} significant)`
      : trait;
  const select = chooser(
    { id: 'trait' },
    [['', `All ${traits.length} traits`], ...choicesOf(traits, label)],
    chosen,
    (trait) => go(changed({ trait, offset: null, ...NO_ROW })),
  );
  return labelled('Trait', select);
}
