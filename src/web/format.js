// Numbers, times and keys as people read them.

const LOCALE = 'en-US';

/** @param {number} count */
export function countText(count) {
  return count.toLocaleString(LOCALE);
}

/**
 * @param {number} count
 * @param {string} singular
 */
export function plural(count, singular, several = `${singular}s`) {
  return `${countText(count)} ${count === 1 ? singular : several}`;
}

/**
 * Such as "A, B and 3 more".
 * @param {string[]} names
 * @param {number} most Of those that are spelled out
 */
export function listText(names, most) {
  const more = names.length - most;
  return names.slice(0, most).join(', ') + (more > 0 ? ` and ${countText(more)} more` : '');
}

/**
 * About three significant digits; downloads have all.
 * @param {number} number
 */
export function numberText(number) {
  const size = Math.abs(number);
  if (size > 0 && Number(size.toPrecision(3)) < 0.001) return number.toExponential(1);
  if (size >= 100) return countText(Math.round(number));
  return number.toLocaleString(LOCALE, { maximumSignificantDigits: 3 });
}

/** @param {number} share */
export function percentText(share) {
  return `${numberText(100 * share)}%`;
}

/** @param {number} bytes */
export function bytesText(bytes) {
  const units = ['bytes', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${numberText(bytes / 1000 ** power)} ${units[power]}`;
}

/** @param {number} seconds */
export function durationText(seconds) {
  if (seconds < 1) return 'under a second';
  if (seconds < 90) return plural(Math.round(seconds), 'second');
  if (seconds < 90 * 60) return plural(Math.round(seconds / 60), 'minute');
  if (seconds < 48 * 3600) return plural(Math.round(seconds / 360) / 10, 'hour');
  return plural(Math.round(seconds / 8640) / 10, 'day');
}

/**
 * In the reader's own time zone and habit.
 * @param {string} time
 */
export function timeText(time) {
  return new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} key */
export function keyInWords(key) {
  return capitalized(key.replaceAll('_', ' '));
}

/**
 * Any value of a summary or a table, on one line.
 * @param {unknown} value
 * @returns {string}
 */
export function valueText(value) {
  if (value == null) return '–';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'number') return numberText(value);
  if (Array.isArray(value)) return value.map(valueText).join(', ');
  if (typeof value !== 'object') return String(value);
  const members = Object.entries(value).map(([key, each]) => `${key}: ${valueText(each)}`);
  return `(${members.join('; ')})`;
}
