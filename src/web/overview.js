// The first look at a result: the verdict, the top rows and the plots.

import { addressOf } from './address.js';
import { analysisOf } from './analysis.js';
import { get } from './api.js';
import { html } from './dom.js';
import { hasColumn, idColumnOf, tablesOf } from './job_tables.js';
import { lociCard } from './loci.js';
import { plotFigures } from './plots.js';
import { columnsOf, resultTable } from './result_table.js';
import { summaryFacts } from './summary.js';
import { traitComparison } from './trait_comparison.js';
import { countSignificantOf, reportOf, traitsOf, warningsFor } from './traits.js';
import { rowCountVerdict, verdictBanner } from './verdict.js';
import { card, later, warningNotices } from './widgets.js';

/** @import { Job, Json, Row, Table, Visit, Warning } from './types.js' */

const TOP_ROWS = 5;

/** These foresee that a hit may be out of reach, and say nothing once there is one. */
const FORECASTS = ['too_few_permutations', 'too_few_random_sets'];

/**
 * @param {Job} job
 * @param {Warning[]} warnings
 * @param {boolean} hasHits
 */
function notices(job, warnings, hasHits) {
  const current = warnings.filter(({ code }) => !(hasHits && FORECASTS.includes(code)));
  return warningNotices(current, job.type);
}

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
  const pageOf = (/** @type {string | null} */ kind) => {
    const query = { trait, kind, distinct, limit: TOP_ROWS };
    return get(`jobs/${job.id}/results`, { query, signal });
  };
  /** @type {Row[]} */
  const rows = (await Promise.all(kinds.map(pageOf))).flatMap((page) => page.rows);
  const omit = [
    'redundant_with',
    ...Object.keys(rows[0] ?? {}).filter((name) => rows.every((row) => row[name] === null)),
    trait !== null && 'trait',
    analysis.rowKinds && kinds.length === 1 && 'kind',
  ];
  const node = rows.length > 0 && [
    resultTable('Top rows', columnsOf(rows), rows, {
      job,
      idColumn: idColumnOf(table),
      omit: omit.filter((name) => typeof name === 'string'),
    }),
    html(
      'p',
      { class: 'help' },
      distinct ? 'The top rows, without those that repeat a better one. ' : 'The top rows. ',
      html('a', { href: addressOf(`jobs/${job.id}`, { view: 'table', trait }) }, 'See all rows'),
    ),
  ];
  return { rows, node };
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
  const tables = await tablesOf(job, visit.signal);
  const [table] = tables;
  if (job.summary.traits && trait === null) {
    const hasHits = traitsOf(job).some((each) => countSignificantOf(job, each) > 0);
    return [await traitComparison(visit, job, table), notices(job, job.warnings ?? [], hasHits)];
  }
  const report = reportOf(job.summary, trait);
  const traitOfRows = hasColumn(table, 'trait') ? trait : null;
  const [verdict, { rows, node }] = await Promise.all([
    analysis.verdict?.(report, job) ?? rowCountVerdict(visit, job, table, traitOfRows),
    topRows(job, table, traitOfRows, visit.signal),
  ]);
  const hits = rows.filter(({ significant }) => significant);
  const geneTable = tables.find(({ name }) => name === analysis.geneTable);
  // A network is of the first kind of row.
  const n_hits = hits.filter(({ kind }) => kind === rows[0].kind).length;
  return [
    html(
      'section',
      { class: 'card' },
      verdictBanner(verdict, trait),
      node,
      followUpLinks(visit, job),
    ),
    notices(job, warningsFor(job, trait), hits.length > 0),
    !analysis.verdict && summaryCard(report),
    geneTable && later(lociCard(visit, job, geneTable, traitOfRows)),
    later(plotFigures(job, trait, n_hits < TOP_ROWS ? n_hits : Infinity, visit.signal)),
  ];
}
