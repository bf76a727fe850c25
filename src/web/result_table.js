// Rows of a result, under readable headings.

import { changed } from './address.js';
import { analysisOf } from './analysis.js';
import { describeColumn, NAME_COLUMNS, namesOf } from './columns.js';
import { html } from './dom.js';
import { countText, percentText, valueText } from './format.js';
import { table } from './table.js';
import { disclosure, factList } from './widgets.js';

/** @import { Analysis, ColumnStyle } from './analysis.js' */
/** @import { TableColumn } from './table.js' */
/** @import { Column, Job, Row } from './types.js' */

/**
 * @typedef {object} Options
 * @property {Analysis} analysis
 * @property {string[]} [omit]
 * @property {boolean} [hasAll] Shows the columns that are rarely read, also on a phone
 * @property {string} [idColumn] Given for the main table, where it links to each row's detail
 * @property {{ by: string | null, change: (by: string) => void }} [sorting] As the API's `sort`
 */

/** These sort upward at the first click; other numbers sort downward. */
const UPWARD = /^(rank|p|q|p_.*|.*_p|start|end|position)$/;
const MOST_LISTED_ROWS = 500;

/**
 * @param {Row} row
 * @param {string} name
 */
export function namesIn(row, name) {
  return namesOf(row[name], row[NAME_COLUMNS[name]]);
}

/**
 * @param {any} value
 * @param {ColumnStyle} style
 */
export function cellText(value, { isPercent, isList }) {
  if (isList && value != null) return value.replaceAll(',', ', ');
  return isPercent && value != null ? percentText(value) : valueText(value);
}

/**
 * @param {Row} row
 * @param {string} name
 * @param {ColumnStyle} style
 * @param {Options} options
 */
function cell(row, name, style, { idColumn }) {
  if (name === 'significant' && row[name])
    return html('span', { class: 'badge significant' }, 'Yes');
  if (typeof row[name] !== 'string' || style.isList) return cellText(row[name], style);
  const [label, id] = namesIn(row, name);
  const isLink = idColumn && [idColumn, 'redundant_with'].includes(name);
  return [
    isLink
      ? html(
          'a',
          { href: changed({ row: row[name], row_trait: row.trait, row_kind: row.kind }) },
          label,
        )
      : label,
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
 * @param {string} name
 * @param {Options} options
 */
function styleOf(name, { analysis, idColumn }) {
  return describeColumn(name, analysis, Boolean(idColumn));
}

/**
 * A column of readable names is shown within that of their ids.
 * @param {Column[]} columns
 * @param {Options} options
 */
function shownColumns(columns, options) {
  const hidden = [...(options.omit ?? []), ...columns.map(({ name }) => NAME_COLUMNS[name])];
  return columns.filter(
    ({ name }) => !hidden.includes(name) && (options.hasAll || !styleOf(name, options).isRare),
  );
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
  const tableColumns = shownColumns(columns, options).map((column) => {
    const { name, type } = column;
    const style = styleOf(name, options);
    const { heading, meaning } = style;
    const isMinor = options.idColumn && !options.hasAll && style.isMinor;
    const look = [type === 'integer' ? 'number' : type, `column-${name}`, isMinor && 'minor'];
    return {
      heading: html('span', { title: meaning || null }, heading),
      ...(options.sorting && sortingHeading(column, heading, rows, options.sorting)),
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
 * @param {Pick<Options, 'omit' | 'hasAll'>} [options]
 */
export function rowList(job, label, rows, options) {
  if (rows.length === 0) return html('p', { class: 'quiet' }, 'None.');
  const listed = rows.slice(0, MOST_LISTED_ROWS);
  const note = `These are the first ${listed.length} of ${countText(rows.length)}. The job’s tables have all.`;
  return html(
    'div',
    { class: 'stack' },
    resultTable(label, columnsOf(rows), listed, { ...options, analysis: analysisOf(job.type) }),
    rows.length > listed.length && html('p', { class: 'help' }, note),
  );
}

/**
 * @param {Column[]} columns
 * @param {Options} options
 */
export function glossary(columns, options) {
  const known = columns.map(({ name }) => styleOf(name, options)).filter(({ meaning }) => meaning);
  return (
    known.length > 0 &&
    disclosure(
      'What the columns mean',
      factList(known.map(({ heading, meaning }) => [heading, meaning])),
    )
  );
}
