// Turns a summary into an account of what was read and what was dropped.

import { html } from './dom.js';
import { countText, plural, valueText } from './format.js';
import { table } from './table.js';
import { disclosure, factList, failure, warningNotices } from './widgets.js';
import { nameInWords, reasonInWords } from './words.js';

/** @import { Dataset, Json } from './types.js' */
/** @typedef {{ subject: string, reason: string, count: number, examples: string[] }} Drop */

/** What says how large an input is: the summary's key, and its singular. */
const SIZES = [
  ['samples', 'sample'],
  ['columns', 'column'],
  ['sets', 'set'],
  ['links', 'link'],
  ['tissues', 'tissue'],
  ['edges', 'edge'],
  ['nodes', 'node'],
  ['variants', 'variant'],
  ['genes', 'gene'],
  ['aliases', 'alias'],
];

/** Losses that a summary gives without examples. */
const BARE_COUNTS = [
  'edges_below_min_score',
  'edges_repeated',
  'repeated_links',
  'explained_by_fixed_effects',
  'pairs_untestable',
];

/**
 * @param {unknown} value
 * @returns {value is Json}
 */
function isSection(value) {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/**
 * One line on an input. One that takes several datasets has a report on each.
 * @param {Json} report
 * @returns {string}
 */
export function sizeText(report) {
  if (Object.values(report).every(isSection)) return Object.values(report).map(sizeText).join('; ');
  const sizes = SIZES.filter(([key]) => report[key] > 0).map(([key, singular]) =>
    plural(report[key], singular, key),
  );
  return [report.format, ...sizes].filter(Boolean).join(' · ');
}

/**
 * @param {string} subject
 * @param {Json} section
 * @returns {Drop[]}
 */
function dropsIn(subject, section) {
  return Object.entries(section).flatMap(([reason, value]) => {
    if (Array.isArray(value?.examples)) return [{ subject, reason, ...value }];
    if (isSection(value)) return dropsIn(subject, value);
    return BARE_COUNTS.includes(reason) && value > 0
      ? [{ subject, reason, count: value, examples: [] }]
      : [];
  });
}

/**
 * The files of one input may each drop rows for the same reason.
 * @param {Drop[]} drops
 */
function addedUp(drops) {
  /** @type {Map<string, Drop>} */
  const sums = new Map();
  for (const drop of drops) {
    const key = `${drop.subject} ${drop.reason}`;
    const sum = sums.get(key);
    sums.set(key, sum ? { ...sum, count: sum.count + drop.count } : drop);
  }
  return [...sums.values()];
}

/**
 * @param {Json[]} groups Each member of each group is a subject, such as an input.
 */
export function dropsOf(...groups) {
  const parts = groups
    .flatMap((group) => Object.entries(group ?? {}))
    .filter(([, part]) => isSection(part));
  return addedUp(parts.flatMap(([subject, part]) => dropsIn(subject, part)));
}

/**
 * @param {Json} summary A job's
 * @param {string | null} trait
 */
export function jobDrops({ inputs, traits, ...sections }, trait) {
  // Unmatched genes are kept, and so are no drops.
  return dropsOf(inputs, { ...sections, gene_matching: null }, trait === null ? {} : traits[trait]);
}

/** @param {Drop} drop */
function describeDrop({ subject, reason, count, examples }) {
  const from = subject === 'genes' ? 'Genes' : nameInWords(subject);
  return [
    from && html('strong', {}, `${from}: `),
    reasonInWords(reason),
    examples.length > 0 &&
      html('span', { class: 'examples' }, examples.join(', '), count > examples.length && ', …'),
  ];
}

/** @param {Drop[]} drops */
export function dropTable(drops, label = 'Dropped') {
  if (drops.length === 0) return html('p', { class: 'quiet' }, 'Nothing was dropped.');
  const count = (/** @type {Drop} */ drop) => countText(drop.count);
  return table(
    label,
    [
      { heading: 'Count', look: 'number snug', cell: count },
      { heading: 'What and why', look: 'text', cell: describeDrop },
    ],
    drops,
  );
}

/**
 * All of a summary as it stands, with each section made when it is opened.
 * @param {string} label
 * @param {Json} section
 * @returns {HTMLElement}
 */
export function fullAccount(label, section) {
  const details = disclosure(label);
  const open = () => {
    const entries = Object.entries(section);
    const plain = entries.filter(([, value]) => !isSection(value));
    const parts = entries
      .filter(([, value]) => isSection(value))
      .map(([key, value]) => fullAccount(key, value));
    details.append(
      html(
        'div',
        { class: 'nested' },
        factList(plain.map(([key, value]) => [key, valueText(value)])),
        parts,
      ),
    );
  };
  details.addEventListener('toggle', open, { once: true });
  return details;
}

/**
 * How an import ended.
 * @param {Dataset} dataset
 */
export function importAccount({ status, summary, warnings, error }) {
  if (status === 'failed') return failure('The file could not be read', error?.detail);
  return html(
    'div',
    { class: 'stack' },
    html(
      'div',
      { class: 'notice success', role: 'status' },
      html('strong', {}, 'Ready to use'),
      html('p', {}, sizeText(summary)),
    ),
    warningNotices(warnings),
    html('h3', {}, 'Dropped'),
    dropTable(dropsOf({ '': summary })),
    fullAccount('The full account', summary),
  );
}
