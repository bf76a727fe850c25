// The page's address, `#/jobs/ID?trait=...`. It is all in the fragment, which no server or proxy
// sees, and which signing in leaves alone.

/** @typedef {Record<string, string | null | undefined>} Changes A missing value removes its key. */

/** These say which row's detail is open, on top of whatever else the address shows. */
export const NO_ROW = { row: null, row_trait: null, row_kind: null, row_rank: null };

/** @param {string} hash */
export function parse(hash = location.hash) {
  const [path, ...rest] = hash.replace(/^#\/?/, '').split('?');
  return { path, query: new URLSearchParams(rest.join('?')) };
}

/**
 * @param {string} path
 * @param {Changes} changes
 * @param {URLSearchParams} query
 */
export function addressOf(path, changes = {}, query = new URLSearchParams()) {
  for (const [key, value] of Object.entries(changes)) {
    if (value == null) query.delete(key);
    else query.set(key, value);
  }
  return `#/${path}${String(query) && '?'}${query}`;
}

/**
 * The present address, with changes.
 * @param {Changes} changes
 */
export function changed(changes, hash = location.hash) {
  const { path, query } = parse(hash);
  return addressOf(path, changes, query);
}

/** @param {string} address */
export function go(address) {
  location.hash = address;
}

/**
 * Changes the address without loading the view again, for a change that it already shows.
 * @param {Changes} changes
 */
export function amend(changes) {
  history.replaceState(null, '', changed(changes));
}

/**
 * The present address, with a row's detail open.
 * @param {string} id
 * @param {{ trait?: string, kind?: string, rank?: number }} row These tell it from others of its id.
 */
export function rowAddress(id, { trait, kind, rank }) {
  return changed({ row: id, row_trait: trait, row_kind: kind, row_rank: rank?.toString() });
}
