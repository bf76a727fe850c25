// Any table, on a screen of any width.

import { html } from './dom.js';

/** @import { Content } from './dom.js' */

/**
 * @template T
 * @typedef {object} TableColumn
 * @property {Content} heading
 * @property {(row: T) => Content} cell
 * @property {string} [look] Classes: `number`, `text`, `snug`, and `minor` (not on a phone)
 * @property {'ascending' | 'descending'} [order] If the rows are sorted by it
 */

/**
 * @template T
 * @param {string} label
 * @param {TableColumn<T>[]} columns
 * @param {T[]} rows
 * @param {(row: T) => boolean} [isMarked]
 */
export function table(label, columns, rows, isMarked) {
  const headings = columns.map(({ heading, look, order }) =>
    html('th', { scope: 'col', class: look, 'aria-sort': order }, heading),
  );
  const lines = rows.map((row) =>
    html(
      'tr',
      { class: isMarked?.(row) ? 'marked' : null },
      columns.map(({ cell, look }) => html('td', { class: look }, cell(row))),
    ),
  );
  const grid = html(
    'table',
    { 'aria-label': label },
    html('thead', {}, html('tr', {}, headings)),
    html('tbody', {}, lines),
  );
  // What is too wide scrolls sideways, by keyboard too.
  return html('div', { class: 'scroller', role: 'group', 'aria-label': label, tabindex: 0 }, grid);
}
