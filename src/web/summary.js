// Shows the summary of a job or a dataset: what was read, and what was dropped.

import { html } from './dom.js';
import { countText, keyInWords, plural, valueText } from './format.js';
import { table } from './table.js';
import { disclosure, factList, failure, notice, warningNotices } from './widgets.js';
import { nameInWords, reasonInWords } from './words.js';

/** @import { Analysis } from './analysis.js' */
/** @import { Dataset, Json } from './types.js' */

/** @typedef {{ subject: string, reason: string, count: number, examples: string[] }} Drop */

/** The summary's keys that give an input's size, each with its singular. */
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

/** The keys under which the readers of inputs count drops without giving examples. */
const DROP_COUNTS = ['edges_below_min_score', 'edges_repeated', 'repeated_links'];

/**
 * @param {unknown} value
 * @returns {value is Json}
 */
export function isSection(value) {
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
  const dosages = report.rounded_to_nearest_call
    ? 'dosages rounded to the nearest call'
    : 'dosages';
  return [report.format, ...sizes, report.has_dosages && dosages].filter(Boolean).join(' · ');
}

/**
 * @param {string} subject
 * @param {Json} section
 * @param {string[]} dropCounts
 * @returns {Drop[]}
 */
function dropsIn(subject, section, dropCounts) {
  return Object.entries(section).flatMap(([reason, value]) => {
    if (Array.isArray(value?.examples)) return [{ subject, reason, ...value }];
    if (isSection(value)) return dropsIn(subject, value, dropCounts);
    return dropCounts.includes(reason) && value > 0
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
 * @param {Analysis} [analysis]
 */
export function dropsOf(groups, analysis) {
  const dropCounts = [...DROP_COUNTS, ...(analysis?.dropCounts ?? [])];
  const parts = groups
    .flatMap((group) => Object.entries(group ?? {}))
    .filter(([, part]) => isSection(part));
  return addedUp(parts.flatMap(([subject, part]) => dropsIn(subject, part, dropCounts)));
}

/**
 * @param {Json} summary A job's
 * @param {string | null} trait
 * @param {Analysis} analysis
 */
export function jobDrops({ inputs, traits, ...sections }, trait, analysis) {
  for (const key of Object.keys(analysis.keptSections ?? {})) delete sections[key];
  return dropsOf([inputs, sections, trait === null ? {} : traits[trait]], analysis);
}

/**
 * @param {Drop} drop
 * @param {Analysis} [analysis]
 */
function describeDrop({ subject, reason, count, examples }, analysis) {
  const from = subject === 'genes' ? 'Genes' : nameInWords(subject, analysis);
  return [
    from && html('strong', {}, `${from}: `),
    reasonInWords(reason, analysis),
    examples.length > 0 &&
      html('span', { class: 'examples' }, examples.join(', '), count > examples.length && ', …'),
  ];
}

/**
 * @param {Drop[]} drops
 * @param {Analysis} [analysis] If they are a job's
 */
export function dropTable(drops, analysis, label = 'Dropped') {
  if (drops.length === 0) return html('p', { class: 'quiet' }, 'Nothing was dropped.');
  return table(
    label,
    [
      { heading: 'Count', look: 'number snug', cell: (drop) => countText(drop.count) },
      { heading: 'What and why', look: 'text', cell: (drop) => describeDrop(drop, analysis) },
    ],
    drops,
  );
}

/**
 * @param {Json} section
 * @param {string[]} path The keys that lead to it
 * @returns {[string, string][]}
 */
function factsIn(section, path) {
  return Object.entries(section).flatMap(([key, value]) => {
    const isDrop = Array.isArray(value?.examples);
    if (isSection(value) && !isDrop) return factsIn(value, [...path, key]);
    return [[keyInWords([...path, key].join(', ')), valueText(isDrop ? value.count : value)]];
  });
}

/**
 * A part of a summary as one flat list, in which a drop is shown as its count.
 * @param {Json} section
 */
export function summaryFacts(section) {
  return factList(factsIn(section, []));
}

/**
 * All of a summary under its own keys. Each section is built when it is first opened.
 * @param {string} label
 * @param {Json} section
 * @returns {HTMLElement}
 */
export function summaryTree(label, section) {
  const details = disclosure(label);
  const open = () => {
    const entries = Object.entries(section);
    const plain = entries.filter(([, value]) => !isSection(value));
    const parts = entries
      .filter(([, value]) => isSection(value))
      .map(([key, value]) => summaryTree(key, value));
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
export function importOutcome({ status, summary, warnings, error }) {
  if (status === 'failed') return failure('The file could not be read', error?.detail);
  return html(
    'div',
    { class: 'stack' },
    notice('success', 'Ready to use', sizeText(summary)),
    warningNotices(warnings),
    html('h3', {}, 'Dropped'),
    dropTable(dropsOf([{ '': summary }])),
    summaryTree('The full account', summary),
  );
}
