// Rows of a result, under readable headings.

import { rowAddress } from './address.js';
import { analysisOf } from './analysis.js';
import { describeColumn, NAME_COLUMNS, namesOf } from './columns.js';
import { html } from './dom.js';
import { rowDownload } from './download.js';
import { countText, percentText, valueText } from './format.js';
import { table } from './table.js';
import { qText } from './verdict.js';
import { reasonInWords } from './words.js';

/** @import { ColumnStyle } from './analysis.js' */
/** @import { TableColumn } from './table.js' */
/** @import { Column, Job, Row } from './types.js' */

/**
 * @typedef {object} Options
 * @property {Job} job
 * @property {string[]} [omit]
 * @property {Record<string, string>} [names] By id, those that the rows do not have themselves
 * @property {boolean} [hasAll] Shows the columns that are rarely read, also on a phone
 * @property {string} [idColumn] Given for the main table, where it links to each row's detail
 * @property {{ by: string | null, change: (by: string) => void }} [sorting] As the API's `sort`
 */

/** These sort upward at the first click; other numbers sort downward. */
const UPWARD = /^(rank|p|q|p_.*|.*_p|start|end|position)$/;
const POSITIONS = ['start', 'position'];
const TEST_COLUMNS = ['p', 'q', 'significant'];
const MOST_LISTED_ROWS = 500;

/**
 * @param {Row} row
 * @param {string} name
 * @param {Options['names']} names
 */
export function namesIn(row, name, names = {}) {
  const isId = name === 'redundant_with' || name in NAME_COLUMNS;
  const given = isId && Object.hasOwn(names, row[name]) ? names[row[name]] : null;
  return namesOf(row[name], row[NAME_COLUMNS[name]] ?? given);
}

/**
 * @param {Row} row
 * @param {string} name
 * @param {ColumnStyle} style
 * @param {Job} job
 */
export function cellText(row, name, { isPercent, isList }, job) {
  const value = row[name];
  if (name === 'q') return qText(row, job);
  if (isList && value != null) return value.replaceAll(',', ', ');
  return isPercent && value != null ? percentText(value) : valueText(value);
}

/**
 * A variant's long id may be broken between its parts, and so need not be within a number.
 * @param {string} id
 */
function breakable(id) {
  return id.split(/(?<=[_:])/).flatMap((part, index) => [index > 0 && html('wbr'), part]);
}

/**
 * @param {Row} row
 * @param {string} name
 * @param {ColumnStyle} style
 * @param {Options} options
 */
function cell(row, name, style, { job, idColumn, names }) {
  if (name === 'significant' && row[name])
    return html('span', { class: 'badge significant' }, 'Yes');
  if (typeof row[name] !== 'string' || style.isList) return cellText(row, name, style, job);
  if (style.isReason) return reasonInWords(row[name], analysisOf(job.type));
  const [text, id = style.note && row[style.note]] = namesIn(row, name, names);
  const label = name === 'id' || name.includes('variant') ? breakable(text) : text;
  const link = (/** @type {Row} */ to) => html('a', { href: rowAddress(row[name], to) }, label);
  if (idColumn && name === 'redundant_with') return link({ ...row, rank: undefined });
  return [
    name === idColumn ? link(row) : label,
    id && ' ',
    id && html('span', { class: 'aside' }, id),
  ];
}

/**
 * A column of ids sorts by their names, where it is those that are shown, and a chromosome's rows
 * are in the order of their positions.
 * @param {Column} column
 * @param {Column[]} columns All of the table
 * @param {Row[]} rows
 * @param {NonNullable<Options['sorting']>} sorting
 */
function sortingOf({ name, type }, columns, rows, { by, change }) {
  const [first] = by?.split(',') ?? [];
  const current = [name, NAME_COLUMNS[name]].find((key) => key && key === first?.replace(/^-/, ''));
  const showsNames = rows.some((row) => namesIn(row, name)[1]);
  const key = current ?? (showsNames ? NAME_COLUMNS[name] : name);
  const within = columns.filter((other) => name === 'chrom' && POSITIONS.includes(other.name));
  const keys = [key, ...within.map((other) => other.name)];
  const isUp = first === key;
  const goesUp = current ? !isUp : type === 'text' || UPWARD.test(name);
  return {
    onclick: () => change(keys.map((each) => (goesUp ? each : `-${each}`)).join(',')),
    /** @type {TableColumn<Row>['order']} */
    order: current ? (isUp ? 'ascending' : 'descending') : undefined,
  };
}

/**
 * @param {string} name
 * @param {Options} options
 */
export function styleOf(name, { job, idColumn }) {
  return describeColumn(name, analysisOf(job.type), Boolean(idColumn));
}

/**
 * With their styles. A column of readable names is shown within that of their ids. Where the main
 * table has no p-values, its statistic takes their place.
 * @param {Column[]} columns
 * @param {Row[]} rows
 * @param {Options} options
 */
function shownColumns(columns, rows, options) {
  const hasStatistic = columns.some(({ name }) => styleOf(name, options).isStatistic);
  const isUntested = hasStatistic && !options.hasAll && rows.every(({ p }) => p === null);
  const hidden = [
    ...(options.omit ?? []),
    ...columns.flatMap(({ name }) => [NAME_COLUMNS[name], styleOf(name, options).note]),
    ...(isUntested ? TEST_COLUMNS : []),
  ];
  return columns
    .filter(({ name }) => !hidden.includes(name))
    .map((column) => {
      const style = styleOf(column.name, options);
      const isShown = options.hasAll || (isUntested && style.isStatistic);
      return { column, style: isShown ? { ...style, isRare: false, isMinor: false } : style };
    })
    .filter(({ style }) => !style.isRare);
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
export function resultTable(label, columns, rows, options) {
  const tableColumns = shownColumns(columns, rows, options).map(({ column, style }) => {
    const { name, type } = column;
    const { heading, meaning, isMinor } = style;
    const look = [type === 'integer' ? 'number' : type, `column-${name}`, isMinor && 'minor'];
    const sorting = options.sorting && sortingOf(column, columns, rows, options.sorting);
    return {
      heading: sorting
        ? html('button', { class: 'sort', id: `sort-${name}`, onclick: sorting.onclick }, heading)
        : html('span', { title: meaning || null }, heading),
      order: sorting?.order,
      look: look.filter(Boolean).join(' '),
      cell: (/** @type {Row} */ row) => cell(row, name, style, options),
    };
  });
  return table(label, tableColumns, rows, (row) => row.significant === true);
}

/**
 * A table within a row's detail.
 * @param {Job} job
 * @param {string} label
 * @param {Row[]} rows
 * @param {Pick<Options, 'omit' | 'hasAll'> & { of?: Row }} [options] With the row that they are
 *   `of`, they can be downloaded.
 */
export function rowList(job, label, rows, { of, ...options } = {}) {
  if (rows.length === 0) return html('p', { class: 'quiet' }, 'None.');
  const listed = rows.slice(0, MOST_LISTED_ROWS);
  const note = `These are the first ${listed.length} of ${countText(rows.length)}.`;
  const id = of && Object.keys(NAME_COLUMNS).find((name) => name in of);
  return html(
    'div',
    { class: 'stack' },
    resultTable(label, columnsOf(rows), listed, { ...options, job }),
    rows.length > listed.length && html('p', { class: 'help' }, note),
    id &&
      rowDownload(job, [of.trait, namesIn(of, id)[0], label.toLowerCase()].filter(Boolean), rows),
  );
}
