// A list of jobs or datasets: paged, and kept up to date while any of them is unfinished.

import { changed, go } from './address.js';
import { get, pause, poll } from './api.js';
import { fill, html } from './dom.js';
import { table } from './table.js';
import { failInto, offsetOf, pager } from './widgets.js';

/** @import { Content } from './dom.js' */
/** @import { TableColumn } from './table.js' */
/** @import { Json, Owned, Visit } from './types.js' */

const PAGE_RECORDS = 25;
const UPDATE_SECONDS = 3;
const UNFINISHED = ['queued', 'running', 'importing'];

/**
 * @template {Owned} T
 * @param {Visit} visit
 * @param {'jobs' | 'datasets'} path
 * @param {TableColumn<T>[]} columns
 * @param {Content} whenEmpty
 */
export async function listing({ query, signal }, path, columns, whenEmpty) {
  const offset = offsetOf(query);
  const request = { query: { limit: PAGE_RECORDS, offset }, signal };
  const area = html('div', { class: 'stack' });
  const turn = (/** @type {number} */ to) => go(changed({ offset: String(to) }));

  /** @param {Json} page */
  async function show({ total, [path]: records }) {
    fill(
      area,
      total === 0
        ? whenEmpty
        : [
            table(`All ${path}`, columns, records),
            pager({ offset, size: PAGE_RECORDS, total }, turn),
          ],
    );
    if (!records.some((/** @type {T} */ record) => UNFINISHED.includes(record.status))) return;
    await pause(UPDATE_SECONDS);
    await show(await poll(path, request));
  }

  show(await get(path, request)).catch(failInto(area, 'The list could not be updated'));
  return area;
}

/**
 * The id lets the link keep the focus when the list is updated.
 * @param {'jobs' | 'datasets'} path
 * @param {Owned} record
 * @param {string} name
 */
export function recordLink(path, { id }, name) {
  return html('a', { id: `open-${id}`, href: `#/${path}/${id}` }, name);
}
