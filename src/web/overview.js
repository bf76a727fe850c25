// The first look at a result: the verdict, the top rows and the plots.

import { addressOf, changed } from './address.js';
import { analysisOf } from './analysis.js';
import { get } from './api.js';
import { html } from './dom.js';
import { hasColumn, idColumnOf, tablesOf } from './job_tables.js';
import { plotFigures } from './plots.js';
import { columnsOf, resultTable } from './result_table.js';
import { summaryFacts } from './summary.js';
import { reportOf, traitComparison, warningsFor } from './traits.js';
import { rowCountVerdict, verdictBanner } from './verdict.js';
import { card, later, warningNotices } from './widgets.js';

/** @import { Job, Json, Table, Visit } from './types.js' */

const TOP_ROWS = 5;

/**
 * @param {Job} job
 * @param {Table} table The main one
 * @param {string | null} trait
 * @param {AbortSignal} signal
 */
async function topRows(job, table, trait, signal) {
  const distinct = hasColumn(table, 'redundant_with');
  const analysis = analysisOf(job.type);
  const kinds = analysis.rowKinds?.(reportOf(job.summary, trait)) ?? [null];
  const rowsOf = async (/** @type {string | null} */ kind) => {
    const query = { trait, kind, distinct, limit: TOP_ROWS };
    return (await get(`jobs/${job.id}/results`, { query, signal })).rows;
  };
  const rows = (await Promise.all(kinds.map(rowsOf))).flat();
  if (rows.length === 0) return null;
  const omit = [
    'redundant_with',
    trait !== null && 'trait',
    analysis.rowKinds && kinds.length === 1 && 'kind',
  ];
  return [
    resultTable('Top rows', columnsOf(rows), rows, {
      analysis,
      idColumn: idColumnOf(table),
      omit: omit.filter((name) => typeof name === 'string'),
    }),
    html(
      'p',
      { class: 'help' },
      distinct ? 'The top rows, without those that repeat a better one. ' : 'The top rows. ',
      html('a', { href: changed({ view: 'table' }) }, 'See all rows'),
    ),
  ];
}

/**
 * @param {Visit} visit
 * @param {Job} job
 */
function followUpLinks({ service }, job) {
  const links = service.job_types.flatMap(({ name }) => {
    const { follows } = analysisOf(name);
    if (follows?.type !== job.type || !follows.link) return [];
    const href = addressOf(`new/${name}`, { [follows.input]: job.id });
    return [html('a', { class: 'button primary', href }, follows.link)];
  });
  return links.length > 0 && html('div', { class: 'actions' }, links);
}

/**
 * Leaves out the inputs, which have a tab of their own, and the estimate made before the run.
 * @param {Json} report
 */
function summaryCard(report) {
  const entries = Object.entries(report).filter(([key]) => !['inputs', 'estimate'].includes(key));
  return entries.length > 0 && card('Summary', summaryFacts(Object.fromEntries(entries)));
}

/**
 * @param {Visit} visit
 * @param {Job} job
 * @param {string | null} trait
 */
export async function overview(visit, job, trait) {
  const analysis = analysisOf(job.type);
  if (job.summary.traits && trait === null)
    return [warningNotices(job.warnings, job.type), traitComparison(job)];
  const report = reportOf(job.summary, trait);
  const [table] = await tablesOf(job, visit.signal);
  const traitOfRows = hasColumn(table, 'trait') ? trait : null;
  const [verdict, rows] = await Promise.all([
    analysis.verdict?.(report, job.provenance.parameters) ??
      rowCountVerdict(visit, job, table, traitOfRows),
    topRows(job, table, traitOfRows, visit.signal),
  ]);
  return [
    html(
      'section',
      { class: 'card' },
      verdictBanner(verdict, trait),
      rows,
      followUpLinks(visit, job),
    ),
    warningNotices(warningsFor(job, trait), job.type),
    !analysis.verdict && summaryCard(report),
    later(plotFigures(job, trait, visit.signal)),
  ];
}
