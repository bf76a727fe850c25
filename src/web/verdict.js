// Says in a sentence and a few figures what a job found.

import { get } from './api.js';
import { html } from './dom.js';
import { numberText, percentText, plural, valueText } from './format.js';
import { hasColumn } from './job_tables.js';
import { figureList } from './widgets.js';

/** @import { Verdict } from './analysis.js' */
/** @import { Job, Json, Row, Table, Visit } from './types.js' */

const BAR_DIGITS = 4;

/**
 * @param {number} number
 * @param {number} digits
 */
function digitsText(number, digits) {
  return String(Number(number.toPrecision(digits)));
}

/** @param {Job} job */
function countTraits({ summary }) {
  return Object.keys(summary.traits ?? {}).length || 1;
}

/**
 * Such as "3 significant pathways".
 * @param {number | undefined} count
 * @param {string} singular
 */
export function significantText(count, singular) {
  return count ? plural(count, `significant ${singular}`) : `No significant ${singular}`;
}

/**
 * The rule that made the column `significant`, as the server applied it.
 * @param {{ selected?: boolean, max_q?: number }} outcome Of one trait's rows of one kind
 * @param {string} singular What those rows are
 * @param {Job} job
 */
export function ruleText({ selected, max_q }, singular, job) {
  const { fdr, trait_fdr } = job.provenance.parameters;
  const rate = `a false discovery rate of ${percentText(fdr)}`;
  const n_traits = countTraits(job);
  if (n_traits === 1 || (selected && max_q === fdr))
    return `Significant means q ≤ ${fdr}, for ${rate}.`;
  if (!selected)
    return (
      `This trait’s ${singular}s were not selected among those of the ${n_traits} traits, at a false ` +
      `discovery rate of ${percentText(trait_fdr)} for traits, so none is significant, whatever its q.`
    );
  // A result that was stored by version 0.2.0 does not state its bar.
  if (max_q === undefined)
    return `Significant means q within ${rate} times the share of the traits that were selected.`;
  const n_selected = Math.round((n_traits * max_q) / fdr);
  return (
    `Significant means q ≤ ${digitsText(max_q, BAR_DIGITS)}: ${rate} times ${n_selected}/${n_traits}, ` +
    'the share of the traits that were selected.'
  );
}

/**
 * A q that is near a bar gets the digits that show on which side it lies.
 * @param {Row} row
 * @param {Job} job
 */
export function qText({ q, significant }, job) {
  if (q == null || significant == null) return valueText(q);
  const step = job.provenance.parameters.fdr / countTraits(job);
  const bar = step * Math.min(Math.round(q / step), countTraits(job));
  if (numberText(q) !== numberText(bar)) return numberText(q);
  return digitsText(q, significant || q <= bar ? BAR_DIGITS : BAR_DIGITS + 2);
}

/**
 * For a job type that has no verdict of its own.
 * @param {Visit} visit
 * @param {Job} job
 * @param {Table} table The main one
 * @param {string | null} trait
 * @returns {Promise<Verdict>}
 */
export async function rowCountVerdict({ service, signal }, job, table, trait) {
  const count = async (/** @type {Json} */ filters) =>
    (await get(`jobs/${job.id}/results`, { query: { ...filters, trait, limit: 1 }, signal })).total;
  const [rows, significant] = await Promise.all([
    count({}),
    hasColumn(table, 'significant') ? count({ significant: true }) : null,
  ]);
  const help = service.job_types.find(({ name }) => name === job.type)?.help;
  const advice = help ? `${help}.` : '';
  return significant === null
    ? { title: plural(rows, 'row'), advice, figures: [] }
    : { title: significantText(significant, 'row'), advice, figures: [['Rows', rows]] };
}

/**
 * @param {Verdict} verdict
 * @param {string | null} trait
 */
export function verdictBanner({ title, advice, figures }, trait) {
  return html(
    'div',
    { class: 'verdict' },
    html(
      'div',
      {},
      html('h2', {}, trait === null ? title : `${title} for ${trait}`),
      html('p', { class: 'quiet' }, advice),
    ),
    figureList(figures, 'figures'),
  );
}
