// The choice among a job's traits, and their comparison.

import { changed, go, NO_ROW } from './address.js';
import { labelled, options } from './controls.js';
import { html } from './dom.js';
import { valueText } from './format.js';
import { table } from './table.js';
import { card } from './widgets.js';

/** @import { TableColumn } from './table.js' */
/** @import { Job, Json } from './types.js' */

/**
 * Those with results, the one with the most evidence first.
 * @param {Pick<Job, 'summary' | 'provenance'>} job Or its plan
 * @returns {string[]}
 */
export function traitsOf({ summary, provenance }) {
  // The summary of an explanation also has the traits that only decided its samples.
  if (provenance?.parameters.trait) return [provenance.parameters.trait];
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
 * A warning about one trait starts with its name, and is left out for the others.
 * @param {Job} job
 * @param {string | null} chosen
 */
export function warningsFor(job, chosen) {
  const traits = new Set(traitsOf(job));
  return (job.warnings ?? []).filter(({ detail }) => {
    const [subject] = detail.split(': ');
    return subject === chosen || !traits.has(subject);
  });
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

/** @type {{ heading: string, look: string, of: (report: Json) => unknown }[]} */
const FIGURES = [
  { heading: 'Samples', look: 'number minor', of: (report) => report.samples?.used },
  { heading: 'Inflation λ', look: 'number minor', of: (report) => report.lambda },
  { heading: 'p of any hit', look: 'number', of: (report) => report.simes_p },
  { heading: 'Significant', look: 'number', of: (report) => report.significant?.neighborhoods },
];

/** @param {Job} job */
export function traitComparison(job) {
  const reports = job.summary.traits;
  const traits = traitsOf(job);
  const figures = FIGURES.filter(({ of }) => traits.some((trait) => of(reports[trait]) != null));
  /** @type {TableColumn<string>[]} */
  const columns = [
    {
      heading: 'Trait',
      look: 'text',
      cell: (trait) => html('a', { href: changed({ trait }) }, trait),
    },
    ...figures.map(({ heading, look, of }) => ({
      heading,
      look,
      cell: (/** @type {string} */ trait) => valueText(of(reports[trait])),
    })),
  ];
  return card(
    'Traits',
    html('p', { class: 'quiet' }, 'Choose one to see its top rows and plots.'),
    table('Traits', columns, traits, (trait) => hitsOf(job, trait) > 0),
  );
}
