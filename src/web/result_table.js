// Rows of a result, under readable headings.

import { changed } from './address.js';
import { describeColumn, MINOR, NAME_COLUMNS, namesOf, RARELY_READ } from './columns.js';
import { html } from './dom.js';
import { percentText, valueText } from './format.js';
import { table } from './table.js';
import { disclosure, factList } from './widgets.js';

/** @import { TableColumn } from './table.js' */
/** @import { Column, Row } from './types.js' */

/**
 * @typedef {object} Options
 * @property {string[]} [omit]
 * @property {boolean} [hasAll] Shows the columns that are rarely read, also on a phone
 * @property {string | null} [mainOf] The job's type, for its main table, whose rows have a detail
 * @property {{ by: string | null, change: (by: string) => void }} [sorting] As the API's `sort`
 */

/** In these, small is interesting or the natural start; other numbers sort downward first. */
const UPWARD = /^(rank|p|q|p_.*|top_p|start|end|position)$/;
const SUBJECTS = ['pathway', 'variant', 'gene'];

/**
 * The column that says what a row is about.
 * @param {Row} row
 */
export function subjectOf(row) {
  return SUBJECTS.find((name) => name in row) ?? '';
}

/**
 * @param {Row} row
 * @param {string} name
 */
export function namesIn(row, name) {
  return namesOf(row[name], row[NAME_COLUMNS[name]]);
}

/**
 * @param {Row} row
 * @param {string} name
 */
export function cellText(row, name) {
  return name.startsWith('share') && row[name] != null
    ? percentText(row[name])
    : valueText(row[name]);
}

/**
 * @param {Row} row
 * @param {string} name
 * @param {Options} options
 */
function cell(row, name, { mainOf }) {
  if (name === 'significant' && row[name])
    return html('span', { class: 'badge significant' }, 'Yes');
  if (typeof row[name] !== 'string') return cellText(row, name);
  const [label, id] = namesIn(row, name);
  const isLink = mainOf && [subjectOf(row), 'redundant_with'].includes(name);
  return [
    isLink ? html('a', { href: changed({ row: row[name], row_trait: row.trait }) }, label) : label,
    id && ' ',
    id && html('span', { class: 'aside' }, id),
  ];
}

/**
 * A column of ids sorts by their names, where it is those that are shown.
 * @param {Column} column
 * @param {string} heading
 * @param {Row[]} rows
 * @param {NonNullable<Options['sorting']>} sorting
 * @returns {Pick<TableColumn<Row>, 'heading' | 'order'>}
 */
function sortingHeading({ name, type }, heading, rows, { by, change }) {
  const current = [name, NAME_COLUMNS[name]].find((key) => key && key === by?.replace(/^-/, ''));
  const showsNames = rows.some((row) => namesIn(row, name)[1]);
  const key = current ?? (showsNames ? NAME_COLUMNS[name] : name);
  const isUp = by === key;
  const goesUp = current ? !isUp : type === 'text' || UPWARD.test(name);
  const onclick = () => change(goesUp ? key : `-${key}`);
  return {
    heading: html('button', { class: 'sort', id: `sort-${name}`, onclick }, heading),
    order: current ? (isUp ? 'ascending' : 'descending') : undefined,
  };
}

/**
 * @param {Column[]} columns
 * @param {Options} options
 */
function shownColumns(columns, { omit = [], hasAll }) {
  const hidden = [
    ...omit,
    ...(hasAll ? [] : RARELY_READ),
    ...columns.map(({ name }) => NAME_COLUMNS[name]),
  ];
  return columns.filter(({ name }) => !hidden.includes(name));
}

/**
 * For rows that come without a list of their columns.
 * @param {Row[]} rows
 * @returns {Column[]}
 */
export function columnsOf(rows) {
  const isNumber = (/** @type {string} */ name) =>
    rows.some((row) => typeof row[name] === 'number');
  return Object.keys(rows[0] ?? {}).map((name) => ({
    name,
    type: isNumber(name) ? 'number' : 'text',
  }));
}

/**
 * @param {string} label
 * @param {Column[]} columns
 * @param {Row[]} rows
 * @param {Options} options
 */
export function resultTable(label, columns, rows, options = {}) {
  const tableColumns = shownColumns(columns, options).map((column) => {
    const { name, type } = column;
    const { heading, meaning } = describeColumn(name, options.mainOf ?? null);
    const isMinor = options.mainOf && !options.hasAll && MINOR.includes(name);
    const look = [type === 'integer' ? 'number' : type, `column-${name}`, isMinor && 'minor'];
    return {
      heading: html('span', { title: meaning || null }, heading),
      ...(options.sorting && sortingHeading(column, heading, rows, options.sorting)),
      look: look.filter(Boolean).join(' '),
      cell: (/** @type {Row} */ row) => cell(row, name, options),
    };
  });
  return table(label, tableColumns, rows, (row) => row.significant === true);
}

/**
 * @param {Column[]} columns
 * @param {string | null} mainOf
 */
export function glossary(columns, mainOf) {
  const known = columns
    .map(({ name }) => describeColumn(name, mainOf))
    .filter(({ meaning }) => meaning);
  return (
    known.length > 0 &&
    disclosure(
      'What the columns mean',
      factList(known.map(({ heading, meaning }) => [heading, meaning])),
    )
  );
}
