// The choice among a job's traits, and their comparison.

import { changed, go, NO_ROW } from './address.js';
import { labelled, options } from './controls.js';
import { html } from './dom.js';
import { valueText } from './format.js';
import { table } from './table.js';
import { card } from './widgets.js';

/** @import { Job } from './types.js' */

/**
 * The trait with the most evidence comes first.
 * @param {Job} job
 */
export function traitsOf({ summary }) {
  const p = (/** @type {string} */ trait) => summary.traits[trait].simes_p ?? 1;
  return Object.keys(summary.traits ?? {}).sort((a, b) => p(a) - p(b));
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
 * @param {Job} job
 * @param {string} trait
 */
function hitsOf(job, trait) {
  return job.summary.traits[trait].significant?.neighborhoods;
}

/**
 * @param {Job} job
 * @param {string | null} chosen
 */
export function traitChooser(job, chosen) {
  const traits = traitsOf(job);
  if (traits.length < 2) return null;
  const label = (/** @type {string} */ trait) =>
    hitsOf(job, trait) ? `${trait} (${hitsOf(job, trait)} significant)` : trait;
  const select = html(
    'select',
    { id: 'trait' },
    html('option', { value: '' }, `All ${traits.length} traits`),
    options(
      traits.map((trait) => [trait, label(trait)]),
      chosen,
    ),
  );
  select.onchange = () => go(changed({ trait: select.value, offset: null, ...NO_ROW }));
  return labelled('Trait', select);
}

/** @param {Job} job */
export function traitComparison(job) {
  const reports = job.summary.traits;
  const figure = (
    /** @type {string} */ heading,
    /** @type {(trait: string) => unknown} */ of,
    look = 'number',
  ) => ({ heading, look, cell: (/** @type {string} */ trait) => valueText(of(trait)) });
  const columns = [
    {
      heading: 'Trait',
      look: 'text',
      cell: (/** @type {string} */ trait) => html('a', { href: changed({ trait }) }, trait),
    },
    figure('Samples', (trait) => reports[trait].samples?.used, 'number minor'),
    figure('Inflation λ', (trait) => reports[trait].lambda, 'number minor'),
    figure('Trait’s p', (trait) => reports[trait].simes_p),
    figure('Significant', (trait) => hitsOf(job, trait)),
  ];
  return card(
    'Traits',
    html(
      'p',
      { class: 'quiet' },
      'A trait’s p is the evidence that any of its neighborhoods is associated (Simes’ test). Choose a trait to see its plots.',
    ),
    table('Traits', columns, traitsOf(job), (trait) => hitsOf(job, trait) > 0),
  );
}
