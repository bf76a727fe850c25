// A list of jobs or datasets: paged, searched, and kept up to date while any of them is unfinished.

import { amend, changed, go, parse } from './address.js';
import { get, pause, poll } from './api.js';
import { searchField } from './controls.js';
import { fill, html } from './dom.js';
import { table } from './table.js';
import { emptyState, failInto, offsetOf, pager } from './widgets.js';

/** @import { Content } from './dom.js' */
/** @import { TableColumn } from './table.js' */
/** @import { Owned, Visit } from './types.js' */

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
  const area = html('div', { class: 'stack' });
  const onFailure = failInto(area, 'The list could not be updated');
  const turn = (/** @type {number} */ to) => go(changed({ offset: String(to) }));
  let latest = 0;

  /** Shows the page of records that the address names, and updates it until the next call. */
  async function load(/** @type {typeof get | typeof poll} */ request = get) {
    const own = ++latest;
    const now = parse().query;
    const asked = { limit: PAGE_RECORDS, offset: offsetOf(now), search: now.get('search') };
    const { total, [path]: records } = await request(path, { query: asked, signal });
    if (own !== latest) return total;
    const pages = pager({ offset: asked.offset, size: PAGE_RECORDS, total }, turn);
    const none = asked.search ? emptyState(`No ${path} match`, 'Try a shorter search.') : whenEmpty;
    fill(area, total === 0 ? none : [table(`All ${path}`, columns, records), pages]);
    if (records.some((/** @type {T} */ record) => UNFINISHED.includes(record.status)))
      pause(UPDATE_SECONDS)
        .then(() => own === latest && !signal.aborted && load(poll))
        .catch(onFailure);
    return total;
  }

  const field = searchField(query.get('search'), 'Name, owner or id', (search) => {
    amend({ search, offset: null });
    load().catch(onFailure);
  });
  const isSearchable = (await load()) > 0 || query.has('search');
  return [isSearchable && html('div', { class: 'toolbar' }, field), area];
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
