// What the server says of a job's tables.

import { get } from './api.js';

/** @import { Job, Table } from './types.js' */

/**
 * The main table is the first.
 * @param {Job} job
 * @param {AbortSignal} signal
 * @returns {Promise<Table[]>}
 */
export async function tablesOf(job, signal) {
  return (await get(`jobs/${job.id}/tables`, { signal })).tables;
}

/**
 * @param {Table} table
 * @param {string} name
 */
export function hasColumn(table, name) {
  return table.columns.some((column) => column.name === name);
}

/**
 * The column of the main table that says what a row is about. The server finds a row's detail by
 * the same one.
 * @param {Table} table
 */
export function idColumnOf({ columns }) {
  return (columns.find(({ name, is_key }) => is_key && name !== 'trait') ?? columns[0]).name;
}
