// The name that a form gives its job, unless the user types one.

import { analysisOf } from './analysis.js';
import { listText, plural } from './format.js';
import { jobTitle, nounOf } from './words.js';

/** @import { Form } from './draft.js' */
/** @import { Job, Json } from './types.js' */

const MOST_NAMED = 2;

/**
 * "Height (2)" is the second of "Height".
 * @param {string} name
 */
function partsOf(name) {
  const [, stem = name, number = '1'] = /^(.*) \((\d{1,6})\)$/.exec(name) ?? [];
  return { stem, number: Number(number) };
}

/** @param {string} name */
function nextName(name) {
  const { stem, number } = partsOf(name);
  return `${stem} (${number + 1})`;
}

/**
 * The chosen traits, or else the data that the job starts from. Empty while there is none.
 * @param {Omit<Form, 'draft'>} form
 * @param {Json} job Or its request
 */
function subjectOf({ type, datasets }, { inputs, parameters }) {
  const { sources = [] } = analysisOf(type.name);
  const data = sources.map(({ needs }) => inputs[needs[0]]).find(Boolean);
  if (parameters.traits) return listText(parameters.traits, MOST_NAMED);
  if (data?.lines) return plural(data.lines.length ?? data.lines, 'pasted line');
  const names = datasets.filter(({ id }) => [data].flat().includes(id)).map(({ name }) => name);
  return listText(names, MOST_NAMED);
}

/**
 * @param {Omit<Form, 'draft'>} form
 * @param {Json} job Or its request
 */
function plainName(form, job) {
  const subject = subjectOf(form, job);
  return subject && `${nounOf(form.type.name)} of ${subject}`;
}

/**
 * @param {Omit<Form, 'draft'>} form
 * @param {string} name
 */
export function cutName({ visit }, name) {
  return [...name].slice(0, visit.service.limits.name_length).join('');
}

/**
 * Such as "Enrichment of height" after "Gene test of height", or "Explanation of NOD2 in Crohn".
 * @param {string} type
 * @param {Job} earlier
 * @param {string | null} part What it takes up of the earlier job, if not all
 */
export function followUpName(type, earlier, part) {
  const [title, prefix] = [jobTitle(earlier), `${nounOf(earlier.type)} of `];
  const whole = title.startsWith(prefix) ? title.slice(prefix.length) : title;
  return `${nounOf(type)} of ${part ? `${part} in ${title}` : whole}`;
}

/**
 * What the field holds when a job is repeated. It is empty if the user had typed nothing, so that
 * the name follows any change of the data.
 * @param {Omit<Form, 'draft'>} form
 * @param {Json} job
 */
export function repeatedName(form, job) {
  return job.name && partsOf(job.name).stem !== plainName(form, job) ? nextName(job.name) : '';
}

/**
 * @param {Form} form
 * @param {Json} request
 */
export function suggestedName(form, request) {
  const { repeats } = form.draft;
  const name = plainName(form, request);
  return cutName(form, repeats && partsOf(repeats).stem === name ? nextName(repeats) : name);
}
