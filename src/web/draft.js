// What a job's form holds, apart from its elements: how that starts, and the request that it makes.

import { analysisOf, fieldNames } from './analysis.js';
import { get } from './api.js';
import { cutName, followUpName, repeatedName } from './job_name.js';
import { goesWith, sourceOf } from './sources.js';
import { parseList, parseNumber } from './typed_values.js';
import { nameInWords } from './words.js';

/** @import { Dataset, Job, JobType, Json, Parameter, Reference, Visit } from './types.js' */

/**
 * Plain data, which the tab keeps under the form's address.
 * @typedef {object} Draft
 * @property {string} [source] The `kind` of the chosen one
 * @property {string} [reference] The name of the chosen one
 * @property {string} name As typed
 * @property {string | null} [repeats] The name of the job that it was filled from
 * @property {Record<string, string | string[] | undefined>} inputs Datasets' ids, or PASTED
 * @property {Record<string, { text: string, build: string }>} lists What is pasted for an input
 * @property {Record<string, string | string[] | boolean | undefined>} parameters As typed or ticked
 * @property {string[]} lost Inputs that the user has to give again, or to do without
 * @property {string} [key] Of the last try to submit it, so that another makes no second job
 */

/**
 * What the parts of a form share.
 * @typedef {object} Form
 * @property {Visit} visit
 * @property {JobType} type
 * @property {Job | null} earlier The finished job that the new one follows
 * @property {Dataset[]} datasets Those that are ready or importing
 * @property {Reference[]} references
 * @property {Draft} draft
 */

export const PASTED = 'pasted list'; // no id has a space

/**
 * Leaves out those that have their default.
 * @param {JobType} type
 * @param {Json} values
 */
function typedParameters({ parameters }, values) {
  const typed = (/** @type {any} */ value) => (typeof value === 'number' ? String(value) : value);
  return Object.fromEntries(
    parameters
      .filter(({ name, default: usual }) => values[name] != null && values[name] !== usual)
      .map(({ name }) => [name, typed(values[name])]),
  );
}

/**
 * @param {Omit<Form, 'draft'>} form
 * @param {string} id Of the job to repeat
 * @returns {Promise<Draft>}
 */
async function repeatedDraft(form, id) {
  const {
    visit: { signal },
    type,
    earlier,
  } = form;
  const path = `jobs/${encodeURIComponent(id)}`;
  /** @type {[Job, Json]} */
  const [job, { lists }] = await Promise.all([
    get(path, { signal }),
    get(`${path}/lists`, { signal }),
  ]);
  /** @type {Draft} */
  const draft = {
    source: sourceOf(analysisOf(type.name).sources ?? [], job.inputs)?.kind,
    reference: job.reference?.name,
    name: repeatedName(form, job),
    repeats: job.name,
    inputs: {},
    lists: {},
    parameters: typedParameters(type, job.parameters),
    lost: [],
  };
  for (const { name, inline } of type.inputs) {
    const input = job.inputs[name];
    if (input?.lines === undefined) draft.inputs[name] = input;
    else if (inline) {
      draft.inputs[name] = PASTED;
      draft.lists[name] = { text: lists[name]?.lines.join('\n') ?? '', build: input.build ?? '' };
      if (!lists[name]) draft.lost.push(name);
    } else if (!earlier) draft.lost.push(name);
  }
  return draft;
}

/**
 * From the address, which may give parameters, and from the job that this one follows.
 * @param {Omit<Form, 'draft'>} form
 * @returns {Draft}
 */
function newDraft({ visit: { query }, type, earlier }) {
  const { sources = [], follows } = analysisOf(type.name);
  const isInherited = (/** @type {string} */ name) =>
    follows?.asks?.includes(name) || (follows?.usesDatasets && !earlier?.inputs[name].lines);
  const needed = sources.flatMap(({ needs }) => needs);
  const pasted = type.inputs.filter(
    ({ name, inline, required }) => inline && (required || needed.includes(name)),
  );
  return {
    source: (sources.find(({ kind }) => kind === query.get('source')) ?? sources[0])?.kind,
    name: earlier ? followUpName(type.name, earlier, query.get('subject')) : '',
    inputs: Object.fromEntries([
      ...pasted.map(({ name }) => [name, PASTED]),
      ...Object.entries(earlier?.inputs ?? {}).filter(([name]) => isInherited(name)),
    ]),
    lists: {},
    parameters: typedParameters(type, {
      ...Object.fromEntries(follows?.asks?.map((name) => [name, earlier?.parameters[name]]) ?? []),
      ...Object.fromEntries(query),
    }),
    lost: [],
  };
}

/** @param {Omit<Form, 'draft'>} form */
export async function firstDraft(form) {
  const from = form.visit.query.get('from');
  const draft = from ? await repeatedDraft(form, from) : newDraft(form);
  return { ...draft, name: cutName(form, draft.name) };
}

/**
 * Takes out the datasets that are not among the form's, and notes their inputs as lost.
 * @param {Form} form
 */
export function dropLostDatasets({ draft, datasets }) {
  const exists = (/** @type {string} */ chosen) =>
    chosen === PASTED || datasets.some(({ id }) => id === chosen);
  for (const [name, chosen] of Object.entries(draft.inputs)) {
    if (!chosen || [chosen].flat().every(exists)) continue;
    draft.inputs[name] = Array.isArray(chosen) ? chosen.filter(exists) : undefined;
    if (!draft.lost.includes(name)) draft.lost.push(name);
  }
}

/**
 * Whether the form has an input or parameter. It has none that the earlier job decides, except
 * for a dataset of that job that can no longer be used.
 * @param {Form} form
 * @returns {(field: { name: string }) => boolean}
 */
function fieldFilter({ type, earlier, draft }) {
  const { sources = [], follows } = analysisOf(type.name);
  if (!earlier || !follows) {
    const source = sources.find(({ kind }) => kind === draft.source);
    return ({ name }) => goesWith(name, source, sources);
  }
  const { asks = [], omits = [], usesDatasets } = follows;
  const decided = [...fieldNames(earlier.type), ...omits];
  const isReplaced = (/** @type {string} */ name) =>
    typeof earlier.inputs[name] === 'string' && draft.inputs[name] !== earlier.inputs[name];
  return ({ name }) =>
    asks.includes(name) || !decided.includes(name) || Boolean(usesDatasets && isReplaced(name));
}

/**
 * The inputs and parameters that the form has now, and the lists of inputs of which one is needed.
 * @param {Form} form
 */
export function shapeOf(form) {
  const { type, earlier, draft } = form;
  const { sources = [], needsOneOf = [] } = analysisOf(type.name);
  const source = earlier ? undefined : sources.find(({ kind }) => kind === draft.source);
  const has = fieldFilter(form);
  const inputs = type.inputs.filter(has);
  const required = inputs.filter((input) => input.required || source?.needs.includes(input.name));
  const needs = [
    ...required.map(({ name }) => [name]),
    ...(source?.needsOneOf ?? []),
    ...needsOneOf,
  ];
  const isAsked = (/** @type {string} */ name) => inputs.some((input) => input.name === name);
  const isGiven = (/** @type {string} */ name) => !isAsked(name) && earlier?.inputs[name];
  return {
    inputs,
    parameters: type.parameters.filter(has),
    needs: needs.filter((names) => !names.some(isGiven)).map((names) => names.filter(isAsked)),
  };
}

/**
 * As a request has it, or undefined if it is not given.
 * @param {Draft} draft
 * @param {string} name
 */
export function inputValue({ inputs, lists }, name) {
  const chosen = inputs[name];
  if (chosen !== PASTED) return chosen?.length ? chosen : undefined;
  const { text = '', build = '' } = lists[name] ?? {};
  if (!text.trim()) return undefined;
  return { lines: text.trimEnd().split('\n'), build: build.trim() || undefined };
}

/**
 * As a request has it, or undefined while the server's default applies.
 * @param {Form} form
 * @param {Parameter} parameter
 * @returns {any}
 */
export function parameterValue({ type: { name: jobType }, draft }, parameter) {
  const { name, type, default: usual } = parameter;
  const table = analysisOf(jobType).columnSources?.[name];
  const held = draft.parameters[name];
  if (held === usual || (table && !draft.inputs[table])) return undefined;
  if (Array.isArray(held)) return held.length > 0 ? held : undefined;
  if (typeof held !== 'string') return held;
  const text = held.trim();
  if (text === '' || type === 'text' || type === 'choice') return text || undefined;
  return type === 'list' ? parseList(text) : parseNumber(text, type);
}

/**
 * The required inputs that are not given, in words.
 * @param {Form} form
 */
export function missingInputs(form) {
  const analysis = analysisOf(form.type.name);
  return shapeOf(form)
    .needs.filter((names) => !names.some((name) => inputValue(form.draft, name)))
    .map((names) => names.map((name) => nameInWords(name, analysis)).join(' or '));
}

/**
 * Without the job's name, which a check has no use for.
 * @param {Form} form
 */
export function requestOf(form) {
  const { type, earlier, draft } = form;
  const { inputs, parameters } = shapeOf(form);
  const follows = earlier && analysisOf(type.name).follows;
  // A field that is left empty must not be inherited.
  const absent = earlier ? null : undefined;
  const valueOf = (/** @type {Parameter} */ parameter) =>
    parameterValue(form, parameter) ??
    (follows?.asks?.includes(parameter.name) ? parameter.default : undefined);
  return {
    type: type.name,
    inputs: {
      ...(follows && { [follows.input]: earlier.id }),
      ...Object.fromEntries(inputs.map(({ name }) => [name, inputValue(draft, name) ?? absent])),
    },
    parameters: Object.fromEntries(
      parameters.map((parameter) => [parameter.name, valueOf(parameter)]),
    ),
  };
}
