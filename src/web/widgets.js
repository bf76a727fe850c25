// Small parts that many views show.

import { analysisOf } from './analysis.js';
import { fill, html } from './dom.js';
import { capitalized, countText, valueText } from './format.js';
import { warningDetail, warningInWords } from './words.js';

/** @import { ColumnStyle, Figure } from './analysis.js' */
/** @import { Content } from './dom.js' */
/** @import { Warning } from './types.js' */

/**
 * @param {string} title
 * @param {Content} subtitle
 * @param {Content[]} actions
 */
export function pageHeading(title, subtitle, ...actions) {
  return html(
    'div',
    { class: 'heading' },
    html('div', {}, html('h1', { tabindex: -1 }, title), html('p', { class: 'quiet' }, subtitle)),
    html('div', { class: 'actions' }, ...actions),
  );
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function card(title, ...content) {
  return html('section', { class: 'card' }, html('h2', {}, title), ...content);
}

/**
 * @param {Content} label
 * @param {Content[]} content
 */
export function disclosure(label, ...content) {
  return html('details', {}, html('summary', {}, label), ...content);
}

/** @param {string} status */
export function statusBadge(status) {
  return html('span', { class: `badge ${status}` }, capitalized(status));
}

/**
 * @param {string} title
 * @param {string} advice
 */
export function emptyState(title, advice) {
  return html('div', { class: 'empty' }, html('strong', {}, title), html('p', {}, advice));
}

/**
 * @param {'success' | 'warning' | 'failure'} tone
 * @param {string} title
 * @param {Content} detail It keeps its letter case, since it may start with a file's name.
 */
export function notice(tone, title, detail) {
  return html(
    'div',
    { class: `notice ${tone}`, role: tone === 'failure' ? 'alert' : 'status' },
    html('strong', {}, title),
    html('p', {}, detail),
  );
}

/**
 * @param {string} title
 * @param {Content} detail
 */
export function failure(title, detail) {
  return notice('failure', title, detail);
}

/**
 * A handler of errors that shows them in `area`. Leaving a view is no error.
 * @param {Element} area
 * @param {string} title
 */
export function failInto(area, title) {
  return (/** @type {Error} */ error) => {
    if (error.name !== 'AbortError') fill(area, failure(title, error.message));
  };
}

/**
 * An area that fills when its content has arrived.
 * @param {Promise<Content>} content
 */
export function later(content) {
  const area = html('div', { class: 'stack' }, html('p', { class: 'loading' }, 'Loading…'));
  content.then((nodes) => fill(area, nodes), failInto(area, 'This could not be loaded'));
  return area;
}

/**
 * One notice for each kind of warning, as a job with many traits repeats them.
 * @param {Warning[] | null} warnings
 * @param {string} [type] If they are a job's
 */
export function warningNotices(warnings, type = '') {
  return [...new Set(warnings?.map((warning) => warning.code))].map((code) => {
    const details = (warnings ?? []).filter((warning) => warning.code === code);
    const [first, ...others] = details.map((warning) =>
      html('p', {}, warningDetail(warning, type)),
    );
    return html(
      'div',
      { class: 'notice warning' },
      html('strong', {}, warningInWords(code, analysisOf(type))),
      first,
      others.length > 0 && disclosure(`${others.length} more like this`, others),
    );
  });
}

/**
 * @param {[Content, Content][]} pairs
 * @param {'facts' | 'tiles' | 'figures'} look Lines of text, a grid, or a row of large numbers
 */
export function factList(pairs, look = 'facts') {
  const items = pairs.map(([term, value]) =>
    html('div', {}, html('dt', {}, term), html('dd', {}, value)),
  );
  return html('dl', { class: look }, items);
}

/**
 * @param {Figure[]} figures
 * @param {Parameters<typeof factList>[1]} [look]
 */
export function figureList(figures, look) {
  const known = figures.filter(([, value]) => value != null);
  return (
    known.length > 0 &&
    factList(
      known.map(([label, value]) => [label, valueText(value)]),
      look,
    )
  );
}

/** @param {ColumnStyle[]} columns */
export function glossary(columns) {
  const known = columns.filter(({ meaning }) => meaning);
  return (
    known.length > 0 &&
    disclosure(
      'What the columns mean',
      factList(known.map(({ heading, meaning }) => [heading, meaning])),
    )
  );
}

/**
 * @param {{ offset: number, size: number, total: number }} page
 * @param {(offset: number) => void} turn
 */
export function pager({ offset, size, total }, turn) {
  if (total <= size && offset === 0) return null;
  const last = size * Math.max(0, Math.ceil(total / size) - 1);
  const step = (/** @type {string} */ label, /** @type {number} */ to) =>
    html(
      'button',
      {
        id: `page-${label}`,
        'aria-disabled': String(to === offset),
        onclick: () => to !== offset && turn(to),
      },
      label,
    );
  const range = `${countText(Math.min(offset + 1, total))}–${countText(Math.min(offset + size, total))}`;
  return html(
    'nav',
    { class: 'pager', 'aria-label': 'Pages' },
    html('span', { class: 'quiet' }, `${range} of ${countText(total)}`),
    html(
      'div',
      { class: 'actions' },
      step('First', 0),
      step('Previous', Math.max(0, offset - size)),
      step('Next', Math.min(last, offset + size)),
      step('Last', last),
    ),
  );
}

/** @param {URLSearchParams} query */
export function offsetOf(query) {
  return Math.max(0, Math.floor(Number(query.get('offset'))) || 0);
}
