// Says in a sentence and a few figures what a job found.

import { get } from './api.js';
import { html } from './dom.js';
import { percentText, plural } from './format.js';
import { hasColumn } from './job_tables.js';
import { figureList } from './widgets.js';

/** @import { Verdict } from './analysis.js' */
/** @import { Job, Json, Table, Visit } from './types.js' */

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
 * @param {Job} job
 */
export function ruleText({ selected, max_q }, { summary, provenance }) {
  const { fdr, trait_fdr } = provenance.parameters;
  const rate = `a false discovery rate of ${percentText(fdr)}`;
  const n_traits = Object.keys(summary.traits ?? {}).length;
  if (n_traits < 2 || (selected && max_q === fdr))
    return `Significant means q ≤ ${fdr}, for ${rate}.`;
  if (!selected)
    return (
      `This trait was not selected among the ${n_traits} traits, at a false discovery rate of ` +
      `${percentText(trait_fdr)} for traits, so no row is significant, whatever its q.`
    );
  // A result that was stored by version 0.2.0 does not state its bar.
  const bar = max_q === undefined ? 'q within' : `q ≤ ${Number(max_q.toPrecision(4))}, which is`;
  return `Significant means ${bar} ${rate} times the share of the ${n_traits} traits that have hits.`;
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
