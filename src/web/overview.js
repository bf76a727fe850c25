// The first look at a result: the verdict, the top rows and the plots.

import { changed } from './address.js';
import { get } from './api.js';
import { html } from './dom.js';
import { valueText } from './format.js';
import { plotFigures } from './plots.js';
import { columnsOf, resultTable } from './result_table.js';
import { traitComparison, warningsFor } from './traits.js';
import { verdictOf } from './verdict.js';
import { factList, later, warningNotices } from './widgets.js';

/** @import { Job, Visit } from './types.js' */

const TOP_ROWS = 5;

/**
 * @param {Job} job
 * @param {string | null} trait
 * @param {AbortSignal} signal
 */
async function topRows(job, trait, signal) {
  const distinct = job.type !== 'explain';
  const { rows } = await get(`jobs/${job.id}/results`, {
    query: { trait, distinct, limit: TOP_ROWS },
    signal,
  });
  const options = { omit: ['trait', 'redundant_with'], mainOf: job.type };
  return [
    resultTable('Top rows', columnsOf(rows), rows, options),
    html(
      'p',
      { class: 'help' },
      distinct ? 'The top rows, without those that overlap a better one. ' : 'The top rows. ',
      html('a', { href: changed({ view: 'table' }) }, 'See all rows'),
    ),
  ];
}

/**
 * @param {Visit} visit
 * @param {Job} job
 * @param {string | null} trait
 */
export async function overview({ signal }, job, trait) {
  if (job.summary.traits && trait === null)
    return [warningNotices(job.warnings), traitComparison(job)];
  const { title, advice, figures } = verdictOf(job, trait);
  const known = figures.filter(([, value]) => value != null);
  return [
    html(
      'section',
      { class: 'card' },
      html(
        'div',
        { class: 'verdict' },
        html(
          'div',
          {},
          html('h2', {}, trait === null ? title : `${title} for ${trait}`),
          html('p', { class: 'quiet' }, advice),
        ),
        factList(
          known.map(([label, value]) => [label, valueText(value)]),
          'figures',
        ),
      ),
      await topRows(job, trait, signal),
    ),
    warningNotices(warningsFor(job, trait)),
    later(plotFigures(job, trait, signal)),
  ];
}
