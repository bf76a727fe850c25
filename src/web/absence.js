// Says why a search of a result finds nothing.

import { get } from './api.js';
import { html } from './dom.js';
import { plural } from './format.js';
import { hasColumn } from './job_tables.js';
import { namesIn } from './result_table.js';
import { emptyState, factList } from './widgets.js';
import { reasonInWords } from './words.js';

/** @import { Browsing } from './rows_view.js' */
/** @import { Json, Row, Table } from './types.js' */

const MOST_GENES = 10;

/**
 * @param {Browsing} browsing
 * @param {Table} table
 * @param {Json} query
 * @returns {Promise<{ total: number, rows: Row[] }>}
 */
function rowsIn({ job, signal }, table, query) {
  return get(`jobs/${job.id}/tables/${table.name}`, { query, signal });
}

/**
 * Each gene that fits the search in a table of those without a result, with the reason.
 * @param {Browsing} browsing
 * @param {string} search
 */
async function absentGenes(browsing, search) {
  const { analysis, tables, trait } = browsing;
  const { absences = {} } = analysis;
  const reasonsIn = async (/** @type {Table} */ table) => {
    const query = { search, limit: MOST_GENES, trait: hasColumn(table, 'trait') ? trait : null };
    return (await rowsIn(browsing, table, query)).rows.map((row) => [
      namesIn(row, 'gene').join(' '),
      row.left_out ? `Not tested. ${reasonInWords(row.left_out, analysis)}.` : absences[table.name],
    ]);
  };
  const searched = tables.filter(({ name }) => name === 'untested_genes' || name in absences);
  const reasons = (await Promise.all(searched.map(reasonsIn))).flat();
  return [...new Map(reasons.map(([gene, reason]) => [gene, reason]))];
}

/**
 * @param {Browsing} browsing
 * @param {string | null} search
 */
export async function noMatchState(browsing, search) {
  const { table, idColumn, trait } = browsing;
  const none = (/** @type {string} */ advice) => emptyState('No rows match', advice);
  if (!search) return none('Try fewer filters.');
  const { total: hidden } = await rowsIn(browsing, table, { search, trait, limit: 1 });
  if (hidden > 0) return none(`The filters hide ${plural(hidden, 'row')} that the search finds.`);
  const absent = idColumn ? await absentGenes(browsing, search) : [];
  if (absent.length > 0)
    return html('div', { class: 'empty' }, html('strong', {}, 'No rows match'), factList(absent));
  const { total: elsewhere } = trait
    ? await rowsIn(browsing, table, { search, limit: 1 })
    : { total: 0 };
  return none(
    elsewhere > 0
      ? `Only other traits have such rows. The tab Inputs says what was dropped for ${trait}.`
      : 'Nothing of this name is in the table. Try its id, or a shorter search.',
  );
}
