// CSV for spreadsheets, in the server's form, of rows that are no table of the server's.

/** @import { Row } from './types.js' */

/** With decimal commas, a spreadsheet starts a cell after each semicolon. */
const FORMULA_START = /(?<=^|;)(?=[ "]*[-=+@＝＋－＠])/g;

/** @param {unknown} value */
function cellText(value) {
  if (typeof value === 'number') return String(value);
  const text = [value ?? []]
    .flat()
    .join(', ')
    .replace(/\p{Cc}/gu, ' ')
    .replace(FORMULA_START, "'");
  return /[,;"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Row[]} rows */
export function csvText(rows) {
  const names = [...new Set(rows.flatMap(Object.keys))];
  const lines = [names, ...rows.map((row) => names.map((name) => row[name]))];
  return `\ufeff${lines.map((cells) => `${cells.map(cellText).join(',')}\r\n`).join('')}`;
}
