// Says in a sentence and a few figures what a job found.

import { get } from './api.js';
import { html } from './dom.js';
import { plural } from './format.js';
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
