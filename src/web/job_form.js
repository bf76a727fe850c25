// The form for a new job. Its fields come from the server's tables of inputs and parameters.

import { addressOf, go } from './address.js';
import { analysisOf } from './analysis.js';
import { get, post, Problem } from './api.js';
import { labelled, nameInput } from './controls.js';
import { whileBusy } from './dialogs.js';
import { fill, html } from './dom.js';
import { estimatePanel } from './estimate.js';
import { inputField } from './input_field.js';
import { columnsField, parameterField } from './parameter_field.js';
import { goesWith, sourceChooser } from './sources.js';
import { card, disclosure, failInto, pageHeading } from './widgets.js';
import { nameInWords, nounOf } from './words.js';

/** @import { Analysis, FollowUp, Source } from './analysis.js' */
/** @import { Dataset, Field, JobType, Json, Visit } from './types.js' */

/** @type {Map<string, Json>} By job, since the server does not give a pasted list back */
const pastedLists = new Map();

/**
 * @param {Visit} visit
 * @returns {Promise<Dataset[]>}
 */
async function readyDatasets({ service, signal }) {
  const datasets = [];
  for (let total = Infinity; datasets.length < total;) {
    const query = { status: 'ready', limit: service.limits.page_records, offset: datasets.length };
    /** @type {{ total: number, datasets: Dataset[] }} */
    const page = await get('datasets', { query, signal });
    datasets.push(...page.datasets);
    total = page.total;
  }
  return datasets;
}

/**
 * The type without the inputs and parameters that it inherits from an earlier job.
 * @param {Visit} visit
 * @param {string} name
 * @param {FollowUp | undefined} followed If there is such a job
 * @param {Source[]} sources What these need is marked as required.
 * @returns {JobType}
 */
function jobTypeFor({ service }, name, followed, sources) {
  const [type, earlier] = [name, followed?.type].map((sought) =>
    service.job_types.find((each) => each.name === sought),
  );
  if (!type) throw new Problem(404);
  if (!followed || !earlier) {
    const needed = sources.flatMap(({ needs }) => needs);
    const inputs = type.inputs.map((input) =>
      needed.includes(input.name) ? { ...input, required: true } : input,
    );
    return { ...type, inputs };
  }
  const { asks = [], omits = [] } = followed;
  const omitted = [...earlier.inputs, ...earlier.parameters].map((each) => each.name).concat(omits);
  const isOwn = (/** @type {{ name: string }} */ each) =>
    asks.includes(each.name) || !omitted.includes(each.name);
  return { ...type, inputs: type.inputs.filter(isOwn), parameters: type.parameters.filter(isOwn) };
}

/**
 * What the form starts with: the job that it repeats, or else the parameters in the address and
 * the inputs of the job that it follows.
 * @param {Visit} visit
 * @param {FollowUp | undefined} followed
 * @returns {Promise<Json>}
 */
async function startingPoint({ query, signal }, followed) {
  const jobIn = (/** @type {string} */ key) =>
    get(`jobs/${encodeURIComponent(query.get(key) ?? '')}`, { signal });
  const from = query.get('from');
  if (!from) {
    const inputs = followed?.asks ? (await jobIn(followed.input)).inputs : {};
    return { inputs, parameters: Object.fromEntries(query) };
  }
  const job = await jobIn('from');
  for (const [name, input] of Object.entries(job.inputs))
    if (input.lines) input.pasted = pastedLists.get(from)?.[name];
  return job;
}

/**
 * @param {Field[]} fields
 * @returns {Json}
 */
function valuesOf(fields) {
  return Object.fromEntries(
    fields.map(({ name, value }) => [name, value()]).filter(([, value]) => value !== undefined),
  );
}

/**
 * @param {Visit} visit
 * @param {JobType} type
 * @param {Json} start
 * @param {Dataset[]} datasets
 */
function makeFields(visit, type, start, datasets) {
  const analysis = analysisOf(type.name);
  const { columnSources = {} } = analysis;
  const form = { visit, analysis, datasets, events: new EventTarget() };
  const inputs = type.inputs.map((input) => inputField(form, input, start.inputs[input.name]));
  const parameters = type.parameters.map((parameter) =>
    (parameter.name in columnSources ? columnsField : parameterField)(
      parameter,
      start.parameters[parameter.name],
      analysis,
    ),
  );
  const offerColumns = () => {
    const chosen = valuesOf(inputs);
    for (const field of parameters)
      field.offer?.(datasets.find(({ id }) => id === chosen[columnSources[field.name]]));
  };
  offerColumns();
  return { inputs, parameters, offerColumns };
}

/**
 * @param {string} title
 * @param {Analysis} analysis
 * @param {Field[]} fields
 */
function fieldCard(title, { mainFields }, fields) {
  if (fields.length === 0) return null;
  const first =
    mainFields?.flatMap((name) => fields.filter((field) => field.name === name)) ?? fields;
  const others = fields.filter((field) => !first.includes(field));
  const grid = (/** @type {Field[]} */ some) =>
    html(
      'div',
      { class: 'fields' },
      some.map(({ node }) => node),
    );
  const more = disclosure(`More ${title.toLowerCase()}`, grid(others));
  more.open = others.some((field) => field.value() !== undefined);
  return card(title, grid(first), others.length > 0 && more);
}

/**
 * A job that is repeated without one of its inputs would be another analysis.
 * @param {JobType} type
 * @param {Json} start
 * @param {Dataset[]} datasets
 */
function lostInputs(type, start, datasets) {
  const analysis = analysisOf(type.name);
  const isLost = (/** @type {any} */ input) =>
    !input.pasted && !datasets.some(({ id }) => id === input);
  const lost = type.inputs
    .map(({ name }) => name)
    .filter((name) => [start.inputs[name] ?? []].flat().some(isLost));
  return (
    lost.length > 0 &&
    html(
      'div',
      { class: 'notice warning' },
      html(
        'strong',
        {},
        `Give these again: ${lost.map((name) => nameInWords(name, analysis)).join(', ')}`,
      ),
      html('p', {}, 'They were pasted, have been deleted, or are not shared with you.'),
    )
  );
}

/**
 * Sending the same request again, as after a broken connection, makes no second job.
 * @returns {(request: Json) => Promise<void>}
 */
function submitter() {
  const keys = new Map();
  return async (body) => {
    const text = JSON.stringify(body);
    if (!keys.has(text)) keys.set(text, crypto.getRandomValues(new Uint32Array(4)).join('-'));
    const job = await post('jobs', { body, headers: { 'Idempotency-Key': keys.get(text) } });
    pastedLists.set(job.id, body.inputs);
    go(addressOf(`jobs/${job.id}`));
  };
}

/**
 * @param {Visit} visit
 * @param {string} typeName
 */
export async function jobForm(visit, typeName) {
  const analysis = analysisOf(typeName);
  const { follows } = analysis;
  const followed = follows && visit.query.has(follows.input) ? follows : undefined;
  const sources = (!followed && analysis.sources) || [];
  const type = jobTypeFor(visit, typeName, followed, sources);
  const [start, datasets] = await Promise.all([
    startingPoint(visit, followed),
    readyDatasets(visit),
  ]);
  const { inputs, parameters, offerColumns } = makeFields(visit, type, start, datasets);
  const chooser = sourceChooser(sources, start.inputs);
  const inUse = (/** @type {Field[]} */ fields) =>
    fields.filter(({ name }) => goesWith(name, chooser.chosen(), sources));
  const cards = html('div', { class: 'stack' });
  const showFields = () =>
    fill(
      cards,
      fieldCard('Inputs', analysis, inUse(inputs)),
      fieldCard('Settings', analysis, inUse(parameters)),
    );
  chooser.node.onchange = showFields;
  showFields();
  // Null keeps an input that is left empty from being inherited.
  const earlier = followed && {
    [followed.input]: visit.query.get(followed.input),
    ...Object.fromEntries(followed.asks?.map((name) => [name, null]) ?? []),
  };
  const request = () => ({
    type: type.name,
    inputs: { ...earlier, ...valuesOf(inUse(inputs)) },
    parameters: valuesOf(inUse(parameters)),
  });
  const isComplete = () =>
    Object.keys(request().inputs).length > 0 &&
    inUse(inputs.filter((_, index) => type.inputs[index].required)).every(({ value }) => value());
  const estimate = estimatePanel(() => (isComplete() ? request() : null), visit.signal);
  const update = () => {
    offerColumns();
    estimate.update();
  };
  estimate.update();

  const noun = nounOf(type.name).toLowerCase();
  const name = nameInput({ value: start.name });
  const button = html('button', { class: 'primary' }, `Run the ${noun}`);
  const submit = submitter();
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    whileBusy(button, () => submit({ ...request(), name: name.value || undefined })).catch(
      failInto(estimate.area, 'The job was not accepted'),
    );
  };
  return [
    pageHeading(`New ${noun}`, [
      `${type.help}.`,
      followed
        ? ` All other inputs and settings are the ${nounOf(followed.type).toLowerCase()}’s.`
        : analysis.inputHelp && ` ${analysis.inputHelp}`,
    ]),
    lostInputs(type, start, datasets),
    html(
      'form',
      { class: 'job-form', onsubmit, oninput: update, onchange: update },
      html(
        'div',
        { class: 'stack' },
        sources.length > 0 && html('div', { class: 'card' }, chooser.node),
        cards,
      ),
      card('Check and run', estimate.nodes, labelled('Name (optional)', name), button),
    ),
  ];
}
