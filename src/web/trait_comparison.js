// A job's traits side by side.

import { changed } from './address.js';
import { analysisOf } from './analysis.js';
import { get } from './api.js';
import { html } from './dom.js';
import { rowDownload } from './download.js';
import { valueText } from './format.js';
import { hasColumn, idColumnOf } from './job_tables.js';
import { namesIn } from './result_table.js';
import { table } from './table.js';
import { countSignificantOf, traitsOf } from './traits.js';
import { card, glossary } from './widgets.js';

/** @import { ColumnStyle } from './analysis.js' */
/** @import { Job, Row, Table, Visit } from './types.js' */

/** @typedef {ColumnStyle & { name: string, of: (trait: string) => unknown }} Measure */

/**
 * Each trait's best row, of any kind.
 * @param {Visit} visit
 * @param {Job} job
 */
async function bestRows({ service, signal }, job) {
  const traits = traitsOf(job);
  const n_kinds = analysisOf(job.type).rowKinds?.(job.summary.traits[traits[0]]).length ?? 1;
  const limit = Math.min(traits.length * n_kinds, service.limits.page_rows);
  /** @type {{ rows: Row[] }} */
  const { rows } = await get(`jobs/${job.id}/results`, { query: { sort: 'rank', limit }, signal });
  const worstFirst = rows.filter(({ rank }) => rank === 1).sort((a, b) => b.p - a.p);
  return new Map(worstFirst.map((row) => [row.trait, row]));
}

/**
 * @param {Job} job
 * @param {Map<string, Row>} best
 * @param {string} idColumn
 * @returns {Measure[]}
 */
function measuresOf(job, best, idColumn) {
  const { traitColumns = [], countSignificant } = analysisOf(job.type);
  const reports = job.summary.traits;
  const top = (/** @type {string} */ trait) => best.get(trait) ?? {};
  return [
    {
      name: 'significant',
      heading: 'Significant',
      meaning: 'How many of its rows are significant, with the number of traits allowed for.',
      of: (trait) => countSignificant?.(reports[trait]),
    },
    {
      name: `top_${idColumn}`,
      heading: `Top ${idColumn}`,
      meaning: 'Its best-ranked row, significant or not.',
      of: (trait) => namesIn(top(trait), idColumn)[0],
    },
    {
      name: 'top_p',
      heading: 'Its p',
      meaning: 'Not corrected for the number of tests.',
      isMinor: true,
      of: (trait) => top(trait).p,
    },
    ...traitColumns.map((column) => ({
      ...column,
      of: (/** @type {string} */ trait) => column.of(reports[trait]),
    })),
  ];
}

/**
 * @param {Visit} visit
 * @param {Job} job
 * @param {Table} main
 */
export async function traitComparison(visit, job, main) {
  const traits = traitsOf(job);
  const isRanked = ['trait', 'rank'].every((name) => hasColumn(main, name));
  const best = isRanked ? await bestRows(visit, job) : new Map();
  const measures = measuresOf(job, best, idColumnOf(main)).filter(({ of }) =>
    traits.some((trait) => of(trait) != null),
  );
  const link = (/** @type {string} */ trait) => html('a', { href: changed({ trait }) }, trait);
  const columns = measures.map(({ heading, isMinor, of }) => ({
    heading,
    look: `${traits.some((trait) => typeof of(trait) === 'string') ? 'text' : 'number'}${isMinor ? ' minor' : ''}`,
    cell: (/** @type {string} */ trait) => valueText(of(trait)),
  }));
  const rows = traits.map((trait) => ({
    trait,
    ...Object.fromEntries(measures.map(({ name, of }) => [name, of(trait)])),
  }));
  return card(
    'Traits',
    html('p', { class: 'quiet' }, 'Choose one to see its top rows and plots.'),
    table(
      'Traits',
      [{ heading: 'Trait', look: 'text', cell: link }, ...columns],
      traits,
      (trait) => countSignificantOf(job, trait) > 0,
    ),
    rowDownload(job, ['traits'], rows),
    glossary(measures),
  );
}
